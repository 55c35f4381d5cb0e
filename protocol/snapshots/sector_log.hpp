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

}  // namespace sidestep::protocol
