#include "script/api/lua_states.hpp"

#include "script/api/predicted.hpp"
#include "script/api/values.hpp"
#include "script/shared_state.hpp"
#include "sim/characters/state_names.hpp"
#include "sim/core/packed_table.hpp"
#include "sim/core/utf8.hpp"

namespace sidestep::script::lua {
namespace {

constexpr std::size_t kMostStateNameBytes = 32;
constexpr int kMostPace = 16;
constexpr int kLongestReach = 1024;

// Where `Context::call` leaves a function's results.
constexpr int kStateResult = 2;
constexpr int kEffectResult = 3;

sim::Fixed pace_at(lua_State* lua, int index) {
  const double pace = number_at(lua, index, "a pace", kMostPace);
  if (pace < 0) reject(lua, index, "a pace of 0 or more");
  return sim::Fixed::from_decimal(pace);
}

bool read_state_velocity(lua_State* lua, int index, sim::ScriptedUpdate* update) {
  const sim::Velocity velocity = velocity_at(lua, index);
  if (push_option(lua, index, "x") || push_option(lua, index, "y")) {
    update->along = {velocity.x, velocity.y};
  }
  const bool has_up = world_of(lua).game().kind != sim::WorldKind::kTopDown;
  if (has_up && push_option(lua, index, "up")) update->up = velocity.up;
  return true;
}

bool read_state_strike(lua_State* lua, int index, sim::ScriptedUpdate* update) {
  static constexpr std::string_view kKeys[] = {"reach", "damage", "knockback", "stun"};
  if (!lua_istable(lua, index)) reject(lua, index, "a strike, such as {reach = 16, damage = 10}");
  check_options(lua, index, kKeys);
  update->reach = option_at(lua, index, "reach", count_at, 0, kLongestReach).value_or(0);
  const sim::Fixed knockback = option_at(lua, index, "knockback", speed_at).value_or(sim::Fixed{});
  update->blow = {option_at(lua, index, "damage", count_at, 0, sim::kMaxHealth).value_or(0),
                  std::min(knockback, sim::kMaxCharacterSpeed),
                  option_at(lua, index, "stun", ticks_at).value_or(0)};
  return true;
}

void read_effect(lua_State* lua, sim::StateTrack track, sim::ScriptedUpdate& update) {
  static constexpr std::string_view kKeys[] = {"velocity", "pace",   "facing",
                                               "stage",    "dodges", "strike"};
  constexpr std::size_t kKeysOfAMove = 3;
  constexpr int kAt = kEffectResult;
  if (lua_isnil(lua, kAt)) return;
  if (!lua_istable(lua, kAt)) reject(lua, kAt, "an effect, such as {velocity = {x = 300}}");
  check_options(
      lua, kAt,
      Names{kKeys}.first(track == sim::StateTrack::kMove ? kKeysOfAMove : std::size(kKeys)));
  option_at(lua, kAt, "velocity", read_state_velocity, &update);
  option_at(lua, kAt, "strike", read_state_strike, &update);
  update.pace = option_at(lua, kAt, "pace", pace_at).value_or(update.pace);
  update.facing = option_at(lua, kAt, "facing", facing_at);
  update.dodges = option_at(lua, kAt, "dodges", truth_at).value_or(false);
  update.stage = static_cast<sim::AbilityStage>(
      option_at(lua, kAt, "stage", choice_at, "stage", Names{sim::kStageNames}).value_or(0));
}

std::string packed_state_at(lua_State* lua, int index) {
  const sim::Table table = table_at(lua, index, Form::kPublic, "the state", kMaxSharedDepth + 1);
  if (sim::packed_size(table) <= sim::kMaxStateBytes) return sim::pack_table(table);
  raise(lua, {"a state's table may take at most ", sim::kMaxStateBytes, " bytes"});
}

}  // namespace

std::optional<std::string> LuaStates::find_fault(const sim::StateDefinition& state) const {
  const std::string& name = state.name;
  if (name.empty() || name.size() > kMostStateNameBytes || !sim::is_utf8(name)) {
    return concat({"a state's name must be from 1 to ", kMostStateNameBytes, " bytes of UTF-8"});
  }
  const NameList built_in = joined(sim::move_state_names(), sim::action_state_names());
  if (place_in(built_in, name) < built_in.size())
    return concat({"'", name, "' is a built-in state"});
  if (const sim::StateDefinition* other = find(state.id)) {
    return concat({"'", name, "' has the same hash as '", other->name, "'; rename one of them"});
  }
  if (sim::state_names(this, state.track).size() < sim::kMaxStatesOnATrack) return std::nullopt;
  return concat({"a track may have ", sim::kMaxStatesOnATrack, " states, with the built-in ones"});
}

void LuaStates::add(sim::StateDefinition state, Functions functions) {
  all.push_back(std::move(state));
  functions_.push_back(functions);
}

bool LuaStates::ask(const Handler* handler, sim::EntityId self, StackWork arguments,
                    StackWork read) const {
  const Subject subject{*context_, self};
  ++context_->questions;
  const bool answered = context_->call(handler, arguments, read, /*results=*/2);
  --context_->questions;
  return answered;
}

bool LuaStates::begins(std::size_t place, sim::EntityId self) const {
  bool does = false;
  const auto read = [&](lua_State* lua) { does = lua_toboolean(lua, kStateResult) != 0; };
  return ask(functions_[place].begins, self, arguments_of(self), read) && does;
}

std::optional<sim::ScriptedUpdate> LuaStates::handle(std::size_t place, sim::EntityId self,
                                                     std::string_view table) const {
  std::optional<sim::ScriptedUpdate> update;
  const auto arguments = [&](lua_State* lua) {
    push(lua, self);
    push_table(lua, sim::unpack_table(table).value_or(sim::Table{}), Form::kPublic);
  };
  const auto read = [&](lua_State* lua) {
    if (lua_toboolean(lua, kStateResult) == 0) return;
    update = {packed_state_at(lua, kStateResult)};
    read_effect(lua, all[place].track, *update);
  };
  return ask(functions_[place].handle, self, arguments, read) ? update : std::nullopt;
}

}  // namespace sidestep::script::lua
