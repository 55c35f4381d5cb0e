#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "sim/kernel/state.hpp"

namespace sidestep::sim {
class World;
}

namespace sidestep::protocol {

/// Every sector of a room that has ever differed from its map, and when clients last needed to be
/// told of it. A plane that travels steadily needs no telling.
class SectorLog {
 public:
  struct Entry {
    sim::SectorState state;
    std::uint32_t changed_tick = 0;
    std::string message;  ///< A SectorChange, as of the log's tick.
  };

  /// Always pass the same world, each time at a later tick.
  void update(const sim::World& world, std::uint32_t tick);

  /// An entry keeps its place.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::uint32_t tick_ = 0;
  std::vector<Entry> entries_;
  std::set<std::pair<sim::LevelId, std::uint32_t>> logged_;
};

/// Which of a log's entries one client is not yet known to have.
class PendingSectors {
 public:
  /// What `SnapshotBuilder` knows of its snapshots. A set has bit (tick % 64) for each tick that is
  /// in it.
  struct Ticks {
    std::uint32_t previous = 0;  ///< That of the last snapshot.
    std::uint64_t present = 0;   ///< The set of this one alone.
    std::uint64_t acked = 0;     ///< The set of those acknowledged since the last.
    std::uint64_t expired = 0;   ///< The bits that now stand for later ticks.
  };

  /// Appends a Snapshot's last two fields, with as many sectors as fit in `budget_bytes`. Gives the
  /// most that those take.
  std::size_t write(const SectorLog& log, const Ticks& ticks, std::size_t budget_bytes,
                    std::string& out);

 private:
  struct Pending {
    bool owed = false;
    std::uint64_t carried = 0;  ///< The set of the snapshots that have carried it.
  };

  std::vector<Pending> pending_;
  std::size_t first_ = 0;  ///< Where the last snapshot ran out of space, so that none starves.
};

}  // namespace sidestep::protocol
