#pragma once

#include <cstdint>
#include <lua.hpp>
#include <map>

#include "script/fault.hpp"

namespace sidestep::script::lua {

/// Finds where a script wrote a key of one of its tables. A table does not know its line, so this
/// searches the text, starting with the file that was running when the table was made.
class SourceMap {
 public:
  /// The first to be added is the script itself. The text is not copied.
  void add(std::string_view file, std::string_view text);
  /// The tables that are made from now on are this file's.
  void enter(lua_State* lua, const std::string& file);

  /// A failure with only its place. `path` is such as "tiles.ice.on_entered", and `table` is the
  /// `lua_topointer` of what holds the last of those keys, or null.
  [[nodiscard]] Failure locate(std::string_view path, const void* table) const;
  /// Whether any file has the word, even in a comment.
  [[nodiscard]] bool mentions(std::string_view word) const;

 private:
  [[nodiscard]] const std::string& maker_of(const void* table) const;
  [[nodiscard]] Failure place_at(const std::string& file, std::size_t offset) const;

  std::string script_;
  std::map<std::string, std::string_view> texts_;
  std::map<std::uint64_t, std::string> makers_;  ///< By the first serial that each may have made.
};

}  // namespace sidestep::script::lua
