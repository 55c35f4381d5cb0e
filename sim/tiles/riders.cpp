#include "sim/tiles/platforms.hpp"

namespace sidestep::sim {
namespace {

bool stands_on(const Kernel& kernel, const Entity& rider, const Entity& support) {
  if (rider.id == support.id || !is_stopped_by(kernel, rider, support)) return false;
  if (kernel.game->kind == WorldKind::kIsometric) {
    return rider.spec.depth > 0 && support.spec.depth > 0 &&
           rider.position.elevation == top_of(support) && share_ground(rider, support);
  }
  bool found = false;
  for_each_box(rider, [&](const Box& own) {
    for_each_box(support, [&](const Box& box) {
      found |= own.bottom == box.top && own.left < box.right && box.left < own.right;
    });
  });
  return found && share_height(rider, support);
}

bool rides_an_older_one(const Kernel& kernel, const Entity& rider, const Entity& carrier) {
  bool found = false;
  kernel.for_each_touching(rider, [&](const Entity& other) {
    found |=
        other.born < carrier.born && is_platform(kernel, other) && stands_on(kernel, rider, other);
  });
  return found;
}

}  // namespace

bool list_riders(const Kernel& kernel, const Entity& carrier, bool shared, const WorkLimit& limit,
                 std::vector<EntityId>& riders) {
  riders.clear();
  if (carrier.container || !has_an_up(kernel)) return true;
  const auto add_those_on = [&](const Entity& support) {
    kernel.for_each_touching(support, [&](const Entity& other) {
      if (limit.is_spent() || other.id == carrier.id || !stands_on(kernel, other, support)) return;
      if (!is_loose(kernel, other) || std::ranges::count(riders, other.id) > 0) return;
      if (shared || !rides_an_older_one(kernel, other, carrier)) riders.push_back(other.id);
    });
  };
  add_those_on(carrier);
  for (std::size_t next = 0; next < riders.size() && !limit.is_spent();) {
    kernel.work += next / 8;  // For searching the list.
    add_those_on(kernel.at(riders[next++]));
  }
  kernel.sort_oldest_first(riders);
  return !limit.was_cut_short();
}

std::vector<EntityId> TileGeometry::riders_of(const Entity& carrier) const {
  std::vector<EntityId> riders;
  const WorkLimit limit{kernel_.work, 16 * kMaxWorkPerCall};
  if (!list_riders(kernel_, carrier, true, limit, riders)) riders.clear();
  return riders;
}

}  // namespace sidestep::sim
