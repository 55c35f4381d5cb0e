#include "client/core/plane_history.hpp"

#include <algorithm>
#include <cmath>

namespace sidestep::client {
namespace {

constexpr std::size_t kKeptReports = 64;

sim::sectors::Planes reckon(const std::vector<protocol::SectorReport>& reports,
                            std::uint32_t tick) {
  const auto later = std::ranges::upper_bound(reports, tick, {}, &protocol::SectorReport::tick);
  return (later == reports.begin() ? later : std::prev(later))->planes_at(tick);
}

}  // namespace

sim::sectors::Planes starting_planes(const sim::Game& game, sim::Sector sector) {
  const sim::sectors::MapSector& start = game.levels[sector.level].sectors->sectors[sector.index];
  return {sim::Fixed::from_pixels(start.floor), sim::Fixed::from_pixels(start.ceiling)};
}

void PlaneHistory::add(const sim::Game& game, sim::Sector sector,
                       const protocol::SectorReport& report) {
  std::vector<protocol::SectorReport>& reports = reports_[{sector.level, sector.index}];
  if (reports.empty()) reports.push_back({.planes = starting_planes(game, sector)});
  if (reports.size() == kKeptReports) reports.erase(reports.begin());
  reports.push_back(report);
}

HeightsBySector PlaneHistory::at(sim::LevelId level, double tick) const {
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

}  // namespace sidestep::client
