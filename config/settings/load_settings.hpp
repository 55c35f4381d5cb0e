#pragma once

#include <optional>
#include <string>

#include "config/settings/settings.hpp"

namespace sidestep::config {

/// The arguments of `sidestep serve`.
struct ServeFlags {
  std::optional<std::string> config;  ///< With neither this nor `map`: the built-in examples.
  std::optional<std::string> map;     ///< Hosts this one map, in place of the file's worlds.
  std::vector<std::string> solid;     ///< Replaces every world's rules.
  std::optional<std::string> script;  ///< Replaces both of every world's scripts.
  std::optional<std::string> predicted_script;
  std::optional<std::string> kind;   ///< Replaces every world's kind.
  std::optional<std::string> level;  ///< Replaces the level on which every world starts.
  bool watch = false;
  std::optional<std::string> host;
  std::optional<int> port;
  std::optional<int> admin_port;
  std::optional<std::string> data_dir;
};

using Environment = std::map<std::string, std::string>;

Environment process_environment();

struct SettingsReport {
  Settings settings;  ///< A setting with a fault keeps the value that it had before.
  std::vector<Error> faults;
};

/// Defaults, then the file, then variables, then flags; each overrides those before it.
SettingsReport read_settings(const ServeFlags& flags, const Environment& environment);

/// As `read_settings`, but throws std::runtime_error with every fault, one to a line.
Settings load_settings(const ServeFlags& flags,
                       const Environment& environment = process_environment());

/// Applies a TOML file to `report.settings`, and adds its faults to `report.faults`. Throws Error
/// for a fault after which the rest cannot be read.
void apply_settings_file(const std::filesystem::path& file, SettingsReport& report);

/// For a server that has no store. Throws Error, saying how to give one, if the world needs it.
void check_needs_no_store(const WorldSettings& world);

}  // namespace sidestep::config
