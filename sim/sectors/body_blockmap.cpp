#include "sim/sectors/body_blockmap.hpp"

#include <cstdint>

namespace sidestep::sim::sectors {
namespace {

/// The grid does not mind which way y runs.
Box box_holding(const Extent& extent) {
  return {static_cast<int>(extent.low.x.floor()), static_cast<int>(extent.low.y.floor()),
          static_cast<int>(extent.high.x.floor()) + 1, static_cast<int>(extent.high.y.floor()) + 1};
}

}  // namespace

BodyBlockmap::BodyBlockmap(const Extent& extent) : grid_{box_holding(extent)} {}

void BodyBlockmap::put(const Body& body) {
  const std::uint32_t slot = body.id.slot;
  if (slot >= bodies_.size()) bodies_.resize(slot + 1);
  erase(bodies_[slot].id);
  bodies_[slot] = body;
  grid_.insert(slot, box_holding(extent_around(body.at, body.radius)));
}

void BodyBlockmap::erase(EntityId id) {
  if (!id || id.slot >= bodies_.size() || bodies_[id.slot].id != id) return;
  grid_.erase(id.slot);
  bodies_[id.slot] = {};
}

void BodyBlockmap::gather(const Extent& area, std::vector<Body>& found) const {
  grid_.for_each_in(box_holding(area),
                    [&](std::uint32_t slot, const Box&) { found.push_back(bodies_[slot]); });
}

}  // namespace sidestep::sim::sectors
