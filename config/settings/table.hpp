#pragma once

#include <vector>

#include "config/settings/setting.hpp"
#include "sim/core/names.hpp"
#include "sim/game/tuning.hpp"

namespace sidestep::config {

// Every setting is declared once, in table.cpp, kind_table.cpp, sim/game/ready_made.hpp or
// sim/game/tuning_fields.hpp. A table points into the value that it was made for.

/// The name of a kind, a layer or a channel. "false" is none.
extern const TextForm kNameForm;

/// Everything outside [worlds].
std::vector<Setting> settings_table(Settings& settings);

/// What [worlds.NAME] holds itself, and what the tables inside it do.
std::vector<Setting> world_table(WorldSettings& world);
std::vector<Setting> body_table(KindSettings& kind);
/// How a kind moves and fights: a setting for each field of `sim::CharacterSettings`.
std::vector<Setting> character_table(KindSettings& kind);
std::vector<Setting> kind_table(KindSettings& kind);  ///< `body_table`, and `character_table`.
std::vector<Setting> tile_table(TileSettings& tile);
std::vector<Setting> level_table(LevelSettings& level);

/// All of those, under their full names.
std::vector<Setting> full_table(Settings& settings);

/// The rows are plain data, so a long list of them compiles to little.
std::vector<Setting> table_of(std::initializer_list<std::pair<const char*, SettingField>> rows);
void add_under(std::vector<Setting>& table, const std::string& prefix,
               const std::vector<Setting>& more);

inline std::string_view name_of(sim::WorldKind kind) {
  return sim::kWorldKindNames[static_cast<std::size_t>(kind)];
}

/// Null if there is none. `name` is in its usual spelling.
const Setting* find_setting(const std::vector<Setting>& table, std::string_view name);

/// Players are; so is any kind that says it is, or that gives one of those settings.
bool is_character(const KindSettings& kind);

/// Lays what `kind` gives over `usual`. To tune a state is to enable it, unless the kind says not.
sim::CharacterSettings tuned(sim::CharacterSettings usual, const KindSettings& kind);

}  // namespace sidestep::config
