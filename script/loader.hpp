#pragma once

#include <set>

#include "script/modules.hpp"
#include "script/sandbox/source_map.hpp"

namespace sidestep::script::lua {

/// Runs a Lua program of several files in any `Sandbox`, and gives it `require`.
///
///     Loader loader{modules};
///     auto failure = sandbox.run([&](lua_State* lua) { loader.run(lua, "bot.lua", text); });
///     if (failure) loader.add_hint(*failure);
///
/// It must last until `freeze_script`, after which `require` gives only what is already loaded; or,
/// if nothing is frozen, as long as the sandbox runs. So must the text.
class Loader {
 public:
  explicit Loader(Modules modules) : modules_{std::move(modules)} {}
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;

  /// Within a run, once: pushes what the program's first file returns.
  void run(lua_State* lua, std::string_view file, std::string_view text);

  /// If a module was missing, adds the name that may have been meant.
  void add_hint(Failure& failure) const;

  [[nodiscard]] const SourceMap& sources() const { return sources_; }

 private:
  struct Found {
    std::string file;
    ModuleFile contents;
  };
  /// A file that has started to run, and has not returned.
  struct Link {
    std::string file;
    std::string name;
  };
  class Running;

  static int require(lua_State* lua);
  void push_module(lua_State* lua, const std::string& path);
  Found find(lua_State* lua, const std::string& path);
  void check_chain(lua_State* lua, const Link& next) const;
  void run_module(lua_State* lua, const std::string& name, const Found& found);

  Modules modules_;
  SourceMap sources_;
  std::vector<Link> chain_;      ///< From the first file to the one that is running.
  std::set<std::string> asked_;  ///< Each module's path, whether or not it was found.
  std::string missing_path_;     ///< The last that was not found.
  std::string missing_problem_;
};

}  // namespace sidestep::script::lua
