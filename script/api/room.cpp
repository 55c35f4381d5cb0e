#include <cmath>

#include "script/api/arguments.hpp"
#include "script/api/costs.hpp"
#include "script/api/predicted.hpp"
#include "script/api/saved_data.hpp"
#include "script/api/teams.hpp"
#include "script/api/values.hpp"
#include "script/shared_state.hpp"
#include "script/timers.hpp"
#include "sim/predict/player_state.hpp"

namespace sidestep::script::lua {
namespace {

constexpr double kLongestTimerSeconds = 1e9;

void push_move_record(lua_State* lua, const sim::MoveRecord* record) {
  if (record == nullptr) return lua_pushnil(lua);
  charge(lua, 30);
  luaL_checkstack(lua, 8, nullptr);
  lua_createtable(lua, 0, 11);
  set_field(lua, "mover", record->mover);
  set_field(lua, "kind", record->kind == sim::MoveKind::kSlide ? "slide" : "jump");
  set_field(lua, "from", record->from);
  set_field(lua, "to", record->to);
  set_field(lua, "from_container", record->from_container);
  set_field(lua, "to_container", record->to_container);
  set_field(lua, "old_facing", record->old_facing);
  set_field(lua, "new_facing", record->new_facing);
  set_field(lua, "depth", record->depth);
  set_field(lua, "cancelled", record->cancelled);
  set_field(lua, "interrupted", push_move_record, record->interrupted);
}

constexpr Field kRoomFields[] = {
    {"name", [](lua_State* lua) { push(lua, Context::of(lua).setup.room_name); }},
    {"world", [](lua_State* lua) { push(lua, Context::of(lua).setup.world_name); }},
    {"kind",
     [](lua_State* lua) { push_name(lua, sim::kWorldKindNames, world_of(lua).game().kind); }},
    {"tick", [](lua_State* lua) { push(lua, world_of(lua).ticks()); }},
    {"tick_rate", [](lua_State* lua) { push(lua, tick_rate_of(lua)); }},
    {"time",
     [](lua_State* lua) {
       lua_pushnumber(lua, static_cast<double>(world_of(lua).ticks()) / tick_rate_of(lua));
     }},
    {"data", [](lua_State* lua) { push_root(lua, {Root::Kind::kData}); },
     [](lua_State* lua) { replace_root(lua, {Root::Kind::kData}, 3); }},
    {"properties", [](lua_State* lua) { push_root(lua, {Root::Kind::kProperties}); },
     [](lua_State* lua) { replace_root(lua, {Root::Kind::kProperties}, 3); }},
    {"move", [](lua_State* lua) { push_move_record(lua, world_of(lua).current_move()); }},
};

/// Those that are to be laid over the kind's.
sim::Table spawned_properties_at(lua_State* lua, int index, sim::EntityKindId kind) {
  const Context& context = Context::of(lua);
  sim::Table given = entity_properties_at(lua, index);
  charge(lua, 4 * std::ssize(given));
  const sim::Table& usual = context.world.game().entity_kinds[kind].properties;
  std::int64_t growth = 0;
  for (const auto& [key, value] : given) {
    const sim::KeyView name = sim::view_of(key);
    growth += static_cast<std::int64_t>(sim::Table::weight_of(name, value)) -
              static_cast<std::int64_t>(sim::Table::weight_of(name, usual.get(name)));
  }
  if (!may_grow(context, Root::Kind::kProperties, usual, growth)) {
    raise(lua, past_state_limit(context, Root::Kind::kProperties));
  }
  return given;
}

void read_spawn_options(lua_State* lua, int options, sim::Placement& placement) {
  static constexpr std::string_view kOptions[] = {"facing", "elevation", "data", "properties",
                                                  "team"};
  check_options(lua, options, kOptions);
  if (!lua_istable(lua, options)) return;
  for (const char* name : {"data", "team"}) {
    if (!Context::of(lua).is_predicted() || !push_option(lua, options, name)) continue;
    reject_in_predicted(lua, concat({"the option '", name, "'"}));
  }
  if (const auto facing = option_at(lua, options, "facing", facing_at)) placement.facing = *facing;
  sim::Fixed& elevation = placement.at.elevation;
  elevation = option_at(lua, options, "elevation", elevation_at).value_or(elevation);
  placement.data =
      option_at(lua, options, "data", table_at, Form::kSaved, "data", sim::kMaxValueDepth)
          .value_or(sim::Table{});
  placement.properties =
      option_at(lua, options, "properties", spawned_properties_at, placement.kind)
          .value_or(sim::Table{});
}

int room_spawn(lua_State* lua) {
  handle_at(lua, 1, Class::kRoom);
  Context& context = Context::of(lua);
  sim::World& world = world_to_change(lua, 50);
  const sim::Game& game = world.game();
  sim::Placement placement{.kind = static_cast<sim::EntityKindId>(
                               named_at(lua, 2, "kind of entity", game.entity_kinds))};
  if (placement.kind == sim::kPlayerKind) raise(lua, "only joining spawns a player");
  int index = 3;
  placement.at = place_at(lua, index, game.spec_of(placement.kind), game.start_level);
  read_spawn_options(lua, index, placement);
  const std::string team = option_at(lua, index, "team", team_name_at).value_or("");

  if (const int most = context.setup.most_entities; std::ssize(world.entities()) >= most) {
    context.host.spawn_refused();
    raise(lua, {"the room has reached limits.entities (", most, ")"});
  }
  const sim::EntityKind& kind = game.entity_kinds[placement.kind];
  check_room_for(lua, weight_in(kind.data) + weight_in(kind.properties) +
                          weight_in(placement.data) + weight_in(placement.properties) +
                          weight_of_membership(team));
  context.charge(4 * std::ssize(placement.data));
  charge_for_overlaps(lua, sim::box_for(game.spec_of(placement), placement.at), placement.at.level);
  const sim::EntityId id = spawn_in_team(context, placement, team);
  if (!id) raise(lua, "it cannot spawn there: it is off the grid, or too many changes are nested");
  if (context.subject && world.entities().alive(id)) sim::claim_spawn(world, context.subject, id);
  return push_all(lua, id);
}

int room_set_timer(lua_State* lua, bool repeats) {
  handle_at(lua, 1, Class::kRoom);
  const Context& context = Context::of(lua);
  sim::World& world = world_to_change(lua, 50);
  const double seconds = luaL_checknumber(lua, 2);
  luaL_argcheck(lua, seconds >= 0 && seconds <= kLongestTimerSeconds, 2, "not a number of seconds");
  if (lua_isfunction(lua, 3)) {
    raise(lua, "a function cannot be saved: put it in the script's timers, and give its name");
  }
  const std::string_view name = text_at(lua, 3);
  // A predicted script sets those of the server's script.
  if (context.setup.role == Setup::Role::kPredictedInClient) return 0;
  const auto& timers =
      context.is_predicted() && context.partner ? context.partner->timers : context.timers;
  if (!timers.contains(name)) {
    NameList known;
    for (const auto& [each, handler] : timers) known.push_back(each);
    reject_name(lua, "timer", name, known);
  }
  const std::int64_t ticks =
      std::max<std::int64_t>(std::llround(seconds * context.setup.tick_rate), 1);
  const Timer timer{std::string{name}, static_cast<std::int64_t>(world.ticks()) + ticks,
                    repeats ? ticks : 0,
                    value_at(lua, 4, Form::kSaved, "the timer's data", kMaxTimerDataDepth)};
  check_room_for(lua, static_cast<std::int64_t>(weight_of(timer)));
  const TimerId id = set_timer(world, timer);
  return context.is_predicted() ? 0 : push_all(lua, id);
}

int room_cancel(lua_State* lua) {
  handle_at(lua, 1, Class::kRoom);
  return push_all(lua, cancel_timer(world_to_change(lua, 50), luaL_optinteger(lua, 2, 0)));
}

constexpr luaL_Reg kRoomMethods[] = {
    {"spawn", room_spawn},
    {"team", room_team},
    {"after", with<room_set_timer, false>},
    {"every", with<room_set_timer, true>},
    {"cancel", room_cancel},
    {"broadcast", room_broadcast},
    {"emit", room_emit},
};

}  // namespace

int draw_random(lua_State* lua) {
  sim::World& world = world_to_change(lua, 1);
  const Context& context = Context::of(lua);
  std::optional<sim::Random> own;
  if (context.is_predicted()) own = sim::next_random(world, context.subject);
  sim::Random& random = own ? *own : world.random();
  const int arguments = lua_gettop(lua);
  if (arguments > 2) raise(lua, "wrong number of arguments to 'random'");
  if (arguments == 0) {
    lua_pushnumber(lua, static_cast<double>(random.next() >> 11) * 0x1p-53);
    return 1;
  }
  const lua_Integer low = arguments == 2 ? luaL_checkinteger(lua, 1) : 1;
  const lua_Integer high = luaL_checkinteger(lua, arguments);
  luaL_argcheck(lua, low <= high, arguments, "interval is empty");
  const lua_Unsigned count = static_cast<lua_Unsigned>(high) - static_cast<lua_Unsigned>(low) + 1;
  const lua_Unsigned drawn = count == 0 ? random.next() : random.below(count);
  lua_pushinteger(lua, static_cast<lua_Integer>(static_cast<lua_Unsigned>(low) + drawn));
  return 1;
}

constexpr Members kRoomMembers{kRoomFields, kRoomMethods};

}  // namespace sidestep::script::lua
