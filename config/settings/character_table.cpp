#include "config/settings/character_table.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <type_traits>

#include "sim/characters/settings.hpp"

namespace sidestep::config {
namespace {

SettingField tuning_field(GivenTuning& given, std::string_view name, sim::Unit unit) {
  if (unit == sim::Unit::kSwitch) return &given.is_on;
  if (unit == sim::Unit::kKind) return TextField{&given.name, kAnyText};
  const bool is_whole = unit == sim::Unit::kPixels || unit == sim::Unit::kHealth;
  return AutoNumberField{&given.number, sim::most_of(unit), is_whole, name == "health" ? 1.0 : 0.0};
}

bool is_given(const GivenTuning& given) { return given != GivenTuning{}; }

/// "jump" for "jump.speed".
std::string_view state_of_setting(std::string_view name) { return name.substr(0, name.find('.')); }

}  // namespace

std::vector<Setting> character_table(KindSettings& kind) {
  std::size_t count = 0;
  sim::for_each_setting([&](const char*, sim::Unit) { ++count; });
  kind.tuning.resize(count);
  std::vector<Setting> table;
  sim::for_each_setting([&](const char* name, sim::Unit unit) {
    table.push_back({name, tuning_field(kind.tuning[table.size()], name, unit)});
  });
  return table;
}

bool is_character(const KindSettings& kind) {
  return kind.name == "player" ||
         kind.character.value_or(std::ranges::any_of(kind.tuning, is_given));
}

sim::CharacterSettings tuned(sim::CharacterSettings usual, const KindSettings& kind) {
  if (kind.tuning.empty()) return usual;
  std::set<std::string_view> tuned_states;
  auto next = kind.tuning.begin();
  sim::for_each_setting([&](const char* name, sim::Unit) {
    if (is_given(*next++)) tuned_states.insert(state_of_setting(name));
  });
  next = kind.tuning.begin();
  sim::for_each_setting(
      [&]<class Field>(const char* name, sim::Unit, Field& field) {
        const GivenTuning& given = *next++;
        if constexpr (std::is_same_v<Field, bool>) {
          field = given.is_on.value_or(field || tuned_states.contains(state_of_setting(name)));
        } else if constexpr (std::is_same_v<Field, std::string>) {
          if (!given.name.empty()) field = given.name;
        } else {
          field = static_cast<Field>(given.number.value_or(field));
        }
      },
      usual);
  return usual;
}

}  // namespace sidestep::config
