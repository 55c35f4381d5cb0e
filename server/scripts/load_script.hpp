#pragma once

#include "config/settings/settings.hpp"
#include "script/script.hpp"

namespace sidestep::server {

struct ScriptSource {
  std::filesystem::path file;
  std::string text;
  /// The text of all that it requires, by each file's path from the script's folder.
  std::map<std::string, std::string> modules;
};

/// The same however the file was saved. Throws config::Error.
ScriptSource read_script(const std::filesystem::path& file);

/// With the server's own clock and encodings.
script::Setup script_setup(const std::string& world_name, const std::string& room_name,
                           int tick_rate, const config::Limits& limits);

/// As `script::Script::load`, but throws config::Error.
std::unique_ptr<script::Script> load_script(const ScriptSource& source, sim::World& world,
                                            const script::Setup& setup, script::Host& host);

}  // namespace sidestep::server
