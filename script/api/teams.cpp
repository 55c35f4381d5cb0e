#include "script/api/teams.hpp"

#include "script/api/arguments.hpp"
#include "script/api/predicted.hpp"
#include "script/api/saved_data.hpp"
#include "script/players.hpp"
#include "script/shared_state.hpp"
#include "sim/core/utf8.hpp"

namespace sidestep::script::lua {
namespace {

constexpr int kCostOfFindingTeam = 8;
/// It bounds the names that one step can hold on to.
constexpr int kCostOfNewTeam = 100;
constexpr int kCostOfAskingTeam = 4;

/// As keys, teams then come in an order that only their names decide: that of their first bytes.
Handle handle_of_team(const std::string& name, std::uint32_t place) {
  constexpr std::size_t kBytesInOrder = 7;
  std::int64_t start = 0;
  for (std::size_t at = 0; at < kBytesInOrder; ++at) {
    start = start << 8 | (at < name.size() ? static_cast<std::uint8_t>(name[at]) : 0);
  }
  return {static_cast<int>(Class::kTeam), start, static_cast<std::int64_t>(sim::Value{name}.hash()),
          place};
}

std::uint32_t place_of_team(lua_State* lua, int index) {
  return static_cast<std::uint32_t>(handle_at(lua, index, Class::kTeam)[3]);
}

Root own_team_root(lua_State* lua) {
  const Context& context = Context::of(lua);
  if (context.is_predicted() &&
      (!context.subject || name_of_team(lua, 1) != team_of(context.world, context.subject))) {
    raise(lua, "a predicted script can use the properties only of its own player's team");
  }
  return {.kind = Root::Kind::kTeamProperties, .team = place_of_team(lua, 1)};
}

std::vector<sim::EntityId> own_team_players(lua_State* lua) {
  const std::string name = name_of_team(lua, 1);
  const sim::World& world = world_of(lua);
  charge(lua, kCostOfAskingTeam * static_cast<std::int64_t>(player_count(world)));
  std::vector<sim::EntityId> players = players_of(world);
  std::erase_if(players, [&](sim::EntityId player) { return team_of(world, player) != name; });
  return players;
}

constexpr Field kTeamFields[] = {
    {"type", [](lua_State* lua) { push(lua, "team"); }},
    {"name", [](lua_State* lua) { push(lua, name_of_team(lua, 1)); }},
    {"players", [](lua_State* lua) { push_things(lua, own_team_players(lua)); }},
    {"properties", [](lua_State* lua) { push_root(lua, own_team_root(lua)); },
     [](lua_State* lua) { replace_root(lua, own_team_root(lua), 3); }},
};

constexpr luaL_Reg kTeamMethods[] = {
    {"send", [](lua_State* lua) { return send_to_players(lua, own_team_players(lua)); }},
};

}  // namespace

std::string team_name_at(lua_State* lua, int index) {
  if (lua_type(lua, index) != LUA_TSTRING) reject(lua, index, "a team's name");
  const std::string_view name = text_at(lua, index);
  if (name.empty() || name.size() > kMaxTeamNameBytes || !sim::is_utf8(name)) {
    raise(lua, {"a team's name must be from 1 to ", kMaxTeamNameBytes, " bytes of UTF-8"});
  }
  return std::string{name};
}

std::string name_of_team(lua_State* lua, int index) {
  return Context::of(lua).team_names[place_of_team(lua, index)];
}

// No Team outlasts its step, since it cannot be stored.
int room_team(lua_State* lua) {
  handle_at(lua, 1, Class::kRoom);
  Context& context = Context::of(lua);
  const std::string name = team_name_at(lua, 2);
  context.charge(context.team_places.contains(name) ? kCostOfFindingTeam : kCostOfNewTeam);
  const auto [found, is_new] =
      context.team_places.try_emplace(name, static_cast<std::uint32_t>(context.team_names.size()));
  if (is_new) context.team_names.push_back(name);
  push_handle(lua, handle_of_team(name, found->second));
  return 1;
}

void get_entity_team(lua_State* lua) {
  const Context& context = Context::of(lua);
  const sim::Entity& entity = entity_at(lua, 1);
  const auto newborn = context.newborn_teams.find(entity.born);
  const std::string_view team = newborn != context.newborn_teams.end()
                                    ? std::string_view{newborn->second}
                                    : team_of(context.world, entity.id);
  team.empty() ? lua_pushnil(lua) : push(lua, team);
}

void set_entity_team(lua_State* lua) {
  // A client has the properties of only the team that it is in.
  if (Context::of(lua).is_predicted()) reject_in_predicted(lua, "a change of team");
  sim::World& world = world_to_change(lua);
  const sim::Entity& entity = entity_at(lua, 1);
  const std::string team = optional_at(lua, 3, team_name_at).value_or("");
  const std::string_view old = team_of(world, entity.id);
  check_room_for(lua, weight_of_membership(team) - weight_of_membership(old));
  Context::of(lua).newborn_teams.erase(entity.born);
  if (team != old) set_team(world, entity.id, team);
}

sim::EntityId spawn_in_team(Context& context, const sim::Placement& placement,
                            const std::string& team) {
  sim::World& world = context.world;
  if (team.empty()) return world.spawn(placement);
  const std::uint64_t born = world.entities().spawned();
  context.newborn_teams[born] = team;
  const sim::EntityId id = world.spawn(placement);
  // A notice may have given it another team, or despawned it.
  if (context.newborn_teams.erase(born) > 0 && world.find(id) != nullptr) set_team(world, id, team);
  return id;
}

constexpr Members kTeamMembers{kTeamFields, kTeamMethods};

}  // namespace sidestep::script::lua
