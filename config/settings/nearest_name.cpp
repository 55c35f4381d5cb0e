#include "config/settings/nearest_name.hpp"

#include <algorithm>

#include "config/files/unicode.hpp"
#include "sim/core/nearest_name.hpp"

namespace sidestep::config {
namespace {

std::string_view last_key(std::string_view name) { return name.substr(name.rfind('.') + 1); }

}  // namespace

std::string near_miss(const std::vector<std::string>& names, std::string_view name) {
  const std::vector<std::string_view> views{names.begin(), names.end()};
  return std::string{sim::near_miss(views, name, fold)};
}

std::string nearest_setting_name(const std::vector<Setting>& table, std::string_view name) {
  constexpr std::size_t kLongerThanAnyName = 120;
  name = name.substr(0, kLongerThanAnyName);
  const auto distance = [&](const Setting& setting) {
    const std::string_view key = last_key(setting.name);
    // "drain" is nearer to "drain_seconds" than its count of edits says.
    const bool is_part = last_key(name).size() > 3 && key.find(last_key(name)) != key.npos;
    const std::size_t key_edits = sim::edits_between(last_key(name), key);
    return std::pair{is_part ? std::min<std::size_t>(key_edits, 1) : key_edits,
                     sim::edits_between(name, setting.name)};
  };
  return std::ranges::min_element(table, {}, distance)->name;
}

}  // namespace sidestep::config
