#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "config/files/unicode.hpp"

namespace sidestep::config {

/// Always at least one piece; empty ones are kept.
std::vector<std::string_view> split_on(std::string_view text, char separator);

/// As `fmt::join`, at a small part of its cost to compile. `show` gives the text of a piece.
template <class Show = std::identity>
std::string join_with(auto&& pieces, std::string_view separator, Show show = {}) {
  std::string text;
  std::string_view before;
  for (const auto& piece : pieces) {
    text.append(before).append(std::invoke(show, piece));
    before = separator;
  }
  return text;
}

/// The one of `names` that `name` may be a slip for; empty if none is near.
std::string near_miss(const std::vector<std::string>& names, std::string_view name);

/// A finite decimal number, whatever the locale.
std::optional<double> parse_decimal(std::string_view text);

/// The same, if it is a whole number from `least` to `most`.
std::optional<std::int64_t> parse_whole(std::string_view text, std::int64_t least,
                                        std::int64_t most);

}  // namespace sidestep::config
