#pragma once

#include <array>
#include <functional>
#include <variant>

#include "script/fault.hpp"
#include "sim/core/value.hpp"

namespace sidestep::script {

/// Nothing if there is no such file; Lua's text, which must last while the script loads; a data
/// file's value; or why the file cannot be used, which no script can catch.
using ModuleFile = std::variant<std::monostate, std::string_view, sim::Value, Failure>;

/// Where `require` finds its files. Every path is from the script's folder, with slashes, and has
/// no part that is empty, "." or "..". Neither function may throw. By default there are no files.
struct Modules {
  /// Takes one of `files_of_module`.
  std::function<ModuleFile(const std::string& file)> open = [](const std::string&) {
    return ModuleFile{};
  };
  /// The module, such as "rules/items", that a missing one may be a slip for; or nothing. No script
  /// sees the answer, so it may differ from one host to another.
  std::function<std::string(const std::string& path)> near_miss = [](const std::string&) {
    return std::string{};
  };
};

/// The files that may hold the module at a path such as "rules/items".
inline std::array<std::string, 4> files_of_module(const std::string& path) {
  return {path + ".lua", path + ".json", path + ".toml", path + "/init.lua"};
}

}  // namespace sidestep::script
