#include "script/api/predicted.hpp"

#include "script/api/arguments.hpp"
#include "sim/predict/player_state.hpp"

namespace sidestep::script::lua {
namespace {

// A member that is in none of these is for the server alone, so a new one is until it is added.
constexpr std::string_view kKnownOfRoom[] = {
    "name",     "world", "kind",    "tick",   "tick_rate", "time",      "properties",
    "move",     "spawn", "team",    "after",  "broadcast", "players",   "entities",
    "entity",   "tile",  "tile_at", "tiles",  "area",      "bounds",    "cast_ray",
    "floor_at", "line",  "lines",   "sector", "sectors",   "sector_at", "trigger"};
constexpr std::string_view kKnownOfTeam[] = {"type", "name", "properties", "send"};
constexpr std::string_view kKnownOfEntity[] = {"type",
                                               "id",
                                               "alive",
                                               "kind",
                                               "x",
                                               "y",
                                               "centre_x",
                                               "centre_y",
                                               "elevation",
                                               "level",
                                               "facing",
                                               "loc",
                                               "locs",
                                               "step_x",
                                               "step_y",
                                               "sector",
                                               "areas",
                                               "container",
                                               "contents",
                                               "properties",
                                               "is_player",
                                               "name",
                                               "despawn",
                                               "send",
                                               "broadcast",
                                               "bounds",
                                               "obounds",
                                               "bounds_dist",
                                               "get_dist",
                                               "get_dir",
                                               "in_sight",
                                               "slide",
                                               "jump",
                                               "move",
                                               "jump_to",
                                               "move_to",
                                               "move_into",
                                               "move_platform",
                                               "step",
                                               "step_towards",
                                               "step_to",
                                               "step_away",
                                               "walk",
                                               "walk_towards",
                                               "walk_to",
                                               "walk_away",
                                               "stop_walking",
                                               "is_character",
                                               "move_state",
                                               "action_state",
                                               "action_group",
                                               "stage",
                                               "health",
                                               "max_health",
                                               "dead",
                                               "contacts",
                                               "riders",
                                               "override_move",
                                               "release_move",
                                               "override_actions",
                                               "release_actions",
                                               "enter_state",
                                               "stun",
                                               "set_cooldown",
                                               "hit"};
constexpr std::string_view kKnownOfOwn[] = {
    "private", "predicted", "team",  "walking", "velocity",        "cooldown",
    "input",   "intent",    "holds", "presses", "move_overridden", "actions_overridden"};

bool is_listed(Names names, std::string_view name) { return place_in(names, name) < names.size(); }

bool is_living_player(const sim::World& world, sim::EntityId id) {
  return world.find(id) != nullptr && is_player(*world.find(id));
}

sim::EntityId find_subject(const Context& context, sim::EntityId mover, const sim::Thing& other) {
  const sim::World& world = context.world;
  if (is_living_player(world, mover)) return mover;
  if (context.subject) return context.subject;
  for (const sim::MoveRecord* move = world.current_move(); move; move = move->interrupted) {
    if (is_living_player(world, move->mover)) return move->mover;
  }
  if (const sim::EntityId owner = sim::predicted_by(world, mover)) return owner;
  const auto* entity = std::get_if<sim::EntityId>(&other);
  return entity != nullptr ? sim::predicted_by(world, *entity) : sim::EntityId{};
}

}  // namespace

Subject::Subject(Context& context, sim::EntityId mover, const sim::Thing& other)
    : context_{&context}, outer_{context.subject} {
  if (context.is_predicted()) context.subject = find_subject(context, mover, other);
}

Access predicted_access(Class type, std::string_view member) {
  const auto all_if = [](bool is_known) { return is_known ? Access::kAll : Access::kNone; };
  if (type == Class::kRoom) return all_if(is_listed(kKnownOfRoom, member));
  if (type == Class::kTeam) return all_if(is_listed(kKnownOfTeam, member));
  // A client's map has the room's changes in it.
  if (type == Class::kTile) return all_if(member != "reset");
  if (type != Class::kEntity) return all_if(type != Class::kSpectator);
  if (is_listed(kKnownOfOwn, member)) return Access::kOwn;
  return all_if(is_listed(kKnownOfEntity, member) ||
                is_listed(names_of(kSpecMembers.fields), member));
}

void reject_in_predicted(lua_State* lua, std::string_view what) {
  raise(lua, {"a predicted script cannot use ", what, ", which only the server has"});
}

void check_own(lua_State* lua, std::string_view member) {
  const Context& context = Context::of(lua);
  if (context.subject && sim::predicted_by(context.world, own_id(lua)) == context.subject) return;
  // A client forgets whose a spawn is once it stops predicting it, and the server checks them all.
  const bool checks_all = context.subject && context.setup.role != Setup::Role::kPredictedInClient;
  if (!checks_all && !is_living_player(context.world, own_id(lua))) return;
  raise(lua,
        {"a predicted script can use '", member,
         "' only of the player whose client runs this handler, and of what they have spawned"});
}

}  // namespace sidestep::script::lua
