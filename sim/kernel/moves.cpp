#include "sim/kernel/moves.hpp"

#include <algorithm>
#include <cstdlib>

#include "sim/game/body_limits.hpp"
#include "sim/kernel/change.hpp"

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

bool is_beyond_a_step(const Kernel& kernel, const Entity& entity, Offset by) {
  const auto exceeds = [&](Fixed distance, int side) {
    return Fixed{std::abs(distance.raw)} >
           std::max(Fixed::from_pixels(side), entity.spec.step_size);
  };
  const Size tile = kernel.geometry->cell_size(entity.position.level);
  return exceeds(by.x, tile.width) || exceeds(by.y, tile.height);
}

MoveResult run_jump(Kernel& kernel, const Change& change, const Position& to, EntityId container,
                    std::optional<Facing> facing) {
  return change.run_move(MoveKind::kJump, facing, [&](MoveRecord& record) {
    record.to_container = container;
    return kernel.geometry->jump(record, to);
  });
}

/// How many levels of contents it has.
int height_of(const Kernel& kernel, const Entity& entity) {
  int height = 0;
  for (const EntityId id : kernel.contents_of(entity)) {
    height = std::max(height, 1 + height_of(kernel, kernel.at(id)));
  }
  return height;
}

bool can_contain(const Kernel& kernel, EntityId container, const Entity& entity) {
  if (!kernel.entities.alive(container)) return false;
  int depth = height_of(kernel, entity);
  for (EntityId around = container; around; around = kernel.at(around).container) {
    if (around == entity.id || ++depth > kMaxContainerDepth) return false;
  }
  return true;
}

}  // namespace

MoveResult slide(Kernel& kernel, EntityId id, Offset by, std::optional<Facing> facing,
                 std::optional<Axis> lip_axis) {
  const Change change{kernel, id};
  const Entity* entity = change.entity();
  if (!entity || (entity->spec.tile_mover &&
                  !is_on_grid(*kernel.game, {by.x, by.y, {}, entity->position.level}))) {
    return {Outcome::kRefused};
  }
  return change.run_move(MoveKind::kSlide, facing, [&](MoveRecord& record) {
    if (!record.from_container) return kernel.geometry->slide(record, bounded(by), lip_axis);
    record.to = record.from;
    return MoveResult{by == Offset{} ? Outcome::kDone : Outcome::kBlocked};
  });
}

MoveResult slide_along(Kernel& kernel, EntityId id, Offset by, Point way) {
  return slide(kernel, id, by, facing_of(way), lip_axis_of(way));
}

void line_up(Kernel& kernel, EntityId id, Point way) {
  Offset& remainder = kernel.at(id).motion.remainder;
  remainder = lined_up(remainder, way);
}

MoveResult jump(Kernel& kernel, EntityId id, Offset by, std::optional<Facing> facing) {
  const Entity* entity = Change{kernel, id}.entity();
  if (!entity) return {Outcome::kRefused};
  const Position& from = entity->position;
  by = bounded(by);
  return jump_to(kernel, id, {from.x + by.x, from.y + by.y, from.elevation, from.level}, facing);
}

MoveResult jump_to(Kernel& kernel, EntityId id, const Position& to, std::optional<Facing> facing) {
  // A copy, since `to` may be some entity's own position.
  const Position end = bounded(to);
  const Change change{kernel, id};
  const Entity* entity = change.entity();
  if (!entity || !kernel.geometry->can_jump(*entity, end)) return {Outcome::kRefused};
  return run_jump(kernel, change, end, {}, facing);
}

MoveResult move_by(Kernel& kernel, EntityId id, Offset by, std::optional<Facing> facing) {
  const Entity* entity = Change{kernel, id}.entity();
  if (!entity) return {Outcome::kRefused};
  const bool far = entity->container || is_beyond_a_step(kernel, *entity, bounded(by));
  return far ? jump(kernel, id, by, facing) : slide(kernel, id, by, facing);
}

MoveResult move_to(Kernel& kernel, EntityId id, const Position& to, std::optional<Facing> facing) {
  const Position end = bounded(to);
  const Entity* entity = Change{kernel, id}.entity();
  if (!entity) return {Outcome::kRefused};
  const Position& from = entity->position;
  Offset by{end.x - from.x, end.y - from.y};
  if (entity->container || end.level != from.level || end.elevation != from.elevation ||
      is_beyond_a_step(kernel, *entity, by)) {
    return jump_to(kernel, id, end, facing);
  }
  // A remainder that points the other way would leave it a pixel short.
  for (const Axis axis : {Axis::kHorizontal, Axis::kVertical}) {
    const bool keeps_remainder = !entity->spec.tile_mover && !kernel.chain.is_moving(id);
    if (keeps_remainder && by[axis] != Fixed{})
      by[axis] = by[axis] - entity->motion.remainder[axis];
  }
  return slide(kernel, id, by, facing);
}

MoveResult move_into(Kernel& kernel, EntityId id, EntityId container) {
  const Change change{kernel, id};
  const Entity* entity = change.entity();
  if (!entity || !can_contain(kernel, container, *entity)) return {Outcome::kRefused};
  return run_jump(kernel, change, Position{kernel.at(container).position}, container, {});
}

}  // namespace sidestep::sim
