#pragma once

#include <optional>
#include <string>

#include "script/api/classes.hpp"

// Between Lua's values and the world's.

namespace sidestep::script::lua {

// The world has no values for entities, tiles and the like, so in saved data each is a string: a
// mark, and then its handle's numbers. A script's own string that starts with the mark has it
// doubled.

/// As keys, things come after the first of these and before the second, and nothing else does.
inline constexpr std::string_view kBeforeSavedThings = "\1/";
inline constexpr std::string_view kAfterSavedThings = "\1:";

std::string saved_thing(const Handle& handle);
/// Nothing unless it is a thing that this game could have.
std::optional<Handle> thing_in(const sim::Game& game, std::string_view saved);

std::string saved_text(std::string_view text);
/// For what is no thing.
std::string_view text_in(std::string_view saved);

// From the public form to the saved one.
sim::Key saved_key(const sim::Key& key);
sim::Value saved_value(const sim::Value& value);
/// From the saved form, for a key that has a public one. It may refer to `saved`.
sim::KeyView public_key(const sim::Game& game, const sim::Key& saved);
/// Nothing if a table in that form has no keys of such a type. Text is not checked.
std::optional<sim::Key> key_at(lua_State* lua, int index, Form form);

/// Pushes a copy, and charges for it.
void push_value(lua_State* lua, const sim::Value& value, Form form);
void push_table(lua_State* lua, const sim::Table& table, Form form);
void push_key(lua_State* lua, const sim::Key& key, Form form);

class DataProxy;

/// The value is whole only if it is not too large, and has no problem.
struct ValueCopy {
  sim::Value value;
  bool is_too_large = false;  ///< Copying stopped, since no limit has room for it.
  std::string problem;        ///< Empty, or such as ".bag[2] is a function".
  /// Sorted: the proxies that were met, but not those within them.
  std::vector<const DataProxy*> proxies;
};

/// Copies one of Lua's values out, and charges for it. It runs none of the script's code. The value
/// is to go inside `outer_depth` tables, which count towards `most_depth`.
ValueCopy copy_value(lua_State* lua, int index, Form form, int most_depth, int outer_depth = 0);

/// The same in the public form, for what is to outlast the room as JSON, as a save does. It is also
/// a problem to hold an entity, a number that is not finite, or a zero byte.
ValueCopy copy_lasting_value(lua_State* lua, int index, int most_depth, int outer_depth = 0);
/// Whether text may be in such a value.
bool is_lasting_text(std::string_view text);

/// Copies an argument, and charges for it. Raises an error, which calls it `name`, unless all of it
/// is plain data.
sim::Value value_at(lua_State* lua, int index, Form form, std::string_view name,
                    int most_depth = sim::kMaxValueDepth);
inline sim::Table table_at(lua_State* lua, int index, Form form, std::string_view name,
                           int most_depth = sim::kMaxValueDepth) {
  if (!lua_istable(lua, index)) raise(lua, {name, " must be a table"});
  return std::move(*value_at(lua, index, form, name, most_depth).table());
}

}  // namespace sidestep::script::lua
