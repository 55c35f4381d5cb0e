#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "sim/predict/smoother.hpp"
#include "sim/world/world.hpp"

namespace sidestep::sim {

/// Smooths the floors and ceilings of one level just as bodies are, so that a rider stays on its
/// lift.
class PlaneSmoother {
 public:
  /// After a tick of prediction, which is shown over `duration`.
  void step(const World& world, LevelId level, Microseconds now, Microseconds duration);
  /// After a snapshot.
  void correct(const World& world, LevelId level, Microseconds now);
  void forget();

  /// Nothing if the level has no such sector, or before either of those.
  [[nodiscard]] std::optional<ShownHeights> at(const World& world, std::uint32_t sector,
                                               Microseconds now) const;
  /// Those that have left their map's heights, in rising order.
  [[nodiscard]] std::vector<std::uint32_t> sectors() const;

 private:
  template <class Retarget>
  void update(const World& world, LevelId level, Retarget retarget);

  std::optional<LevelId> level_;
  /// Of each sector that has ever left its map's heights. x is its floor, and y its ceiling.
  std::map<std::uint32_t, Smoother> smoothers_;
};

}  // namespace sidestep::sim
