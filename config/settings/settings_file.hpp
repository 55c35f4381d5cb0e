#pragma once

#include <filesystem>

#include "config/settings/load_settings.hpp"

namespace sidestep::config {

/// Applies a TOML file to `report.settings`, and adds its faults to `report.faults`. Throws Error
/// for a fault after which the rest cannot be read.
void apply_settings_file(const std::filesystem::path& file, SettingsReport& report);

}  // namespace sidestep::config
