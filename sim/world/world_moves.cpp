#include <algorithm>
#include <utility>

#include "sim/core/aim.hpp"
#include "sim/world/run_move.hpp"

namespace sidestep::sim {
namespace {

/// Far beyond any map, and small enough that adding a position or a remainder cannot overflow.
Offset bounded(Offset by) {
  constexpr Fixed kLongest{std::int64_t{1} << 62};
  return {std::clamp(by.x, -kLongest, kLongest), std::clamp(by.y, -kLongest, kLongest)};
}

Position bounded(Position to) {
  const Offset ground = bounded(Offset{to.x, to.y});
  return {ground.x, ground.y, to.elevation, to.level};
}

MoveResult run_slide(Engine& engine, EntityId id, Offset by, std::optional<Facing> facing,
                     std::optional<Axis> lip_axis) {
  Entity* entity = ready_mover(engine, id);
  if (!entity || !engine.tiles.can_slide(*entity, by)) return {Outcome::kRefused};
  return run_move(engine, *entity, MoveKind::kSlide, facing, [&](MoveRecord& record) {
    if (!record.from_container) return engine.geometry.slide(record, bounded(by), lip_axis);
    record.to = record.from;
    return MoveResult{by == Offset{} ? Outcome::kDone : Outcome::kBlocked};
  });
}

MoveResult run_jump(Engine& engine, Entity& entity, const Position& to, EntityId container,
                    std::optional<Facing> facing) {
  return run_move(engine, entity, MoveKind::kJump, facing, [&](MoveRecord& record) {
    record.to_container = container;
    return engine.geometry.jump(record, to);
  });
}

/// How many levels of contents it has.
int height_of(const Engine& engine, const Entity& entity) {
  int height = 0;
  for (const EntityId id : engine.contents_of(entity)) {
    height = std::max(height, 1 + height_of(engine, engine.entities.at(id.slot)));
  }
  return height;
}

bool can_contain(const Engine& engine, EntityId container, const Entity& entity) {
  if (!engine.entities.alive(container)) return false;
  int depth = height_of(engine, entity);
  for (EntityId around = container; around; around = engine.entities.at(around.slot).container) {
    if (around == entity.id || ++depth > kMaxContainerDepth) return false;
  }
  return true;
}

}  // namespace

MoveResult World::slide(EntityId id, Offset by, std::optional<Facing> facing) {
  return run_slide(*engine_, id, by, facing, std::nullopt);
}

MoveResult World::slide_along(EntityId id, Offset by, Point way) {
  return run_slide(*engine_, id, by, facing_of(way), lip_axis_of(way));
}

MoveResult World::jump(EntityId id, Offset by, std::optional<Facing> facing) {
  const Entity* entity = ready_mover(*engine_, id);
  if (!entity) return {Outcome::kRefused};
  const Position& from = entity->position;
  by = bounded(by);
  return jump_to(id, {from.x + by.x, from.y + by.y, from.elevation, from.level}, facing);
}

MoveResult World::jump_to(EntityId id, const Position& to, std::optional<Facing> facing) {
  // A copy, since `to` may be some entity's own position.
  const Position end = bounded(to);
  Entity* entity = ready_mover(*engine_, id);
  if (!entity || !engine_->geometry.can_jump(*entity, end)) return {Outcome::kRefused};
  return run_jump(*engine_, *entity, end, {}, facing);
}

MoveResult World::move(EntityId id, Offset by, std::optional<Facing> facing) {
  const Entity* entity = ready_mover(*engine_, id);
  if (!entity) return {Outcome::kRefused};
  const bool far = entity->container || engine_->tiles.is_beyond_a_step(*entity, bounded(by));
  return far ? jump(id, by, facing) : slide(id, by, facing);
}

MoveResult World::move_to(EntityId id, const Position& to, std::optional<Facing> facing) {
  const Position end = bounded(to);
  const Entity* entity = ready_mover(*engine_, id);
  if (!entity) return {Outcome::kRefused};
  const Position& from = entity->position;
  Offset by{end.x - from.x, end.y - from.y};
  if (entity->container || end.level != from.level || end.elevation != from.elevation ||
      engine_->tiles.is_beyond_a_step(*entity, by)) {
    return jump_to(id, end, facing);
  }
  // A remainder that points the other way would leave it a pixel short.
  for (const Axis axis : {Axis::kHorizontal, Axis::kVertical}) {
    const bool keeps_remainder = !entity->spec.tile_mover && !engine_->chain.is_moving(id);
    if (keeps_remainder && by[axis] != Fixed{})
      by[axis] = by[axis] - entity->motion.remainder[axis];
  }
  return slide(id, by, facing);
}

MoveResult World::move_into(EntityId id, EntityId container) {
  Entity* entity = ready_mover(*engine_, id);
  if (!entity || !can_contain(*engine_, container, *entity)) return {Outcome::kRefused};
  return run_jump(*engine_, *entity, Position{find(container)->position}, container, {});
}

const MoveRecord* World::current_move() const { return engine_->chain.innermost(); }

Refusals World::refusals() const { return engine_->refusals; }

std::vector<TracedMove> World::trace_moves(bool on) {
  if (engine_->chain.innermost() != nullptr) return {};
  std::optional<std::vector<TracedMove>> next;
  if (on) next.emplace();
  return std::exchange(engine_->trace, std::move(next)).value_or(std::vector<TracedMove>{});
}

}  // namespace sidestep::sim
