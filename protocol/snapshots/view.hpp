#pragma once

#include <map>
#include <span>
#include <utility>

#include "protocol/snapshots/entity_state.hpp"
#include "sim/game/sectors/sector_map.hpp"
#include "sim/kernel/thing.hpp"

namespace sidestep::protocol {

struct Snapshot;

/// A sector as one snapshot had it.
struct SectorReport {
  std::uint32_t tick = 0;
  sim::sectors::Planes planes;
  bool moves_ceiling = false;
  std::int64_t to = 0;
  std::int64_t speed = 0;  ///< 0 at rest.

  /// Where its travel has taken it by then.
  [[nodiscard]] sim::sectors::Planes planes_at(std::uint32_t later_tick) const;
};

/// What a client sees: the sum of the snapshots that it has applied. One for each connection.
class View {
 public:
  enum class Applied {
    kYes,
    kStale,      ///< A later snapshot was applied already. Nothing changed.
    kMalformed,  ///< It is not acknowledged, and the view may hold part of it.
  };

  /// A ClientPacket's `acked_tick` and `acked_before`.
  struct Acknowledgement {
    std::uint32_t tick = 0;
    std::uint32_t before = 0;
  };

  [[nodiscard]] Applied apply(const Snapshot& snapshot);

  /// The same, but it leaves out the entities and sectors. Never mix the two on one view.
  [[nodiscard]] Applied skim(const Snapshot& snapshot);

  /// Tells the server which snapshots were applied.
  [[nodiscard]] Acknowledgement acknowledgement() const { return {tick_, applied_before_}; }

  /// Of the newest snapshot applied; 0 before the first.
  [[nodiscard]] std::uint32_t tick() const { return tick_; }

  /// That of the player, or of a spectator's camera. Draw only the entities that are on it.
  [[nodiscard]] std::uint32_t level() const { return level_; }

  /// The corner of the player's box, or where the camera is.
  [[nodiscard]] sim::Point origin() const { return origin_; }

  /// The player's elevation, or the camera's.
  [[nodiscard]] int elevation() const { return elevation_; }

  /// The id of the entity that a spectator's camera follows, or 0.
  [[nodiscard]] std::uint32_t following() const { return following_; }

  /// A sector's floor and ceiling at the view's tick. Nothing while they are as its map has them.
  [[nodiscard]] std::optional<sim::sectors::Planes> planes(sim::Sector sector) const;
  /// The last that a snapshot said of it; null if none has.
  [[nodiscard]] const SectorReport* report(sim::Sector sector) const;
  /// False if the newest snapshot had no space for some sectors.
  [[nodiscard]] bool has_all_sectors() const { return has_all_sectors_; }

  /// An empty slot has id 0.
  [[nodiscard]] const std::vector<EntityState>& slots() const { return slots_; }

  /// The slots that the newest snapshot filled or moved.
  [[nodiscard]] std::span<const std::uint32_t> changed() const { return changed_; }
  /// Those of them that it filled with a whole entity, whose traits may therefore be new.
  [[nodiscard]] std::span<const std::uint32_t> filled() const {
    return changed().first(former_properties_.size());
  }
  /// For each of those: the properties that the entity had before, unless it is new to the view.
  [[nodiscard]] std::span<const std::optional<sim::Table>> former_properties() const {
    return former_properties_;
  }
  /// For those that travel apart from snapshots. There must be such a slot.
  void set_properties(std::size_t slot, sim::Table properties) {
    slots_[slot].traits.properties = std::move(properties);
  }

  /// Null if that entity is not in view. Valid until the next `apply`.
  [[nodiscard]] const EntityState* find(std::uint32_t id) const;

 private:
  bool apply_sectors(const Snapshot& snapshot);
  bool apply_entities(const Snapshot& snapshot);
  bool apply_places(const Snapshot& snapshot);
  bool apply_updates(const Snapshot& snapshot);
  void fill(std::uint32_t slot, EntityState entity);

  std::vector<EntityState> slots_;
  std::vector<std::uint32_t> changed_;
  std::vector<std::optional<sim::Table>> former_properties_;
  /// By level and index.
  std::map<std::pair<std::uint32_t, std::uint32_t>, SectorReport> sectors_;
  bool has_all_sectors_ = true;
  std::uint32_t tick_ = 0;
  std::uint32_t level_ = 0;
  sim::Point origin_;
  int elevation_ = 0;
  std::uint32_t following_ = 0;
  std::uint32_t applied_before_ = 0;
};

}  // namespace sidestep::protocol
