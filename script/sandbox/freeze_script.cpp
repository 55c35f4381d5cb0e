#include <bitset>
#include <cmath>
#include <cstring>
#include <unordered_set>

#include "script/sandbox/frozen.hpp"
#include "script/sandbox/key_order.hpp"
#include "script/sandbox/library.hpp"
#include "script/sandbox/sandbox.hpp"

namespace sidestep::script::lua {
namespace {

// In the registry: a list of a function, the number of one of its upvalues, that value, and so on.
char upvalues_key;

/// By an upvalue's number less 1.
using UpvalueSet = std::bitset<256>;

// Lua has no hook for an assignment, and no call that shows a function's instructions, so they are
// read from what `lua_dump` writes.
static_assert(LUA_VERSION_NUM == 504, "each version of Lua has its own format for dumps");
constexpr std::size_t kDumpHeaderBytes = 16 + sizeof(lua_Integer) + sizeof(lua_Number);
constexpr std::uint32_t kSetUpvalueOpcode = 10;

class DumpReader {
 public:
  explicit DumpReader(std::string_view dump) : rest_{dump.substr(kDumpHeaderBytes)} {}

  /// Adds those of the enclosing function's upvalues to which this one assigns.
  UpvalueSet read_function(UpvalueSet& enclosing) {
    skip_string();  // Its source.
    read_count();   // Its first and last lines.
    read_count();
    take(3);  // Its parameters, whether it takes more, and the size of its stack.
    UpvalueSet assigned = read_code();
    skip_constants();
    // For each upvalue: whether it is a local of the enclosing function, its index there, its kind.
    const std::string_view origins = take(3 * read_count());
    for (std::size_t inner = read_count(); inner > 0; --inner) read_function(assigned);
    take(4);  // The empty lists that stand for its debugging information.
    for (std::size_t at = 0; at < origins.size(); at += 3) {
      if (assigned[at / 3] && origins[at] == 0) {
        enclosing.set(static_cast<std::uint8_t>(origins[at + 1]));
      }
    }
    return assigned;
  }

 private:
  std::string_view take(std::size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    rest_ = rest_.substr(bytes);
    return taken;
  }

  std::uint8_t read_byte() { return static_cast<std::uint8_t>(take(1)[0]); }

  std::size_t read_count() {
    std::size_t count = 0;
    for (std::uint8_t byte = 0; byte < 0x80;) {
      byte = read_byte();
      count = count << 7 | (byte & 0x7f);
    }
    return count;
  }

  void skip_string() {
    if (const std::size_t size = read_count(); size > 0) take(size - 1);
  }

  UpvalueSet read_code() {
    UpvalueSet assigned;
    for (std::size_t left = read_count(); left > 0; --left) {
      std::uint32_t instruction = 0;
      std::memcpy(&instruction, take(sizeof instruction).data(), sizeof instruction);
      if ((instruction & 0x7f) == kSetUpvalueOpcode) assigned.set(instruction >> 16 & 0xff);
    }
    return assigned;
  }

  void skip_constants() {
    for (std::size_t left = read_count(); left > 0; --left) {
      const std::uint8_t tag = read_byte();
      if ((tag & 0xf) == LUA_TSTRING) skip_string();
      if ((tag & 0xf) == LUA_TNUMBER)
        take(tag == LUA_TNUMBER ? sizeof(lua_Integer) : sizeof(lua_Number));
    }
  }

  std::string_view rest_;
};

/// The upvalues of the Lua function on top of the stack to which it, or any function written within
/// it, has an assignment.
UpvalueSet assigned_upvalues(lua_State* lua) {
  std::string dump;
  const auto append = [](lua_State*, const void* bytes, std::size_t size, void* out) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
    return 0;
  };
  lua_dump(lua, append, &dump, /*strip=*/1);
  charge(lua, cost_of_bytes(dump.size() / 4));
  UpvalueSet outside;
  return DumpReader{dump}.read_function(outside);
}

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

void push_loaded_modules(lua_State* lua) { luaL_getsubtable(lua, LUA_REGISTRYINDEX, "modules"); }

void freeze_script(lua_State* lua) {
  const int top = lua_gettop(lua);
  Reachable reachable{lua};
  lua_pushvalue(lua, top);
  reachable.add();
  lua_pushglobaltable(lua);
  reachable.add();
  push_loaded_modules(lua);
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
  // Frozen tables are larger. If they did not fit, the script would load and every handler fail.
  Sandbox::of(lua).check_memory();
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
