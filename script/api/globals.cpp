#include "script/api/classes.hpp"
#include "script/api/costs.hpp"
#include "script/sandbox/library.hpp"

namespace sidestep::script::lua {
namespace {

constexpr std::size_t kMostPrintedBytes = 2000;

int print_line(lua_State* lua) {
  Context& context = Context::of(lua);
  context.charge(100 + lua_gettop(lua));
  std::string line;
  for (int index = 1; index <= lua_gettop(lua) && line.size() < kMostPrintedBytes; ++index) {
    if (index > 1) line += ' ';
    line += push_as_text(lua, index).substr(0, kMostPrintedBytes - line.size());
    lua_pop(lua, 1);
  }
  context.charge(kCostOfLoggedByte * std::ssize(line));
  context.host.print(line);
  return 0;
}

int draw_random(lua_State* lua) {
  sim::Random& random = world_to_change(lua, 1).random();
  const int arguments = lua_gettop(lua);
  if (arguments > 2) raise(lua, "wrong number of arguments to 'random'");
  if (arguments == 0) {
    lua_pushnumber(lua, static_cast<double>(random.next() >> 11) * 0x1p-53);
    return 1;
  }
  const lua_Integer low = arguments == 2 ? luaL_checkinteger(lua, 1) : 1;
  const lua_Integer high = luaL_checkinteger(lua, arguments);
  luaL_argcheck(lua, low <= high, arguments, "interval is empty");
  const lua_Unsigned count = static_cast<lua_Unsigned>(high) - static_cast<lua_Unsigned>(low) + 1;
  const lua_Unsigned drawn = count == 0 ? random.next() : random.below(count);
  lua_pushinteger(lua, static_cast<lua_Integer>(static_cast<lua_Unsigned>(low) + drawn));
  return 1;
}

}  // namespace

void open_globals(lua_State* lua) {
  lua_register(lua, "print", print_line);
  lua_getglobal(lua, "math");
  set_function(lua, "random", draw_random);
  lua_pop(lua, 1);
}

}  // namespace sidestep::script::lua
