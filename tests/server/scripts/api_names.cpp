#include "tests/server/scripts/api_names.hpp"

#include "script/api/classes.hpp"
#include "script/api/handlers.hpp"

namespace sidestep::server {

std::vector<std::string> api_names() {
  namespace lua = script::lua;
  std::vector<std::string> names;
  for (const auto& [owner, fields, methods] : lua::class_descriptions()) {
    for (const lua::Field& field : fields) names.push_back(lua::concat({owner, ".", field.name}));
    for (const luaL_Reg& method : methods) names.push_back(lua::concat({owner, ":", method.name}));
  }
  const auto add = [&](std::string_view owner, lua::Names hooks) {
    for (const std::string_view hook : hooks) names.push_back(lua::concat({owner, ".", hook}));
  };
  for (const std::string_view name : lua::top_level_names()) {
    if (name != "states") names.push_back(lua::concat({"Script.", name}));
    if (name != "timers" && std::ranges::count(lua::kRoomHooks, name) == 0) {
      names.push_back(lua::concat({"PredictedScript.", name}));
    }
  }
  add("PredictedScript", lua::kPredictedRoomHooks);
  add("TileHandlers", lua::kGroundHooks);
  add("AreaHandlers", lua::kGroundHooks);
  add("EntityHandlers", lua::kEntityHooks);
  add("MoverHandlers", lua::kMoverHooks);
  add("LineHandlers", lua::kLineHooks);
  add("SectorHandlers", lua::kGroundHooks);
  return names;
}

}  // namespace sidestep::server
