#pragma once

#include <string_view>
#include <vector>

#include "config/settings/setting.hpp"
#include "config/settings/settings.hpp"

namespace sidestep::config {

// Every setting is declared once, in table.cpp. A table points into the value that it was made for.

/// Everything outside [worlds].
std::vector<Setting> settings_table(Settings& settings);

/// Everything inside [worlds.NAME].
std::vector<Setting> world_table(WorldSettings& world);

/// Both of those, with each world's settings under their full names.
std::vector<Setting> full_table(Settings& settings);

/// Null if there is none. `name` is in its usual spelling.
const Setting* find_setting(const std::vector<Setting>& table, std::string_view name);

}  // namespace sidestep::config
