#include "config/settings/nearest_name.hpp"

#include <algorithm>
#include <numeric>

#include "config/files/unicode.hpp"

namespace sidestep::config {
namespace {

/// Letters inserted, removed or replaced.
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

std::string_view last_key(std::string_view name) { return name.substr(name.rfind('.') + 1); }

}  // namespace

std::string near_miss(const std::vector<std::string>& names, std::string_view name) {
  std::string nearest;
  std::size_t fewest = name.size() < 6 ? 2 : 3;
  for (const std::string& other : names) {
    if (name.size() >= other.size() + fewest || other.size() >= name.size() + fewest) continue;
    if (const std::size_t edits = edits_between(fold(name), fold(other)); edits < fewest) {
      nearest = other;
      fewest = edits;
    }
  }
  return nearest;
}

std::string nearest_setting_name(const std::vector<Setting>& table, std::string_view name) {
  constexpr std::size_t kLongerThanAnyName = 120;
  name = name.substr(0, kLongerThanAnyName);
  const auto distance = [&](const Setting& setting) {
    const std::string_view key = last_key(setting.name);
    // "drain" is nearer to "drain_seconds" than its count of edits says.
    const bool is_part = last_key(name).size() > 3 && key.find(last_key(name)) != key.npos;
    const std::size_t key_edits = edits_between(last_key(name), key);
    return std::pair{is_part ? std::min<std::size_t>(key_edits, 1) : key_edits,
                     edits_between(name, setting.name)};
  };
  return std::ranges::min_element(table, {}, distance)->name;
}

}  // namespace sidestep::config
