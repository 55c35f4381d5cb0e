#pragma once

#include <vector>

#include "sim/kernel/entity_grid.hpp"
#include "sim/sectors/moves.hpp"

namespace sidestep::sim::sectors {

/// Bodies by place. Its memory follows their number and their highest slot.
class BodyBlockmap final : public Bodies {
 public:
  /// `extent` only guides the layout; bodies may be anywhere.
  explicit BodyBlockmap(const Extent& extent);

  /// Adds the body, in place of any whose id has the same slot. Its id must not be empty.
  void put(const Body& body);
  /// Does nothing if there is no such body.
  void erase(EntityId id);

  void gather(const Extent& area, std::vector<Body>& found) const override;

 private:
  EntityGrid grid_;
  std::vector<Body> bodies_;  ///< By slot.
};

/// The grid does not mind which way y runs.
inline Box box_holding(const Extent& extent) {
  return {static_cast<int>(extent.low.x.floor()), static_cast<int>(extent.low.y.floor()),
          static_cast<int>(extent.high.x.floor()) + 1, static_cast<int>(extent.high.y.floor()) + 1};
}

inline BodyBlockmap::BodyBlockmap(const Extent& extent) : grid_{box_holding(extent)} {}

inline void BodyBlockmap::put(const Body& body) {
  const std::uint32_t slot = body.id.slot;
  if (slot >= bodies_.size()) bodies_.resize(slot + 1);
  erase(bodies_[slot].id);
  bodies_[slot] = body;
  grid_.insert(slot, box_holding(extent_around(body.at, body.radius)));
}

inline void BodyBlockmap::erase(EntityId id) {
  if (!id || id.slot >= bodies_.size() || bodies_[id.slot].id != id) return;
  grid_.erase(id.slot);
  bodies_[id.slot] = {};
}

inline void BodyBlockmap::gather(const Extent& area, std::vector<Body>& found) const {
  grid_.for_each_in(box_holding(area),
                    [&](std::uint32_t slot, const Box&) { found.push_back(bodies_[slot]); });
}

}  // namespace sidestep::sim::sectors
