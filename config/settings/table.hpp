#pragma once

#include <string_view>
#include <vector>

#include "config/settings/setting.hpp"
#include "config/settings/settings.hpp"
#include "sim/core/names.hpp"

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
std::vector<Setting> kind_table(KindSettings& kind);  ///< `body_table`, and `character_table`.
std::vector<Setting> tile_table(TileSettings& tile);
std::vector<Setting> level_table(LevelSettings& level);

/// All of those, under their full names.
std::vector<Setting> full_table(Settings& settings);

void add_under(std::vector<Setting>& table, const std::string& prefix, std::vector<Setting> more);

inline std::string_view name_of(sim::WorldKind kind) {
  return sim::kWorldKindNames[static_cast<std::size_t>(kind)];
}

/// Null if there is none. `name` is in its usual spelling.
const Setting* find_setting(const std::vector<Setting>& table, std::string_view name);

}  // namespace sidestep::config
