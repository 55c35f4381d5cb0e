#include "sim/core/nearest_name.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace sidestep::sim {

std::size_t edits_between(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 0; at < to.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at] ? 0 : 1);
      diagonal = row[at + 1];
      row[at + 1] = std::min({replaced, row[at] + 1, diagonal + 1});
    }
  }
  return row.back();
}

std::string_view near_miss(std::span<const std::string_view> names, std::string_view name,
                           std::string (&fold)(std::string_view)) {
  std::string_view nearest;
  std::size_t fewest = name.size() < 6 ? 2 : 3;
  for (const std::string_view other : names) {
    if (name.size() >= other.size() + fewest || other.size() >= name.size() + fewest) continue;
    if (const std::size_t edits = edits_between(fold(name), fold(other)); edits < fewest) {
      nearest = other;
      fewest = edits;
    }
  }
  return nearest;
}

}  // namespace sidestep::sim
