#include "sim/predict/sector_tracker.hpp"

#include "sim/world/world_state.hpp"

namespace sidestep::sim {
namespace {

/// Bounds the work of a snapshot. After a longer silence the connection is gone.
constexpr int kMostTicksCarried = 1 << 14;

}  // namespace

const SectorMap* SectorTracker::map_of(LevelId level) const {
  return level < game_->levels.size() ? game_->levels[level].sectors.get() : nullptr;
}

bool SectorTracker::set_plane(std::uint32_t tick, const SectorState& state) {
  const SectorMap* map = map_of(state.sector.level);
  if (!map || state.sector.index >= map->sectors.size()) return false;
  planes_.insert_or_assign({state.sector.level, state.sector.index}, Report{tick, state});
  return true;
}

bool SectorTracker::spend_line(std::uint32_t tick, Line line) {
  const SectorMap* map = map_of(line.level);
  if (!map || line.index >= map->lines.size()) return false;
  spent_at_.try_emplace({line.level, line.index}, tick);
  return true;
}

void SectorTracker::fill_in(std::uint32_t tick, WorldState& state) {
  for (auto& [key, report] : planes_) {
    for (int left = kMostTicksCarried; report.state.move && report.tick < tick && left > 0;
         --left) {
      report = {report.tick + 1, after_a_tick(report.state)};
    }
    state.sectors.push_back(report.state);
  }
  for (const auto& [key, spent] : spent_at_) {
    if (spent <= tick) state.spent_lines.push_back({key.second, key.first});
  }
}

}  // namespace sidestep::sim
