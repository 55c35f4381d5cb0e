#include "script/sandbox/freeze_script.hpp"

#include <cmath>
#include <unordered_set>

#include "script/sandbox/bytecode.hpp"
#include "script/sandbox/frozen.hpp"
#include "script/sandbox/key_order.hpp"
#include "script/sandbox/library.hpp"
#include "script/sandbox/sandbox.hpp"

namespace sidestep::script::lua {
namespace {

// In the registry: a list of a function, the number of one of its upvalues, that value, and so on.
char upvalues_key;

/// Finds all that a script can still reach. It keeps three lists on the stack.
class Reachable {
 public:
  explicit Reachable(lua_State* lua)
      : lua_{lua}, waiting_{new_list()}, upvalues_{new_list()}, tables_{new_list()} {}

  /// Takes the value on top of the stack.
  void add() {
    const bool leads_on = lua_istable(lua_, -1) || lua_isfunction(lua_, -1);
    if (leads_on && seen_.insert(lua_topointer(lua_, -1)).second) {
      append(waiting_);
    } else {
      lua_pop(lua_, 1);
    }
  }

  /// Leaves the list of tables on top of the stack, and that of upvalues under it.
  void finish() {
    for (lua_Integer at = 1; at <= waiting_.size; ++at) {
      lua_rawgeti(lua_, waiting_.index, at) == LUA_TTABLE ? visit_table() : visit_function();
      lua_settop(lua_, tables_.index);
    }
  }

  [[nodiscard]] int upvalue_count() const { return static_cast<int>(upvalues_.size / 3); }

 private:
  struct List {
    int index = 0;
    lua_Integer size = 0;
  };

  List new_list() {
    lua_newtable(lua_);
    return {lua_gettop(lua_)};
  }

  void append(List& list) { lua_rawseti(lua_, list.index, ++list.size); }

  void visit_table() {
    const int table = lua_gettop(lua_);
    push_given_metatable(lua_, table);
    add();
    for (lua_pushnil(lua_); lua_next(lua_, table) != 0;) {
      add();
      lua_pushvalue(lua_, -1);
      add();
    }
    append(tables_);
  }

  void visit_function() {
    const int function = lua_gettop(lua_);
    if (const lua_CFunction native = lua_tocfunction(lua_, function)) {
      if (native != step_pairs && native != step_matches) return;
      raise(lua_, "the script keeps an iterator from pairs or gmatch; make it inside a handler");
    }
    const UpvalueSet assigned = assigned_upvalues(lua_);
    for (int number = 1; lua_getupvalue(lua_, function, number) != nullptr; ++number) {
      if (assigned[number - 1] && seen_.insert(lua_upvalueid(lua_, function, number)).second) {
        lua_pushvalue(lua_, function);
        append(upvalues_);
        lua_pushinteger(lua_, number);
        append(upvalues_);
        lua_pushvalue(lua_, -1);
        append(upvalues_);
      }
      add();
    }
  }

  lua_State* lua_;
  List waiting_;
  List upvalues_;
  List tables_;
  std::unordered_set<const void*> seen_;
};

/// Unlike `==`, it tells 1 from 1.0, and takes one NaN for another.
bool top_two_are_same(lua_State* lua) {
  if (lua_isinteger(lua, -1) != lua_isinteger(lua, -2)) return false;
  const auto is_nan = [&](int index) {
    return lua_type(lua, index) == LUA_TNUMBER && std::isnan(lua_tonumber(lua, index));
  };
  return lua_rawequal(lua, -1, -2) != 0 || (is_nan(-1) && is_nan(-2));
}

}  // namespace

void freeze_script(lua_State* lua) {
  const int top = lua_gettop(lua);
  Reachable reachable{lua};
  lua_pushvalue(lua, top);
  reachable.add();
  lua_pushglobaltable(lua);
  reachable.add();
  // Strings lead to their methods even if the global that held those is gone.
  lua_pushliteral(lua, "");
  luaL_getmetafield(lua, -1, "__index");
  reachable.add();
  lua_pop(lua, 1);
  reachable.finish();
  freeze_tables(lua);
  lua_pop(lua, 1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &upvalues_key);
  lua_settop(lua, top);
  Sandbox::of(lua).watch_upvalues(reachable.upvalue_count());
}

std::optional<std::string> restore_upvalues(lua_State* lua) {
  std::optional<std::string> changed;
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &upvalues_key);
  const int list = lua_gettop(lua);
  for (lua_Integer at = 1; lua_rawgeti(lua, list, at) != LUA_TNIL; at += 3) {
    lua_rawgeti(lua, list, at + 1);
    const auto number = static_cast<int>(lua_tointeger(lua, -1));
    const char* name = lua_getupvalue(lua, list + 1, number);
    lua_rawgeti(lua, list, at + 2);
    if (!top_two_are_same(lua)) {
      lua_setupvalue(lua, list + 1, number);
      if (!changed || name < *changed) changed = name;
    }
    lua_settop(lua, list);
  }
  lua_settop(lua, list - 1);
  return changed;
}

}  // namespace sidestep::script::lua
