#pragma once

#include <concepts>
#include <type_traits>

#include "sim/core/id.hpp"
#include "sim/core/position.hpp"

namespace sidestep::sim {

// `visit_fields(value, visit)` calls `visit(name, field)` for each field of a value, const or not.
// A field is a number, a bool, an enum, a string, a `Table` or a `Shape`; a vector, array,
// optional, variant or shared pointer of fields; or has a `visit_fields` of its own. These are the
// only lists of them: a field that is missing here is missing from hashes and files.

template <class T, class Plain>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Plain>;

void visit_fields(MaybeConst<EntityId> auto& id, auto&& visit) {
  visit("slot", id.slot);
  visit("generation", id.generation);
}

void visit_fields(MaybeConst<Point> auto& point, auto&& visit) {
  visit("x", point.x);
  visit("y", point.y);
}

void visit_fields(MaybeConst<Size> auto& size, auto&& visit) {
  visit("width", size.width);
  visit("height", size.height);
}

void visit_fields(MaybeConst<Box> auto& box, auto&& visit) {
  visit("left", box.left);
  visit("top", box.top);
  visit("right", box.right);
  visit("bottom", box.bottom);
}

void visit_fields(MaybeConst<Cell> auto& cell, auto&& visit) {
  visit("column", cell.column);
  visit("row", cell.row);
}

void visit_fields(MaybeConst<Velocity> auto& velocity, auto&& visit) {
  visit("x", velocity.x.raw);
  visit("y", velocity.y.raw);
  visit("up", velocity.up.raw);
}

void visit_fields(MaybeConst<Position> auto& position, auto&& visit) {
  visit("x", position.x.raw);
  visit("y", position.y.raw);
  visit("elevation", position.elevation.raw);
  visit("level", position.level);
}

}  // namespace sidestep::sim
