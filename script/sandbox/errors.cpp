#include "script/sandbox/errors.hpp"

#include <cstdlib>

namespace sidestep::script::lua {
namespace {

char option_key;  // On the stack, its address comes before that of an `Option`.

struct OptionPath {
  int table = 0;     ///< The outermost. 0 if no option is being read.
  std::string name;  ///< Such as "knockback.x".
};

OptionPath marked_options(lua_State* lua) {
  OptionPath path;
  for (int index = 1; index < lua_gettop(lua); ++index) {
    if (lua_touserdata(lua, index) != &option_key) continue;
    const auto& option = *static_cast<const Option*>(lua_touserdata(lua, index + 1));
    path.name += concat({path.table == 0 ? "" : ".", option.name});
    if (path.table == 0) path.table = option.table;
  }
  return path;
}

/// Not if it was assigned to a field, or is what a handler left at index 1.
bool is_argument(lua_State* lua, int table) {
  lua_Debug frame;
  return table > 1 && lua_getstack(lua, 0, &frame) != 0 && lua_getinfo(lua, "n", &frame) != 0 &&
         std::string_view{frame.namewhat} != "metamethod";
}

}  // namespace

std::string concat(std::initializer_list<Piece> pieces) {
  std::string whole;
  for (const Piece& piece : pieces) {
    piece.is_number ? whole += std::to_string(piece.number) : whole += piece.text;
  }
  return whole;
}

void raise(lua_State* lua, std::string_view problem) {
  const auto [table, option] = marked_options(lua);
  const std::string whole = concat({table == 0 ? "" : "option '" + option + "': ", problem});
  if (is_argument(lua, table)) luaL_argerror(lua, table, whole.c_str());
  luaL_where(lua, 1);
  lua_pushlstring(lua, whole.data(), whole.size());
  lua_concat(lua, 2);
  lua_error(lua);
  std::abort();
}

void raise(lua_State* lua, std::initializer_list<Piece> problem) { raise(lua, concat(problem)); }

void reject(lua_State* lua, int index, std::string_view wanted) {
  const int type = lua_type(lua, index);
  const char* given = type == LUA_TNUMBER ? lua_tostring(lua, index) : lua_typename(lua, type);
  if (type == LUA_TUSERDATA && luaL_getmetafield(lua, index, "__name") != LUA_TNIL) {
    given = lua_tostring(lua, -1);
  }
  raise(lua, {"expected ", wanted, ", but got ", given});
}

void reject_type(lua_State* lua, int index, const char* wanted) {
  if (marked_options(lua).table == 0) luaL_typeerror(lua, index, wanted);
  reject(lua, index, wanted);
}

void mark_option(lua_State* lua, Option& option) {
  lua_pushlightuserdata(lua, &option_key);
  lua_pushlightuserdata(lua, &option);
}

}  // namespace sidestep::script::lua
