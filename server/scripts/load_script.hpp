#pragma once

#include "config/error.hpp"
#include "config/settings/settings.hpp"
#include "script/script.hpp"
#include "server/scripts/module_files.hpp"

namespace sidestep::server {

struct ScriptSource {
  std::filesystem::path file;
  std::string text;
  /// The text of all that it requires, by each file's path from the script's folder.
  ModuleTexts modules;
  /// Those of them that are data, so that each room need not parse them. A journal has none.
  ModuleData data;
  /// As `ModuleFolder::looked_for`. A change to any of these may change the script.
  std::set<std::string> looked_for;
  bool has_may_join = false;  ///< Only `gather_script` finds it out, so a journal's never says so.
  std::shared_ptr<const ScriptSource> predicted;  ///< The one that goes with it, or null.
};

/// One with no handlers. `name` stands for its file's.
ScriptSource blank_script(const std::string& name);

/// A script that does not load, with the files that it had looked for by then.
struct ScriptError : config::Error {
  ScriptError(const config::Error& error, std::set<std::string> files)
      : config::Error{error}, looked_for{std::move(files)} {}

  std::set<std::string> looked_for;
};

/// The file alone, the same however it was saved. Throws config::Error.
ScriptSource read_script(const std::filesystem::path& file);

/// Reads the file and runs it once, to find its faults and read all that it requires. Throws
/// config::Error, which is a ScriptError if the file itself could be read.
ScriptSource gather_script(const std::filesystem::path& file, sim::World& world,
                           const script::Setup& setup);

/// The failure of a script or one of its modules, at the whole path of the file that it names.
config::Error error_in_script(const std::filesystem::path& file, const script::Failure& failure);

/// With the server's own clock and encodings.
script::Setup script_setup(const config::WorldSettings& world, const std::string& room_name,
                           const config::Limits& limits);

/// The same, for the predicted script beside the one that `setup` is for.
script::Setup as_predicted(script::Setup setup);

/// As `script::Script::load`, and pairs it with any predicted script. It reads no file. Throws
/// config::Error.
std::unique_ptr<script::Script> load_script(const ScriptSource& source, sim::World& world,
                                            const script::Setup& setup, script::Host& host);

}  // namespace sidestep::server
