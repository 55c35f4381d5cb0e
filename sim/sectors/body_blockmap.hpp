#pragma once

#include <vector>

#include "sim/sectors/bodies.hpp"
#include "sim/world/entity_grid.hpp"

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

}  // namespace sidestep::sim::sectors
