#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "sim/game/game.hpp"
#include "sim/kernel/state.hpp"

namespace sidestep::sim {

/// What a client has been told of floors, ceilings and lines. A server sends a sector only when it
/// departs from `after_a_tick`, so this carries each forward.
class SectorTracker {
 public:
  /// `game` must outlive this.
  explicit SectorTracker(const Game& game) : game_{&game} {}

  /// Each says what was true after that tick. False if the game has no such sector or line.
  bool set_plane(std::uint32_t tick, const SectorState& state);
  bool spend_line(std::uint32_t tick, Line line);

  /// Adds what is true after this tick. Ticks must not go backward.
  void fill_in(std::uint32_t tick, WorldState& state);

 private:
  using Key = std::pair<LevelId, std::uint32_t>;  ///< In the order that a world saves.
  struct Report {
    std::uint32_t tick = 0;
    SectorState state;
  };

  [[nodiscard]] const SectorMap* map_of(LevelId level) const;

  const Game* game_;
  std::map<Key, Report> planes_;
  std::map<Key, std::uint32_t> spent_at_;
};

}  // namespace sidestep::sim
