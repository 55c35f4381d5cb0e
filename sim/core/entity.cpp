#include "sim/core/entity.hpp"

#include "sim/core/aim.hpp"
#include "sim/core/boxes.hpp"
#include "sim/core/field_types.hpp"

namespace sidestep::sim {
namespace {

constexpr bool describes_each_spec_member_once() {
  const EntitySpec spec;
  std::vector<const void*> members;
  bool once = true;
  describe_spec([&]<auto kMember>(SpecField<kMember>) {
    once = once && std::ranges::count(members, &(spec.*kMember)) == 0;
    members.push_back(&(spec.*kMember));
  });
  return once && members.size() == member_count<EntitySpec>();
}
static_assert(describes_each_spec_member_once(), "each member needs one line in describe_spec");

bool has_numbers_in_range(const EntitySpec& spec) {
  bool in_range = true;
  describe_spec([&]<auto kMember>(SpecField<kMember> field) {
    if constexpr (std::is_scalar_v<std::remove_cvref_t<decltype(spec.*kMember)>>) {
      in_range = in_range && field.range.holds(spec.*kMember);
    }
  });
  return in_range;
}

}  // namespace

bool is_valid(const EntitySpec& spec) {
  constexpr int kLongestSide = 1 << 24;
  const auto is_negative = [](EdgeLips lips) { return lips.low < 0 || lips.high < 0; };
  const auto is_inside = [&](const Box& box) {
    return box.left < box.right && box.top < box.bottom && holds(box_at({}, spec.size), box);
  };
  return std::min(spec.size.width, spec.size.height) > 0 &&
         std::max(spec.size.width, spec.size.height) <= kLongestSide &&
         std::max(magnitude(spec.bound_offset.x), magnitude(spec.bound_offset.y)) <= kLongestSide &&
         has_numbers_in_range(spec) && spec.speed >= Fixed{} &&
         std::ranges::none_of(spec.lips.edges, is_negative) &&
         spec.boxes.size() <= kMaxBoxesPerEntity && std::ranges::all_of(spec.boxes, is_inside);
}

bool is_valid(const Motion& motion) {
  const auto is_speed = [](Fixed speed) { return magnitude(speed.whole()) <= kMaxExtent; };
  return is_speed(motion.velocity.x) && is_speed(motion.velocity.y) &&
         is_speed(motion.velocity.up) && is_valid(motion.path_owed) &&
         motion.rise_remainder.whole() == 0 && motion.remainder.x.whole() == 0 &&
         motion.remainder.y.whole() == 0 && motion.last_axis <= Axis::kVertical &&
         motion.facing <= Facing::kNorthWest;
}

bool is_valid(Waypoint point) {
  return std::max({magnitude(point.x), magnitude(point.y), magnitude(point.up)}) <= kMaxExtent;
}

}  // namespace sidestep::sim
