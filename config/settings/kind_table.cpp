#include <algorithm>
#include <charconv>
#include <set>
#include <type_traits>

#include "config/files/unicode.hpp"
#include "config/settings/table.hpp"
#include "sim/characters/settings.hpp"

namespace sidestep::config {
namespace {

constexpr double kFastest = 100000;
constexpr double kHighest = 100000;

std::optional<std::string> tidy_heading(std::string_view text) {
  constexpr std::array<std::string_view, 4> kOnScreen{"up", "down", "right", "left"};
  const std::string word = ascii_lower(text);
  for (std::size_t i = 0; i < sim::kHeadingNames.size(); ++i) {
    if (word == sim::kHeadingNames[i] || word == kOnScreen[i])
      return std::string{sim::kHeadingNames[i]};
  }
  return std::nullopt;
}

/// An object turns off what its kind has with `false`.
bool means_none(std::string_view text) { return text.empty() || ascii_lower(text) == "false"; }

constexpr TextForm kHeadingsForm{"a list of north, south, east and west", tidy_heading};

constexpr TextForm kHeadingForm{"north, south, east or west", [](std::string_view text) {
                                  return means_none(text) ? "" : tidy_heading(text);
                                }};

std::optional<std::string> tidy_thing_type(std::string_view text) {
  std::uint16_t type = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), type);
  if (failure != std::errc{} || end != text.end() || type == 0) return std::nullopt;
  return std::to_string(type);
}

constexpr TextForm kThingTypeForm{"a list of whole numbers from 1 to 65535", tidy_thing_type};

SizeField lips_field(KindSettings& kind, sim::Heading edge) {
  return {&kind.edge_lips[static_cast<std::size_t>(edge)], -1, kLargestBody, "[low, high]"};
}

/// The name and the unit of each setting of characters, in the order of `KindSettings::tuning`.
std::vector<std::pair<const char*, sim::Unit>> tuning_units() {
  std::vector<std::pair<const char*, sim::Unit>> units;
  sim::for_each_setting([&](const char* name, sim::Unit unit) { units.emplace_back(name, unit); });
  return units;
}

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

constexpr TextForm kNameForm{"a name of up to 200 bytes",
                             [](std::string_view text) -> std::optional<std::string> {
                               if (text.size() > 200) return std::nullopt;
                               return means_none(text) ? "" : std::string{text};
                             }};

std::vector<Setting> body_table(KindSettings& kind) {
  std::vector<Setting> table = table_of({
      {"size", SizeField{&kind.size, 0, kLargestBody}},
      {"boxes", &kind.boxes},
      {"bound_offset", SizeField{&kind.bound_offset, -kLargestBody, kLargestBody, "[x, y]"}},
      {"solid", &kind.solid},
      {"layers", ListField{&kind.layers, kNameForm}},
      {"mask", ListField{&kind.mask, kNameForm}},
      {"speed", between(kind.speed, 0, kFastest)},
      {"step_size", between(kind.step_size, 0, kLargestBody)},
      {"tile_mover", &kind.tile_mover},
      {"facing", ChoiceField<sim::Facing>{&kind.facing, sim::kFacingNames}},
      {"edge_slide", &kind.edge_slide},
      {"bias", ChoiceField<sim::Bias>{&kind.bias, sim::kBiasNames}},
      {"slope_limit", between(kind.slope_limit, 0, sim::kMaxSlopeLimit)},
      {"lips", between(kind.lips, -1, kLargestBody)},
      {"lips_north", lips_field(kind, sim::Heading::kNorth)},
      {"lips_south", lips_field(kind, sim::Heading::kSouth)},
      {"lips_east", lips_field(kind, sim::Heading::kEast)},
      {"lips_west", lips_field(kind, sim::Heading::kWest)},
      {"no_way_round", &kind.no_way_round},
      {"anchored", &kind.anchored},
      {"no_entry", ListField{&kind.no_entry, kHeadingsForm}},
      {"no_exit", ListField{&kind.no_exit, kHeadingsForm}},
      {"depth", between(kind.depth, -1, kLargestBody)},
      {"step_height", between(kind.step_height, -1, 1024)},
      {"elevation", between(kind.elevation, 0, kHighest)},
      {"one_way", &kind.one_way},
      {"falls", &kind.falls},
      {"thing_types", ListField{&kind.thing_types, kThingTypeForm}},
      {"character", &kind.character},
  });
  kind.behaviours.add_to(table);
  return table;
}

std::vector<Setting> kind_table(KindSettings& kind) {
  std::vector<Setting> table = body_table(kind);
  add_under(table, "", character_table(kind));
  return table;
}

std::vector<Setting> tile_table(TileSettings& tile) {
  return table_of({
      {"solid", &tile.solid},
      {"layers", ListField{&tile.layers, kNameForm}},
      {"no_way_round", &tile.no_way_round},
      {"no_entry", ListField{&tile.no_entry, kHeadingsForm}},
      {"no_exit", ListField{&tile.no_exit, kHeadingsForm}},
      {"redirect", TextField{&tile.redirect, kHeadingForm}},
      {"redirect_distance", between(tile.redirect_distance, 0, 65536)},
      {"teleport", TextField{&tile.teleport, kNameForm}},
      {"conveyor", TextField{&tile.conveyor, kHeadingForm}},
      {"conveyor_speed", between(tile.conveyor_speed, -1, kFastest)},
      {"one_way", &tile.one_way},
      {"ladder", &tile.ladder},
      {"water", &tile.water},
      {"grip", between(tile.grip, 0, 16)},
      {"pace", between(tile.pace, 0.01, 16)},
      {"height", between(tile.height, -kHighest, kHighest)},
      {"ramp", TextField{&tile.ramp, kHeadingForm}},
      {"ramp_rise", between(tile.ramp_rise, 0, kHighest)},
  });
}

std::vector<Setting> character_table(KindSettings& kind) {
  const auto units = tuning_units();
  kind.tuning.resize(units.size());
  std::vector<Setting> table;
  table.reserve(units.size());
  for (const auto& [name, unit] : units) {
    table.push_back({name, tuning_field(kind.tuning[table.size()], name, unit)});
  }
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
  for (const auto& [name, unit] : tuning_units()) {
    if (is_given(*next++)) tuned_states.insert(state_of_setting(name));
  }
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
