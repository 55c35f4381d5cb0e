#include <cstdlib>

#include "script/api/arguments.hpp"
#include "script/api/costs.hpp"

namespace sidestep::script::lua {
namespace {

using Aim = sim::Course::Aim;
using MoveBy = decltype(&sim::World::slide);
using MoveTo = decltype(&sim::World::jump_to);

constexpr int kCostOfMove = 20;
constexpr int kLongestRange = 1 << 20;

int push_move_result(lua_State* lua, const MoveStart& start, sim::MoveResult result) {
  charge_for_move(lua, start, result.moved);
  return push_all(lua, sim::kOutcomeNames[static_cast<std::size_t>(result.outcome)], result.moved);
}

int move_by(lua_State* lua, MoveBy move) {
  const MoveStart start{entity_at(lua, 1)};
  const sim::Offset by{distance_at(lua, 2), distance_at(lua, 3)};
  const std::optional<sim::Facing> facing = optional_at(lua, 4, facing_at);
  return push_move_result(lua, start,
                          (world_to_change(lua, kCostOfMove).*move)(start.id, by, facing));
}

int move_to_place(lua_State* lua, MoveTo move) {
  const sim::Entity mover = entity_at(lua, 1);
  int index = 2;
  const sim::Position to = place_at(lua, index, mover.spec, mover.position.level);
  const std::optional<sim::Facing> facing = optional_at(lua, index, facing_at);
  sim::World& world = world_to_change(lua, kCostOfMove);
  // Even a jump that is refused has looked at all that is there.
  charge_for_overlaps(lua, sim::box_for(mover.spec, to), to.level);
  return push_move_result(lua, MoveStart{mover}, (world.*move)(mover.id, to, facing));
}

int move_into_container(lua_State* lua) {
  const MoveStart start{entity_at(lua, 1)};
  const sim::EntityId container = id_at(lua, 2);
  return push_move_result(lua, start,
                          world_to_change(lua, kCostOfMove).move_into(start.id, container));
}

int move_as_platform(lua_State* lua) {
  constexpr int kFurthest = 4096;
  const MoveStart start{entity_at(lua, 1)};
  if (has_sectors(world_of(lua).game())) {
    raise(lua, "among sectors it is floors that carry: use sector:move_floor");
  }
  const auto part = [&](int index) { return count_at(lua, index, -kFurthest, kFurthest); };
  const sim::Waypoint by{part(2), part(3), lua_isnoneornil(lua, 4) ? 0 : part(4)};
  // Each pixel is a move of its own.
  const int pixels = std::abs(by.x) + std::abs(by.y) + std::abs(by.up);
  sim::World& world = world_to_change(lua, kCostOfMove * (1 + pixels));
  return push_move_result(lua, start, world.move_platform(start.id, by));
}

/// Reads the arguments that the step and the walk of one aim share, and moves `index` past them.
sim::Course course_at(lua_State* lua, int& index, Aim aim) {
  if (aim == Aim::kRandom) return sim::Course::random();
  if (aim == Aim::kAlong) return sim::Course::along(facing_at(lua, index++));
  sim::Target target;
  if (to_handle(lua, index, Class::kEntity) != nullptr) {
    target = id_at(lua, index++);
  } else {
    const sim::Entity mover = entity_at(lua, 1);
    target = place_at(lua, index, mover.spec, mover.position.level);
  }
  if (aim == Aim::kTowards) return sim::Course::towards(target);
  sim::Course course = aim == Aim::kTo ? sim::Course::to(target) : sim::Course::away(target);
  if (!lua_isnoneornil(lua, index)) course.range = count_at(lua, index, 0, kLongestRange);
  ++index;
  return course;
}

int take_step(lua_State* lua, Aim aim) {
  const MoveStart start{entity_at(lua, 1)};
  int index = 2;
  const sim::Course course = course_at(lua, index, aim);
  const sim::Fixed speed = speed_at(lua, index);
  Context& context = Context::of(lua);
  const std::uint64_t unpaid = context.unpaid_work();
  const sim::MoveResult result = world_to_change(lua, kCostOfMove).step(start.id, course, speed);
  context.charge(context.pay_for_work(unpaid));
  return push_move_result(lua, start, result);
}

int start_walk(lua_State* lua, Aim aim) {
  const sim::EntityId id = own_id(lua);
  int index = 2;
  const sim::Course course = course_at(lua, index, aim);
  const int lag = lua_isnoneornil(lua, index) ? 1 : count_at(lua, index, 1, kLongestRange);
  const sim::Fixed speed = speed_at(lua, index + 1);
  world_to_change(lua).walk(id, course, lag, speed);
  return 0;
}

int stop_walk(lua_State* lua) {
  const sim::EntityId id = own_id(lua);
  world_to_change(lua).stop_walking(id);
  return 0;
}

constexpr luaL_Reg kMoveMethods[] = {
    {"slide", with<move_by, &sim::World::slide>},
    {"jump", with<move_by, &sim::World::jump>},
    {"move", with<move_by, &sim::World::move>},
    {"jump_to", with<move_to_place, &sim::World::jump_to>},
    {"move_to", with<move_to_place, &sim::World::move_to>},
    {"move_into", move_into_container},
    {"move_platform", move_as_platform},
    {"step", with<take_step, Aim::kAlong>},
    {"step_towards", with<take_step, Aim::kTowards>},
    {"step_to", with<take_step, Aim::kTo>},
    {"step_away", with<take_step, Aim::kAway>},
    {"step_rand", with<take_step, Aim::kRandom>},
    {"walk", with<start_walk, Aim::kAlong>},
    {"walk_towards", with<start_walk, Aim::kTowards>},
    {"walk_to", with<start_walk, Aim::kTo>},
    {"walk_away", with<start_walk, Aim::kAway>},
    {"walk_rand", with<start_walk, Aim::kRandom>},
    {"stop_walking", stop_walk},
};

}  // namespace

constexpr Members kMoveMembers{.methods = kMoveMethods};

}  // namespace sidestep::script::lua
