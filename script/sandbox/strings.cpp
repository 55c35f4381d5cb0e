#include <algorithm>

#include "script/sandbox/library.hpp"
#include "script/sandbox/sandbox.hpp"

namespace sidestep::script::lua {
namespace {

int string_rep(lua_State* lua) {
  Sandbox& sandbox = Sandbox::of(lua);
  const std::size_t piece =
      text_at(lua, 1).size() + (lua_isnoneornil(lua, 3) ? 0 : text_at(lua, 3).size());
  const lua_Integer count = std::max<lua_Integer>(luaL_checkinteger(lua, 2), 0);
  if (piece > 0 && count > sandbox.limits().memory_bytes / static_cast<lua_Integer>(piece)) {
    sandbox.stop(Fault::kMemory);
  }
  sandbox.charge(cost_of_bytes(count));
  return call_stock(lua);
}

int string_format(lua_State* lua) {
  const std::string_view format = text_at(lua, 1);
  int argument = 1;
  for (std::size_t at = format.find('%'); at != format.npos; at = format.find('%', at + 1)) {
    at = format.find_first_not_of("-+ #.0123456789", at + 1);
    if (at == format.npos) break;
    if (format[at] == '%') continue;
    if (format[at] == 'p') raise(lua, "'%p' is left out: addresses differ between processes");
    if (++argument <= lua_gettop(lua) && format[at] == 's') {
      push_as_text(lua, argument);
      lua_replace(lua, argument);
    }
  }
  return charge_for_reading(lua);
}

}  // namespace

void patch_strings(lua_State* lua) {
  wrap_stock(lua, "rep", string_rep);
  wrap_stock(lua, "format", string_format);
  wrap_stock(lua, "byte", charge_for_results);
  for (const char* name : {"lower", "upper", "reverse", "pack", "packsize", "unpack"}) {
    wrap_stock(lua, name, charge_for_reading);
  }
}

}  // namespace sidestep::script::lua
