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

}  // namespace sidestep::config
