#pragma once

#include "sim/core/entity.hpp"
#include "sim/core/fields.hpp"

namespace sidestep::sim {

// The bindings are so that a member that is left out does not compile.

void visit_fields(MaybeConst<Entity> auto& entity, auto&& visit) {
  auto& [id, born, position, motion, jumps, container, spec] = entity;
  visit("id", id);
  visit("born", born);
  visit("position", position);
  visit("motion", motion);
  visit("jumps", jumps);
  visit("container", container);
  visit("spec", spec);
}

void visit_fields(MaybeConst<Motion> auto& motion, auto&& visit) {
  auto& [remainder, last_axis, facing, glide_ticks, rest_ticks, belt_ticks, rise_remainder,
         velocity, path_start, path_owed] = motion;
  visit("remainder_x", remainder.x.raw);
  visit("remainder_y", remainder.y.raw);
  visit("last_axis", last_axis);
  visit("facing", facing);
  visit("glide_ticks", glide_ticks);
  visit("rest_ticks", rest_ticks);
  visit("belt_ticks", belt_ticks);
  visit("rise_remainder", rise_remainder.raw);
  visit("velocity", velocity);
  visit("path_start", path_start);
  visit("path_owed", path_owed);
}

void visit_fields(MaybeConst<Waypoint> auto& point, auto&& visit) {
  visit("x", point.x);
  visit("y", point.y);
  visit("up", point.up);
}

void visit_fields(MaybeConst<EntitySpec> auto& spec, auto&& visit) {
  describe_spec([&]<auto kMember>(SpecField<kMember> field) {
    auto& member = spec.*kMember;
    using Member = std::remove_cvref_t<decltype(member)>;
    if constexpr (std::is_same_v<Member, Size>) {
      visit_fields(member, visit);
    } else if constexpr (std::is_same_v<Member, Fixed>) {
      visit(field.name, member.raw);
    } else if constexpr (std::is_same_v<Member, Lips>) {
      visit(field.name, member.edges);
    } else {
      visit(field.name, member);
    }
  });
}

void visit_fields(MaybeConst<EdgeLips> auto& lips, auto&& visit) {
  visit("low", lips.low);
  visit("high", lips.high);
}

}  // namespace sidestep::sim
