#include "script/api/arguments.hpp"
#include "script/api/people.hpp"
#include "script/players.hpp"

namespace sidestep::script::lua {
namespace {

SpectatorId own_spectator_id(lua_State* lua) {
  return SpectatorId{handle_at(lua, 1, Class::kSpectator)[1]};
}

void get_spectator_identity(lua_State* lua, std::string Identity::* part) {
  const std::string text = identity_of(world_of(lua), spectator_at(lua, 1)).*part;
  text.empty() ? lua_pushnil(lua) : push(lua, text);
}

constexpr Field kSpectatorFields[] = {
    {"type", [](lua_State* lua) { push(lua, "spectator"); }},
    {"is_player", [](lua_State* lua) { push(lua, false); }},
    {"alive",
     [](lua_State* lua) {
       push(lua, find_spectator(world_of(lua), own_spectator_id(lua)) != nullptr);
     }},
    {"name", [](lua_State* lua) { get_spectator_identity(lua, &Identity::name); }},
    {"user_id", [](lua_State* lua) { get_spectator_identity(lua, &Identity::user_id); }},
    {"connected", get_connected},
};

constexpr luaL_Reg kSpectatorMethods[] = {{"send", spectator_send}, {"kick", kick_person}};

}  // namespace

void push_person(lua_State* lua, Person person) {
  if (const auto* player = std::get_if<sim::EntityId>(&person)) return push(lua, *player);
  push_handle(lua, {static_cast<int>(Class::kSpectator),
                    static_cast<std::int64_t>(std::get<SpectatorId>(person))});
}

Person person_at(lua_State* lua, int index) {
  if (const Handle* spectator = to_handle(lua, index, Class::kSpectator)) {
    return SpectatorId{(*spectator)[1]};
  }
  if (const Handle* handle = to_handle(lua, index, Class::kEntity)) {
    const sim::Entity* entity = world_of(lua).find(id_of(*handle));
    if (entity == nullptr || is_player(*entity)) return id_of(*handle);
  }
  reject(lua, index, "a player or a spectator");
}

SpectatorId spectator_at(lua_State* lua, int index) {
  const std::int64_t id = handle_at(lua, index, Class::kSpectator)[1];
  if (find_spectator(world_of(lua), SpectatorId{id}) != nullptr) return SpectatorId{id};
  raise(lua, {"spectator ", id, " has left; check .alive first"});
}

int room_spectators(lua_State* lua) {
  handle_at(lua, 1, Class::kRoom);
  const std::vector<SpectatorId> spectators = spectators_of(world_of(lua));
  charge(lua, 4 * std::ssize(spectators));
  lua_createtable(lua, static_cast<int>(spectators.size()), 0);
  lua_Integer place = 0;
  for (const SpectatorId spectator : spectators) {
    push_person(lua, spectator);
    lua_rawseti(lua, -2, ++place);
  }
  return 1;
}

constexpr Members kSpectatorMembers{kSpectatorFields, kSpectatorMethods};

}  // namespace sidestep::script::lua
