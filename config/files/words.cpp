#include "config/files/words.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "sim/core/nearest_name.hpp"

namespace sidestep::config {

std::vector<std::string_view> split_on(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

std::string near_miss(const std::vector<std::string>& names, std::string_view name) {
  const std::vector<std::string_view> views{names.begin(), names.end()};
  return std::string{sim::near_miss(views, name, fold)};
}

std::optional<double> parse_decimal(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
  if (failure != std::errc{} || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<std::int64_t> parse_whole(std::string_view text, std::int64_t least,
                                        std::int64_t most) {
  const std::optional<double> value = parse_decimal(text);
  if (!value || *value != std::floor(*value) || *value < static_cast<double>(least) ||
      *value > static_cast<double>(most)) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(*value);
}

}  // namespace sidestep::config
