#pragma once

#include "sim/core/entity.hpp"
#include "sim/core/fields.hpp"

namespace sidestep::sim {

void visit_fields(MaybeConst<Entity> auto& entity, auto&& visit) {
  visit("id", entity.id);
  visit("born", entity.born);
  visit("position", entity.position);
  visit("motion", entity.motion);
  visit("jumps", entity.jumps);
  visit("container", entity.container);
  visit("spec", entity.spec);
}

void visit_fields(MaybeConst<Motion> auto& motion, auto&& visit) {
  visit("remainder_x", motion.remainder.x.raw);
  visit("remainder_y", motion.remainder.y.raw);
  visit("last_axis", motion.last_axis);
  visit("facing", motion.facing);
  visit("glide_ticks", motion.glide_ticks);
  visit("rest_ticks", motion.rest_ticks);
  visit("belt_ticks", motion.belt_ticks);
  visit("rise_remainder", motion.rise_remainder.raw);
  visit("velocity", motion.velocity);
  visit("path_start", motion.path_start);
  visit("path_owed", motion.path_owed);
}

void visit_fields(MaybeConst<Waypoint> auto& point, auto&& visit) {
  visit("x", point.x);
  visit("y", point.y);
  visit("up", point.up);
}

void visit_fields(MaybeConst<EntitySpec> auto& spec, auto&& visit) {
  visit("width", spec.size.width);
  visit("height", spec.size.height);
  visit("kind", spec.kind);
  visit("solid", spec.solid);
  visit("edge_slide", spec.edge_slide);
  visit("bias", spec.bias);
  visit("slope_limit", spec.slope_limit);
  visit("lips", spec.lips.edges);
  visit("step_size", spec.step_size.raw);
  visit("speed", spec.speed.raw);
  visit("bound_offset", spec.bound_offset);
  visit("layers", spec.layers);
  visit("mask", spec.mask);
  visit("tile_mover", spec.tile_mover);
  visit("no_way_round", spec.no_way_round);
  visit("anchored", spec.anchored);
  visit("boxes", spec.boxes);
  visit("depth", spec.depth);
  visit("step_height", spec.step_height);
  visit("one_way", spec.one_way);
  visit("falls", spec.falls);
}

void visit_fields(MaybeConst<EdgeLips> auto& lips, auto&& visit) {
  visit("low", lips.low);
  visit("high", lips.high);
}

}  // namespace sidestep::sim
