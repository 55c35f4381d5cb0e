#pragma once

#include <cstdint>
#include <optional>

#include "sim/tiles/path_finder.hpp"
#include "sim/tiles/stepper.hpp"

namespace sidestep::sim {

enum class Passage : std::uint8_t { kFree, kTarget, kEntity, kShut };

/// A level as one mover sees it when it looks for a path: one *place* for each cell. There the
/// mover stands in the middle of the fewest tiles that hold it, or on the grid if it is locked to
/// it. In side view, one that gravity pulls stands at the bottom of them.
class Terrain {
 public:
  /// `stepper` is the mover's, and is only asked.
  Terrain(const Kernel& kernel, Stepper& stepper, const PathGoal& goal);

  [[nodiscard]] Size tile() const { return tiles_.map().tile; }
  [[nodiscard]] Point start() const { return pixel_of(mover_.position); }
  /// How many tiles it stands on at each place.
  [[nodiscard]] int footprint() const;
  /// Whether its answers have cost as much as one search may.
  [[nodiscard]] bool is_spent() const { return limit_.is_spent(); }
  [[nodiscard]] bool has_diagonals() const { return !mover_.spec.tile_mover; }

  [[nodiscard]] Point origin_at(Cell place) const;
  /// The last place whose origin is neither east nor south of this one.
  [[nodiscard]] Cell place_before(Point origin) const;
  [[nodiscard]] Cell nearest_place(Point origin) const;

  [[nodiscard]] Ground ground_at(Cell place) const;
  /// What would stop the mover on its way from one place to the next.
  [[nodiscard]] Passage passage(Cell place, Heading heading);
  /// Whether nothing at all lies between it and there.
  [[nodiscard]] bool is_open_to(Point origin) const;
  /// Where its origin must go first, to get to one that is less than a tile away: straight there,
  /// or to a corner. Nothing if it cannot get there.
  [[nodiscard]] std::optional<Point> first_leg_to(Point origin);
  [[nodiscard]] bool starts_on_trigger() const {
    return ground_in(mover_.box()) == Ground::kTrigger;
  }

 private:
  [[nodiscard]] Box box_at_place(Cell place) const;
  [[nodiscard]] Ground ground_in(const Box& box) const;
  [[nodiscard]] Ground with_entities(Ground ground, const Box& box) const;
  [[nodiscard]] Ground ground_of(const Tile& tile) const;
  [[nodiscard]] bool is_in_a_pile() const;
  [[nodiscard]] bool is_in_the_way(const Entity& other) const;
  [[nodiscard]] bool can_travel(const Box& from, Axis axis, int distance);

  const Kernel& kernel_;
  Stepper& stepper_;
  const Entity& mover_;
  const LiveTiles& tiles_;
  EntityId target_;
  /// The teleporter that a fixed goal is on, if any. All its tiles are as good as the goal.
  const Teleport* goal_teleporter_ = nullptr;
  Point origin_;  ///< At the place of cell (0, 0), as is `block_`.
  Box block_;     ///< The tiles under the mover.
  Box near_start_;
  WorkLimit limit_;
  bool in_a_pile_;  ///< No entity then counts: they are too many to ask, and about to move.
};

}  // namespace sidestep::sim
