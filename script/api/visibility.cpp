#include "script/visibility.hpp"

#include <algorithm>

#include "script/api/arguments.hpp"
#include "script/api/people.hpp"
#include "script/api/storage.hpp"
#include "script/api/teams.hpp"
#include "script/sandbox/frozen.hpp"

// `visible_to`, `always_visible_to`, and what a spectator may see.

namespace sidestep::script::lua {
namespace {

constexpr int kCostOfListedPlayer = 8;

/// They may have left.
sim::EntityId viewing_player_at(lua_State* lua, int index, std::string_view problem) {
  const Handle* handle = to_handle(lua, index, Class::kEntity);
  const sim::Entity* entity = handle != nullptr ? world_of(lua).find(id_of(*handle)) : nullptr;
  if (handle == nullptr || (entity != nullptr && !is_player(*entity))) raise(lua, problem);
  return entity != nullptr ? entity->id : sim::EntityId{};
}

Audience audience_at(lua_State* lua, int index, const AudienceField& field) {
  if (lua_isnil(lua, index)) return {field.usual};
  if (lua_type(lua, index) == LUA_TSTRING) {
    return {static_cast<Audience::Kind>(choice_at(lua, index, "audience", Audience::kNames))};
  }
  const std::string problem =
      concat({field.key, R"( must be "all", "team", "self" or a list of players)"});
  if (!lua_istable(lua, index)) raise(lua, problem);
  Audience audience{Audience::Kind::kListed};
  push_contents(lua, index);
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    if (lua_isinteger(lua, -2) == 0) raise(lua, problem);
    const sim::EntityId player = viewing_player_at(lua, -1, problem);
    audience.players.push_back(player);
  }
  // Only now, since the order in which a table is walked differs between processes.
  charge(lua, kCostOfListedPlayer * std::ssize(audience.players));
  std::erase(audience.players, sim::EntityId{});
  std::ranges::sort(audience.players, {},
                    [&](sim::EntityId player) { return world_of(lua).find(player)->born; });
  audience.players.erase(std::ranges::unique(audience.players).begin(), audience.players.end());
  return audience;
}

template <const AudienceField& kField>
void get_audience(lua_State* lua) {
  const Audience audience = audience_of(world_of(lua), own_id(lua), kField);
  if (audience.kind == Audience::Kind::kNobody) return lua_pushnil(lua);
  if (audience.kind != Audience::Kind::kListed) {
    return push_name(lua, Audience::kNames, audience.kind);
  }
  push_things(lua, audience.players);
  make_read_only(lua, "to change who sees it, assign a whole new list");
}

template <const AudienceField& kField>
void set_audience(lua_State* lua) {
  sim::World& world = world_to_change(lua);
  const sim::EntityId entity = own_id(lua);
  sim::Table changed = world.host_data(entity);
  changed.set(kField.key, stored_audience(audience_at(lua, 3, kField), kField));
  if (changed == world.host_data(entity)) return;
  check_room_for(lua, weight_in(changed) - weight_in(world.host_data(entity)));
  *world.edit_host_data(entity) = std::move(changed);
}

constexpr Field kVisibilityFields[] = {
    {"visible_to", get_audience<kVisibleTo>, set_audience<kVisibleTo>},
    {"always_visible_to", get_audience<kAlwaysVisibleTo>, set_audience<kAlwaysVisibleTo>},
};

SpectatorRights own_rights(lua_State* lua) {
  return rights_of(world_of(lua), spectator_at(lua, 1));
}

template <class Right>
void set_own_right(lua_State* lua, Right SpectatorRights::* right, Right value) {
  SpectatorRights rights = own_rights(lua);
  rights.*right = std::move(value);
  set_rights(world_to_change(lua, 30), spectator_at(lua, 1), rights);
}

constexpr Field kSpectatorRightFields[] = {
    {"team",
     [](lua_State* lua) {
       const std::string team = own_rights(lua).team;
       team.empty() ? lua_pushnil(lua) : push(lua, team);
     },
     [](lua_State* lua) {
       set_own_right(lua, &SpectatorRights::team, optional_at(lua, 3, team_name_at).value_or(""));
     }},
    {"sees_all", [](lua_State* lua) { push(lua, own_rights(lua).sees_all); },
     [](lua_State* lua) { set_own_right(lua, &SpectatorRights::sees_all, truth_at(lua, 3)); }},
    {"following", [](lua_State* lua) { push(lua, own_rights(lua).following); },
     [](lua_State* lua) {
       const auto player =
           optional_at(lua, 3, viewing_player_at, "following must be a player or nil");
       set_own_right(lua, &SpectatorRights::following, player.value_or(sim::EntityId{}));
     }},
};

}  // namespace

constexpr Members kVisibilityMembers{kVisibilityFields};
constexpr Members kSpectatorRightMembers{kSpectatorRightFields};

}  // namespace sidestep::script::lua
