// What a bot sees of any entity, its own included.
#include "server/cli/bots/arguments.hpp"
#include "server/cli/bots/state_copies.hpp"

namespace sidestep::cli::bots {
namespace {

const protocol::EntityState& own_seen(lua_State* lua) { return seen_at(lua, 1); }
const protocol::Traits& own_traits(lua_State* lua) { return own_seen(lua).traits; }
client::Location seen_location(lua_State* lua) {
  return location_of(own_session(lua), own_seen(lua));
}

sim::Point seen_origin(lua_State* lua) {
  const sim::Point centre = seen_location(lua).point;
  const protocol::Traits& traits = own_traits(lua);
  return {centre.x - traits.size.width / 2 - traits.bound_offset.x,
          centre.y - traits.size.height / 2 - traits.bound_offset.y};
}

/// 0 if it is no character.
int max_health_of(lua_State* lua) {
  const std::vector<protocol::Abilities>& kinds = own_session(lua).world().abilities;
  const protocol::Traits& traits = own_traits(lua);
  if (traits.max_health != 0 || traits.kind >= kinds.size()) return traits.max_health;
  return kinds[traits.kind].max_health;
}

void push_unless_empty(lua_State* lua, std::string_view text) {
  text.empty() ? lua_pushnil(lua) : push(lua, text);
}

void push_if_character(lua_State* lua, int number) {
  max_health_of(lua) != 0 ? push(lua, number) : lua_pushnil(lua);
}

void get_seen_level(lua_State* lua) {
  const std::vector<sim::Level>& levels = own_session(lua).world().game->levels;
  const sim::LevelId level = seen_location(lua).level;
  level < levels.size() ? push(lua, levels[level].name) : lua_pushnil(lua);
}

void get_seen_stage(lua_State* lua) {
  const auto stage = static_cast<std::size_t>(own_seen(lua).status.stage);
  stage == 0 ? lua_pushnil(lua) : push(lua, sim::kStageNames[stage]);
}

constexpr Field kSeenFields[] = {
    {"id", [](lua_State* lua) { push(lua, entity_id_at(lua, 1)); }},
    {"in_view", [](lua_State* lua) { push(lua, find_seen(lua, 1) != nullptr); }},
    {"kind", [](lua_State* lua) { push(lua, kind_name(own_session(lua), own_seen(lua))); }},
    {"is_player", [](lua_State* lua) { push(lua, own_traits(lua).kind == sim::kPlayerKind); }},
    {"name", [](lua_State* lua) { push_unless_empty(lua, own_traits(lua).name); }},
    {"x", [](lua_State* lua) { push(lua, seen_origin(lua).x); }},
    {"y", [](lua_State* lua) { push(lua, seen_origin(lua).y); }},
    {"centre_x", [](lua_State* lua) { push(lua, seen_location(lua).point.x); }},
    {"centre_y", [](lua_State* lua) { push(lua, seen_location(lua).point.y); }},
    {"elevation", [](lua_State* lua) { push(lua, seen_location(lua).elevation); }},
    {"level", get_seen_level},
    {"width", [](lua_State* lua) { push(lua, own_traits(lua).size.width); }},
    {"height", [](lua_State* lua) { push(lua, own_traits(lua).size.height); }},
    {"solid", [](lua_State* lua) { push(lua, own_traits(lua).solid); }},
    {"facing",
     [](lua_State* lua) { push(lua, static_cast<sim::Facing>(own_seen(lua).place.facing)); }},
    {"container",
     [](lua_State* lua) { push_entity(lua, own_pilot(lua), own_traits(lua).container); }},
    {"health", [](lua_State* lua) { push_if_character(lua, own_seen(lua).status.health); }},
    {"max_health", [](lua_State* lua) { push_if_character(lua, max_health_of(lua)); }},
    {"dead",
     [](lua_State* lua) {
       push(lua, max_health_of(lua) != 0 && own_seen(lua).status.health == 0);
     }},
    {"move_state",
     [](lua_State* lua) { push_unless_empty(lua, own_session(lua).move_state(own_seen(lua))); }},
    {"action_state",
     [](lua_State* lua) { push_unless_empty(lua, own_session(lua).action_state(own_seen(lua))); }},
    {"stage", get_seen_stage},
    {"properties", [](lua_State* lua) { push_state(lua, own_traits(lua).properties); }},
};

}  // namespace

constexpr Members kSeenMembers{kSeenFields, {}};

}  // namespace sidestep::cli::bots
