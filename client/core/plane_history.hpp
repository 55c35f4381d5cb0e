#pragma once

#include <algorithm>
#include <cmath>

#include "client/core/shown_entity.hpp"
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

/// As the map has them. The game must have that sector.
inline sim::sectors::Planes starting_planes(const sim::Game& game, sim::Sector sector) {
  const sim::sectors::MapSector& start = game.levels[sector.level].sectors->sectors[sector.index];
  return {sim::Fixed::from_pixels(start.floor), sim::Fixed::from_pixels(start.ceiling)};
}

/// The floors and ceilings that have moved, now and in the recent past.
class PlaneHistory {
 public:
  /// The game must have that sector.
  void add(const sim::Game& game, sim::Sector sector, const protocol::SectorReport& report) {
    std::vector<protocol::SectorReport>& reports = reports_[{sector.level, sector.index}];
    if (reports.empty()) reports.push_back({.planes = starting_planes(game, sector)});
    if (reports.size() == kKeptReports) reports.erase(reports.begin());
    reports.push_back(report);
  }

  /// `tick` may have a fraction.
  [[nodiscard]] HeightsBySector at(sim::LevelId level, double tick) const {
    const auto mixed = [&](sim::Fixed from, sim::Fixed to) {
      return in_pixels(from) + in_pixels(to - from) * (tick - std::floor(tick));
    };
    HeightsBySector heights;
    for (const auto& [sector, reports] : reports_) {
      if (sector.first != level) continue;
      const sim::sectors::Planes from = reckon(reports, static_cast<std::uint32_t>(tick));
      const sim::sectors::Planes to = reckon(reports, static_cast<std::uint32_t>(std::ceil(tick)));
      heights[sector.second] = {mixed(from.floor, to.floor), mixed(from.ceiling, to.ceiling)};
    }
    return heights;
  }

 private:
  static constexpr std::size_t kKeptReports = 64;

  static sim::sectors::Planes reckon(const std::vector<protocol::SectorReport>& reports,
                                     std::uint32_t tick) {
    const auto later = std::ranges::upper_bound(reports, tick, {}, &protocol::SectorReport::tick);
    return (later == reports.begin() ? later : std::prev(later))->planes_at(tick);
  }

  /// By level and index. Each list runs from the oldest.
  std::map<std::pair<sim::LevelId, std::uint32_t>, std::vector<protocol::SectorReport>> reports_;
};

}  // namespace sidestep::client
