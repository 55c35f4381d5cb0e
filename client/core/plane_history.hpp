#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "protocol/snapshots/view.hpp"
#include "sim/game/game.hpp"

namespace sidestep::client {

/// A sector's floor and ceiling, in pixels with fractions.
struct Heights {
  double floor = 0;
  double ceiling = 0;
};

/// Of some of one level's sectors, by index.
using HeightsBySector = std::map<std::uint32_t, Heights>;

[[nodiscard]] inline double in_pixels(sim::Fixed length) {
  return static_cast<double>(length.raw) / sim::Fixed::kOne;
}

/// As the map has them. The game must have that sector.
[[nodiscard]] sim::sectors::Planes starting_planes(const sim::Game& game, sim::Sector sector);

/// The floors and ceilings that have moved, now and in the recent past.
class PlaneHistory {
 public:
  /// The game must have that sector.
  void add(const sim::Game& game, sim::Sector sector, const protocol::SectorReport& report);

  /// `tick` may have a fraction.
  [[nodiscard]] HeightsBySector at(sim::LevelId level, double tick) const;

 private:
  /// By level and index. Each list runs from the oldest.
  std::map<std::pair<sim::LevelId, std::uint32_t>, std::vector<protocol::SectorReport>> reports_;
};

}  // namespace sidestep::client
