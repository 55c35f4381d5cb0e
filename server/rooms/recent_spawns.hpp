#pragma once

#include <map>

#include "server/simulation/frame_builder.hpp"
#include "sim/characters/tick.hpp"

namespace sidestep::server {

/// What each player has lately spawned, for their snapshots to repeat. That is how a client learns
/// the ids of the entities that it has predicted.
class RecentSpawns {
 public:
  explicit RecentSpawns(std::uint32_t kept_ticks) : kept_ticks_{kept_ticks} {}

  /// For after each tick.
  void add(std::uint32_t tick, std::span<const sim::PlayerSpawn> spawns) {
    for (const sim::PlayerSpawn& spawn : spawns) players_[spawn.player].add(spawn, tick);
    std::erase_if(players_,
                  [&](const auto& entry) { return tick - entry.second.tick > kept_ticks_; });
  }

  /// Oldest first.
  [[nodiscard]] std::span<const sim::SpawnRun> of(sim::EntityId player) const {
    const auto found = players_.find(player);
    return found != players_.end() ? found->second.runs : std::span<const sim::SpawnRun>{};
  }

 private:
  struct Spawned {
    static constexpr std::size_t kMostRuns = 12;

    std::vector<sim::SpawnRun> runs;
    std::uint32_t tick = 0;  ///< Of the latest.

    void add(const sim::PlayerSpawn& spawn, std::uint32_t now) {
      tick = now;
      const std::uint32_t id = wire_id(spawn.born);
      if (!runs.empty() && runs.back().kind == spawn.kind && runs.back().more < UINT8_MAX &&
          runs.back().first_id + runs.back().more + 1 == id) {
        ++runs.back().more;
        return;
      }
      if (runs.size() == kMostRuns) runs.erase(runs.begin());
      runs.push_back({.first_id = id, .kind = spawn.kind});
    }
  };

  std::uint32_t kept_ticks_;
  std::map<sim::EntityId, Spawned> players_;
};

}  // namespace sidestep::server
