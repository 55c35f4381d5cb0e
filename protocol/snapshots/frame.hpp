#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "protocol/snapshots/box_scan.hpp"
#include "protocol/snapshots/compact/motion_tracker.hpp"
#include "protocol/snapshots/entity_state.hpp"
#include "protocol/snapshots/visibilities.hpp"
#include "sim/kernel/state.hpp"

namespace sidestep::sim {
class World;
}

namespace sidestep::protocol {

class LineOfSight;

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

/// A room's entities at one tick, and when each last changed. This is all the history that
/// snapshots need. It is filled once a tick and then only read, by every snapshot builder.
class Frame {
 public:
  /// What every builder reads of every entity in sight, kept small for the cache.
  struct Entry {
    std::uint32_t id = 0;  ///< 0: nobody has this index.
    Place place;
    sim::Size size;
    std::uint32_t moved_tick = 0;
    std::uint32_t steered_tick = 0;  ///< When its tracker last gave it a new motion.
    std::uint32_t altered_tick = 0;  ///< When anything but its place last changed.
    std::uint32_t carrier = 0;       ///< The id of its outermost container; 0 on the map.
    std::uint32_t bin = 0;           ///< Its place in the grid's order, which is below `count`.
    sim::LevelId level = 0;
    std::uint16_t depth = 0;  ///< No more than fits. Only line of sight reads it.

    [[nodiscard]] sim::Box box() const { return sim::box_at(place.corner, size); }
  };

  /// What a builder reads only of an entity that has been altered.
  struct Alteration {
    Stance stance;
    Status status;
    std::uint32_t aim_tick = 0;
    std::uint32_t status_tick = 0;
    std::uint32_t traits_tick = 0;
  };

  /// `sight` must outlive it. It is null unless walls hide entities.
  explicit Frame(const LineOfSight* sight = nullptr) : sight_{sight} {}

  /// Starts the next frame. Ticks start at 1 and rise.
  void begin(std::uint32_t tick) { tick_ = tick; }
  /// `index` is small, and stays the same while the entity lives. The traits must fit
  /// `kMaxRecordBytes`.
  void put(std::uint32_t index, std::uint32_t id, const Place& place, const Traits& traits,
           std::uint32_t carrier = 0);
  /// The same, and quicker, for an entity of the last frame whose traits have not changed.
  void keep(std::uint32_t index, const Place& place, std::uint32_t carrier);
  /// For an entity that has been put or kept. They stay until they are set again.
  void set_stance_and_status(std::uint32_t index, Stance stance, Status status) {
    const Alteration& last = alterations_[index];
    if (last.stance != stance || last.status != status) alter(index, stance, status);
  }
  /// The same. They only help in foreseeing where it will go.
  void set_fractions(std::uint32_t index, const compact::MotionTracker::Fractions& fractions) {
    trackers_[index].set_fractions(fractions);
  }
  /// The same.
  void set_visibility(std::uint32_t index, Visibility visibility) {
    visibilities_.set(index, std::move(visibility), tick_);
  }
  /// Entities that were neither put nor kept since `begin` are gone.
  void end();

  [[nodiscard]] std::uint32_t tick() const { return tick_; }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// How many of the entries hold an entity.
  [[nodiscard]] std::size_t count() const { return binned_.size(); }
  [[nodiscard]] const Traits& traits(std::uint32_t index) const { return details_[index].traits; }
  [[nodiscard]] const Alteration& alteration(std::uint32_t index) const {
    return alterations_[index];
  }
  [[nodiscard]] const compact::MotionTracker& tracker(std::uint32_t index) const {
    return trackers_[index];
  }
  /// A record with all of the entity's traits but its name, and nothing else.
  [[nodiscard]] const std::string& shared_traits(std::uint32_t index) const {
    return details_[index].shared_traits;
  }
  [[nodiscard]] const Visibilities& visibilities() const { return visibilities_; }
  [[nodiscard]] const LineOfSight* sight() const { return sight_; }
  /// If not, each client is shown just what is in its picture.
  [[nodiscard]] bool hides_or_reveals() const {
    return sight_ != nullptr || visibilities_.has_any_special();
  }
  [[nodiscard]] SectorLog& sectors() { return sectors_; }
  [[nodiscard]] const SectorLog& sectors() const { return sectors_; }

  /// The most that sending the whole entity adds to a snapshot.
  [[nodiscard]] std::uint32_t record_bytes(std::uint32_t index) const {
    return details_[index].record_bytes;
  }

  /// Calls `visit(index)` for each entity that overlaps `area`, unless `marks` has `mark` at its
  /// `bin`. They must have `BoxList::kSlack` places to spare.
  void for_each_unmarked(const sim::Box& area, const std::uint16_t* marks, std::uint16_t mark,
                         auto visit) const {
    const sim::Box cells = cells_near(area);
    for (int row = cells.top; row < cells.bottom; ++row) {
      std::uint32_t at = cell_starts_[row * columns_ + cells.left];
      const std::uint32_t last = cell_starts_[row * columns_ + cells.right];
      while ((at = boxes_.find_unmarked(at, last, area, marks, mark)) < last) visit(binned_[at++]);
    }
  }

 private:
  struct Details {
    std::uint32_t put_tick = 0;
    std::uint32_t record_bytes = 0;
    Traits traits;
    std::string shared_traits;
  };

  void alter(std::uint32_t index, Stance stance, Status status);
  void track(std::uint32_t index);
  void fit_grid(std::size_t count);
  [[nodiscard]] sim::Box cells_near(const sim::Box& area) const;

  std::uint32_t tick_ = 0;
  std::vector<Entry> entries_;
  std::vector<Alteration> alterations_;
  std::vector<Details> details_;
  std::vector<compact::MotionTracker> trackers_;
  SectorLog sectors_;
  Visibilities visibilities_;
  const LineOfSight* sight_;

  // A grid over the entities' corners, sorted so that the cells of one row are one stretch.
  sim::Box corners_;
  sim::Size largest_;
  int cell_shift_ = 0;
  int columns_ = 0;
  int rows_ = 0;
  std::vector<std::uint32_t> cell_starts_;
  std::vector<std::uint32_t> binned_;  ///< Their indexes.
  BoxList boxes_;                      ///< In the same order.
};

}  // namespace sidestep::protocol
