#pragma once

#include <optional>

#include "sim/paths/path_finder.hpp"
#include "sim/world/ground.hpp"
#include "sim/world/ledger.hpp"
#include "sim/world/move.hpp"

namespace sidestep::sim {

struct WorldState;

/// The seam between a world and its kind of map. The world starts and ends moves and gives notices;
/// this decides where a mover gets to, and tells the ledger what it came to overlap.
class Geometry {
 public:
  Geometry() = default;
  Geometry(const Geometry&) = delete;
  Geometry& operator=(const Geometry&) = delete;
  virtual ~Geometry() = default;

  // Places

  /// Whether an entity can exist like that. What else is there plays no part.
  [[nodiscard]] virtual bool can_hold(const EntitySpec& spec, const Position& position,
                                      EntityId container) const = 0;
  /// Where an entity that is asked for at `position` starts, if it can exist at all.
  [[nodiscard]] virtual std::optional<Position> spawn_place(const EntitySpec& spec,
                                                            const Position& position) const = 0;
  /// See `World::find_free_place`.
  [[nodiscard]] virtual std::optional<Position> free_place(const EntitySpec& spec,
                                                           LevelId level) = 0;
  /// Tells the ledger of all that an entity overlaps, as it arrives in the world or leaves it.
  virtual void record_overlaps(const Entity& entity, Ledger::Overlap change) = 0;

  // Moves

  /// Whether such a move may start at all.
  [[nodiscard]] virtual bool can_jump(const Entity& entity, const Position& to) const = 0;
  /// These carry out the innermost move, and fill in its `to`. The caller sees to cancellation.
  virtual MoveResult slide(MoveRecord& move, Offset by, std::optional<Axis> lip_axis) = 0;
  virtual MoveResult jump(MoveRecord& move, const Position& to) = 0;

  /// Asks, without moving, whether the entity could go that far in a straight line.
  [[nodiscard]] virtual bool could_travel(const Entity& entity, Heading heading, int distance) = 0;
  /// Replaces `route`, and says how many places that took a look at.
  virtual int find_route(const Entity& entity, const PathGoal& goal, Route& route) = 0;

  // The ground, as `World` describes it

  [[nodiscard]] virtual Contacts sense(const Entity& entity, int wall_reach) const = 0;
  virtual Travelled travel(EntityId id, const Stride& stride) = 0;
  virtual void move_solids() = 0;
  [[nodiscard]] virtual Fixed floor_under(const EntitySpec& spec, const Position& at) const = 0;

  // What has become of the map

  virtual void save(WorldState& state) const = 0;
  /// False, with nothing changed, if the state does not suit the map.
  [[nodiscard]] virtual bool restore(const WorldState& state) = 0;
};

}  // namespace sidestep::sim
