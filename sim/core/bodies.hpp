#pragma once

#include <cstdlib>
#include <span>

#include "sim/core/boxes.hpp"
#include "sim/core/entity.hpp"

namespace sidestep::sim {

/// Calls `visit(box)` for each box of a body. `whole` is the box around them, and `boxes` is as in
/// `EntitySpec`.
template <class Visit>
void for_each_box(const Box& whole, std::span<const Box> boxes, Visit visit) {
  if (boxes.empty()) visit(whole);
  for (const Box& box : boxes) visit(shifted(box, {whole.left, whole.top}));
}

template <class Visit>
void for_each_box(const Entity& entity, Visit visit) {
  for_each_box(entity.box(), entity.spec.boxes, visit);
}

/// Whether the entity is on the map, and one of its boxes overlaps this one.
inline bool covers(const Entity& entity, const Box& box, LevelId level) {
  if (entity.container || entity.position.level != level) return false;
  bool found = false;
  for_each_box(entity, [&](const Box& own) { found |= overlaps(own, box); });
  return found;
}

/// Whether two bodies overlap in height. Touching is not overlapping, and a depth of 0 is endless.
constexpr bool share_height(Fixed elevation, int depth, Fixed other_elevation, int other_depth) {
  return depth == 0 || other_depth == 0 ||
         (elevation < other_elevation + Fixed::from_pixels(other_depth) &&
          other_elevation < elevation + Fixed::from_pixels(depth));
}

inline bool share_height(const Entity& a, const Entity& b) {
  return share_height(a.position.elevation, a.spec.depth, b.position.elevation, b.spec.depth);
}

/// The elevation of its head.
inline Fixed top_of(const Entity& entity) {
  return entity.position.elevation + Fixed::from_pixels(entity.spec.depth);
}

/// The elevation from which it looks and shoots.
inline Fixed eyes_of(const Entity& entity) {
  return entity.position.elevation + Fixed{entity.spec.depth * Fixed::kOne * 41 / 56};
}

/// Whether they overlap as seen from above.
inline bool share_ground(const Entity& a, const Entity& b) {
  bool found = false;
  for_each_box(a, [&](const Box& own) { found |= covers(b, own, a.position.level); });
  return found && !a.container;
}

inline bool overlaps(const Entity& a, const Entity& b) {
  return share_height(a, b) && share_ground(a, b);
}

constexpr Point centre_of(const Box& box) {
  return {box.left + (box.right - box.left) / 2, box.top + (box.bottom - box.top) / 2};
}

constexpr Position moved_by(const Position& from, Waypoint by) {
  return {from.x + Fixed::from_pixels(by.x), from.y + Fixed::from_pixels(by.y),
          from.elevation + Fixed::from_pixels(by.up), from.level};
}

/// Where the origin of such an entity is when its box is centred on `centre`.
inline Point origin_around(const EntitySpec& spec, Point centre) {
  return {centre.x - spec.size.width / 2 - spec.bound_offset.x,
          centre.y - spec.size.height / 2 - spec.bound_offset.y};
}

/// Between the tiles under their top-left pixels, with a diagonal counting as one.
inline int tiles_between(const Box& a, const Box& b, Size tile) {
  const Cell from = cell_of({a.left, a.top}, tile);
  const Cell to = cell_of({b.left, b.top}, tile);
  return std::max(std::abs(to.column - from.column), std::abs(to.row - from.row));
}

/// Whether a solid thing on these layers stops the mover.
inline bool is_blocked_by(const EntitySpec& mover, LayerSet layers) {
  return mover.solid && (mover.mask & layers) != 0;
}

/// In pixels per tick. 0 if the spec gives none.
inline Fixed speed_of(const EntitySpec& spec) {
  return spec.speed > Fixed{} ? spec.speed : std::max(spec.step_size, Fixed{});
}

constexpr Point clamped(Point pixel, int limit = kMaxPixel) {
  return {std::clamp(pixel.x, -limit, limit), std::clamp(pixel.y, -limit, limit)};
}

}  // namespace sidestep::sim
