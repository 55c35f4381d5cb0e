#include "sim/predict/plane_smoother.hpp"

namespace sidestep::sim {

template <class Retarget>
void PlaneSmoother::update(const World& world, LevelId level, Retarget retarget) {
  const bool arrives = level_ != level;
  if (arrives) smoothers_.clear();
  level_ = level;
  for (const SectorState& state : world.sector_overlay()) {
    if (state.sector.level != level) continue;
    const sectors::MapSector& loaded =
        world.game().levels[level].sectors->sectors[state.sector.index];
    smoothers_.try_emplace(state.sector.index, arrives ? Offset{state.floor, state.ceiling}
                                                       : pixels(loaded.floor, loaded.ceiling));
  }
  for (auto& [index, smoother] : smoothers_) {
    const SectorState state = *world.sector({index, level});
    retarget(smoother, Offset{state.floor, state.ceiling});
  }
}

void PlaneSmoother::step(const World& world, LevelId level, Microseconds now,
                         Microseconds duration) {
  update(world, level,
         [&](Smoother& smoother, Offset to) { smoother.glide_to(to, now, duration); });
}

void PlaneSmoother::correct(const World& world, LevelId level, Microseconds now) {
  update(world, level, [&](Smoother& smoother, Offset to) { smoother.correct_to(to, now); });
}

void PlaneSmoother::forget() { *this = {}; }

std::vector<std::uint32_t> PlaneSmoother::sectors() const {
  std::vector<std::uint32_t> indexes;
  indexes.reserve(smoothers_.size());
  for (const auto& entry : smoothers_) indexes.push_back(entry.first);
  return indexes;
}

std::optional<ShownHeights> PlaneSmoother::at(const World& world, std::uint32_t sector,
                                              Microseconds now) const {
  const std::optional<SectorState> state = level_ ? world.sector({sector, *level_}) : std::nullopt;
  if (!state) return std::nullopt;
  const auto found = smoothers_.find(sector);
  if (found == smoothers_.end()) return ShownHeights{state->floor, state->ceiling};
  const Offset heights = found->second.at(now);
  return ShownHeights{heights.x, heights.y};
}

}  // namespace sidestep::sim
