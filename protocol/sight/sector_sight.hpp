#pragma once

#include "protocol/sight/sightline.hpp"
#include "sim/game/sectors/layout.hpp"

namespace sidestep::protocol {

/// What stops sight on one level of sectors, as it is now.
struct SectorWalls {
  std::shared_ptr<const sim::sectors::Layout> layout;
  std::vector<sim::sectors::Planes> planes;  ///< By sector.
};

/// It takes time by the lines between the two.
[[nodiscard]] bool is_in_sight(const SectorWalls& walls, const Sightline& line);

}  // namespace sidestep::protocol
