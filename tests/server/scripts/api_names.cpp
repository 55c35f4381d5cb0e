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
  add("Script", lua::top_level_names());
  add("TileHandlers", lua::kGroundHooks);
  add("AreaHandlers", lua::kGroundHooks);
  add("EntityHandlers", lua::kEntityHooks);
  add("MoverHandlers", lua::kMoverHooks);
  add("LineHandlers", lua::kLineHooks);
  add("SectorHandlers", lua::kGroundHooks);
  return names;
}

}  // namespace sidestep::server
