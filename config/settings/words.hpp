#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "config/files/unicode.hpp"

namespace sidestep::config {

/// Always at least one piece; empty ones are kept.
inline std::vector<std::string_view> split_on(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

/// As `fmt::join` does for texts, at a small part of its cost to compile.
std::string join_with(const auto& pieces, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const std::string_view piece : pieces) {
    text.append(before).append(piece);
    before = separator;
  }
  return text;
}

}  // namespace sidestep::config
