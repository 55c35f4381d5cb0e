#include "script/api/intents.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "script/runtime/portable_math.hpp"
#include "script/sandbox/frozen.hpp"
#include "sim/world/state_controls.hpp"

// What a player wants, and what a script wants of an NPC.

namespace sidestep::script::lua {
namespace {

constexpr double kAimsInATurn = 65536;

bool is_own_player(lua_State* lua) { return is_player(entity_at(lua, 1)); }

/// Null between ticks, and for a player who is not connected.
const sim::Intent* input_of(lua_State* lua, sim::EntityId player) {
  const std::vector<sim::PlayerIntent>& inputs = Context::of(lua).inputs;
  if (player.slot >= inputs.size() || inputs[player.slot].player != player) return nullptr;
  return &inputs[player.slot].intent;
}

sim::Intent standing_intent_of(lua_State* lua, sim::EntityId id) {
  return sim::condition_of(world_of(lua), id).value_or(sim::Condition{}).intent;
}

/// A player's in this tick, or an NPC's standing one.
sim::Intent own_intent(lua_State* lua) {
  const sim::EntityId id = own_id(lua);
  if (!is_own_player(lua)) return standing_intent_of(lua, id);
  const sim::Intent* input = input_of(lua, id);
  return input != nullptr ? *input : sim::Intent{};
}

void push_tilt(lua_State* lua, int tilt) {
  push_number(lua, static_cast<double>(tilt) / sim::kFullTilt);
}

void push_aim(lua_State* lua, std::uint32_t aim) { push_number(lua, aim * 360.0 / kAimsInATurn); }

void get_input(lua_State* lua) {
  if (!is_own_player(lua)) return lua_pushnil(lua);
  const sim::Intent intent = own_intent(lua);
  lua_createtable(lua, 0, 5);
  set_field(lua, "x", push_tilt, intent.stick.x);
  set_field(lua, "y", push_tilt, intent.stick.y);
  set_field(lua, "buttons", intent.buttons);
  set_field(lua, "pressed", intent.pressed);
  set_field(lua, "aim", push_aim, intent.aim);
}

void get_intent(lua_State* lua) {
  if (!sim::is_character(world_of(lua), own_id(lua))) return lua_pushnil(lua);
  charge(lua, 10);
  const sim::Intent intent = own_intent(lua);
  lua_createtable(lua, 0, 4);
  set_field(lua, "x", push_tilt, intent.stick.x);
  set_field(lua, "y", push_tilt, intent.stick.y);
  if (intent.aim != 0) set_field(lua, "aim", push_aim, intent.aim);
  for (std::size_t bit = 0; bit < sim::kButtonNames.size(); ++bit) {
    if ((intent.buttons >> bit & 1) != 0) {
      set_field(lua, std::string{sim::kButtonNames[bit]}.c_str(), true);
    }
  }
  make_read_only(lua, "to change an intent, assign a whole new one");
}

int tilt_at(lua_State* lua, int index) {
  return static_cast<int>(std::lround(number_at(lua, index, "a tilt", 1) * sim::kFullTilt));
}

/// From the entity at index 1 to a place, with each part within a full tilt.
sim::Stick stick_towards(lua_State* lua, int index) {
  if (lua_type(lua, index) == LUA_TNUMBER) reject(lua, index, "an entity, a tile or a table");
  const sim::Entity self = entity_at(lua, 1);
  const sim::Position to = place_at(lua, index, self.spec, self.position.level);
  const std::int64_t x = (to.x - self.position.x).whole();
  const std::int64_t y = (to.y - self.position.y).whole();
  const std::int64_t longer = std::max({std::abs(x), std::abs(y), std::int64_t{1}});
  return {static_cast<int>(x * sim::kFullTilt / longer),
          static_cast<int>(y * sim::kFullTilt / longer)};
}

std::uint32_t aim_at(lua_State* lua, int index) {
  double degrees = lua_tonumber(lua, index);
  if (lua_type(lua, index) != LUA_TNUMBER) {
    const sim::Stick way = stick_towards(lua, index);
    if (way == sim::Stick{}) return 0;
    degrees = portable::atan2(way.y, way.x) * 180 / std::numbers::pi;
  }
  if (!std::isfinite(degrees)) reject(lua, index, "an aim in degrees");
  const long aim = std::lround(std::fmod(degrees, 360) * kAimsInATurn / 360);
  return std::max(static_cast<std::uint32_t>(aim) & UINT16_MAX, 1U);  // 0 would be no aim.
}

void set_own_intent(lua_State* lua) {
  sim::World& world = world_to_change(lua, 30);
  const sim::EntityId id = own_character(lua);
  if (is_own_player(lua)) raise(lua, "a player's intent is their own; use override_move");
  sim::set_intent(world, id, intent_at(lua, 3));
}

int entity_holds(lua_State* lua) {
  const std::uint32_t buttons = own_intent(lua).buttons;
  return push_all(lua, (buttons & button_at(lua, 2)) != 0);
}

int entity_presses(lua_State* lua) {
  const sim::EntityId id = own_character(lua);
  const std::uint32_t pressed =
      is_own_player(lua) ? own_intent(lua).pressed : sim::new_presses_of(world_of(lua), id);
  return push_all(lua, (pressed & button_at(lua, 2)) != 0);
}

constexpr Field kIntentFields[] = {{"input", get_input}, {"intent", get_intent, set_own_intent}};
constexpr luaL_Reg kIntentMethods[] = {{"holds", entity_holds}, {"presses", entity_presses}};

}  // namespace

sim::Intent intent_at(lua_State* lua, int table) {
  static constexpr std::string_view kBesideButtons[] = {"x", "y", "towards", "aim"};
  static const NameList kOptions = joined(kBesideButtons, sim::kButtonNames);
  sim::Intent intent;
  if (lua_isnil(lua, table)) return intent;
  if (!lua_istable(lua, table)) reject(lua, table, "an intent, such as {x = 1, jump = true}");
  check_options(lua, table, kOptions);
  const sim::Stick way = option_at(lua, table, "towards", stick_towards).value_or(sim::Stick{});
  intent.stick.x = option_at(lua, table, "x", tilt_at).value_or(way.x);
  intent.stick.y = option_at(lua, table, "y", tilt_at).value_or(way.y);
  intent.aim = option_at(lua, table, "aim", aim_at).value_or(0);
  for (std::size_t bit = 0; bit < sim::kButtonNames.size(); ++bit) {
    const std::string button{sim::kButtonNames[bit]};
    if (option_at(lua, table, button.c_str(), truth_at) == true) intent.buttons |= 1U << bit;
  }
  return intent;
}

std::uint32_t button_at(lua_State* lua, int index) {
  if (lua_type(lua, index) == LUA_TNUMBER) return 1U << (count_at(lua, index, 1, 32) - 1);
  return 1U << choice_at(lua, index, "button", sim::kButtonNames);
}

sim::Viewpoint viewpoint_at(lua_State* lua, int index) {
  const sim::EntityId viewer = id_at(lua, index);
  const sim::Intent* input = input_of(lua, viewer);
  return {viewer, (input != nullptr ? *input : standing_intent_of(lua, viewer)).shown_tick};
}

constexpr Members kIntentMembers{kIntentFields, kIntentMethods};

}  // namespace sidestep::script::lua
