#include "server/cli/bots/arguments.hpp"

#include "config/files/unicode.hpp"
#include "sim/core/nearest_name.hpp"

namespace sidestep::cli::bots {

client::Location location_at(lua_State* lua, int& index) {
  using script::lua::option_at;
  using script::lua::pixel_at;
  using script::lua::required_at;
  const int place = index++;
  if (lua_isuserdata(lua, place) != 0) {
    const protocol::EntityState& entity = seen_at(lua, place);
    return location_of(session_at(lua, place), entity);
  }
  client::Location location = own_location(lua);
  location.entity = 0;
  if (lua_type(lua, place) == LUA_TNUMBER) {
    location.point = {pixel_at(lua, place), pixel_at(lua, index++)};
    return location;
  }
  if (!lua_istable(lua, place)) reject(lua, place, "a place: x and y, an entity or a table");
  const auto middle = [&](const char* start, const char* length) {
    return required_at(lua, place, start, pixel_at) +
           option_at(lua, place, length, pixel_at).value_or(0) / 2;
  };
  location.point = {middle("x", "width"), middle("y", "height")};
  location.elevation = option_at(lua, place, "elevation", pixel_at).value_or(location.elevation);
  const script::lua::NameList levels = script::lua::names_of(own_session(lua).world().game->levels);
  location.level = static_cast<sim::LevelId>(
      option_at(lua, place, "level", name_at, "level", Names{levels}).value_or(location.level));
  return location;
}

std::string no_such_name(std::string_view what, std::string_view name, Names known) {
  constexpr std::size_t kMostListed = 12;
  std::string problem = concat({"there is no ", what, " '", name.substr(0, 100), "'"});
  const std::string_view near = sim::near_miss(known, name, config::fold);
  if (!near.empty()) return concat({problem, "; did you mean '", near, "'?"});
  std::set<std::string_view> others{known.begin(), known.end()};
  others.erase("");
  if (others.size() > kMostListed) others.clear();
  const char* separator = "; there are: ";
  for (const std::string_view other : others) {
    problem += concat({std::exchange(separator, ", "), other});
  }
  return problem + '.';
}

std::size_t name_at(lua_State* lua, int index, std::string_view what, Names known) {
  if (lua_type(lua, index) != LUA_TSTRING) reject(lua, index, concat({"the name of a ", what}));
  const std::size_t place = script::lua::place_in(known, text_at(lua, index));
  if (place == known.size()) raise(lua, no_such_name(what, text_at(lua, index), known));
  return place;
}

std::optional<std::string_view> entity_kind_at(lua_State* lua, int index) {
  if (lua_isnoneornil(lua, index)) return std::nullopt;
  const script::lua::NameList kinds =
      script::lua::names_of(own_session(lua).world().game->entity_kinds);
  return kinds[name_at(lua, index, "kind of entity", kinds)];
}

std::string_view kind_name(const client::Session& session, const protocol::EntityState& entity) {
  const std::vector<sim::EntityKind>& kinds = session.world().game->entity_kinds;
  return entity.traits.kind < kinds.size() ? kinds[entity.traits.kind].name : std::string_view{};
}

}  // namespace sidestep::cli::bots
