#pragma once

#include <vector>

#include "sim/core/id.hpp"
#include "sim/game/sectors/lines.hpp"

namespace sidestep::sim::sectors {

/// An upright box on a square.
struct Body {
  Vec at;   ///< Its centre.
  Fixed z;  ///< Its feet.
  Fixed radius = Fixed::from_pixels(16);
  Fixed height = Fixed::from_pixels(56);
  EntityId id;  ///< A mover never meets the body that has its own id.
};

/// Where moves look for bodies: an index that the caller keeps anyway.
class Bodies {
 public:
  virtual ~Bodies() = default;

  /// Appends, once each and in any order, every body that overlaps the area. Others may come too.
  virtual void gather(const Extent& area, std::vector<Body>& found) const = 0;
};

}  // namespace sidestep::sim::sectors
