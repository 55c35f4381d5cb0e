#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "sim/sectors/room/live_sectors.hpp"
#include "sim/world/geometry.hpp"

namespace sidestep::sim {

struct Engine;

/// A thing that an entity overlaps or is in, and that listens or may refuse it.
struct Met {
  Thing thing;
  bool heard = false;
};

/// The lists that one `Probe` works in. They are kept, so that a warm move allocates nothing.
struct ProbeScratch {
  sectors::Attempt attempt;
  sectors::Slide slide;
  std::vector<Met> before;
  std::vector<Met> after;
};

/// A world of lines and sectors.
class SectorGeometry final : public Geometry {
 public:
  SectorGeometry(Engine& engine, const Game& game);

  [[nodiscard]] LiveSectors& live() { return live_; }
  [[nodiscard]] const LiveSectors& live() const { return live_; }

  // Places

  [[nodiscard]] bool can_hold(const EntitySpec& spec, const Position& position,
                              EntityId container) const override;
  /// It is lifted onto the floor, if it is below that.
  [[nodiscard]] std::optional<Position> spawn_place(const EntitySpec& spec,
                                                    const Position& position) const override;
  [[nodiscard]] std::optional<Position> free_place(const EntitySpec& spec, LevelId level) override;
  [[nodiscard]] Fixed floor_under(const EntitySpec& spec, const Position& position) const override;
  void record_overlaps(const Entity& entity, Ledger::Overlap change) override;
  /// Moves an entity within its level, asking nobody, and tells the ledger. The caller settles it.
  void shift(Entity& entity, const Position& to);

  // Moves

  [[nodiscard]] bool can_jump(const Entity& entity, const Position& to) const override;
  MoveResult slide(MoveRecord& move, Offset by, std::optional<Axis> lip_axis) override;
  MoveResult jump(MoveRecord& move, const Position& to) override;
  [[nodiscard]] bool could_travel(const Entity& entity, Heading heading, int distance) override;
  int find_route(const Entity& entity, const PathGoal& goal, Route& route) override;

  [[nodiscard]] Contacts sense(const Entity& entity, int wall_reach) const override;
  Travelled travel(EntityId id, const Stride& stride) override;
  void move_solids() override;

  void save(WorldState& state) const override;
  [[nodiscard]] bool restore(const WorldState& state) override;

 private:
  friend class Probe;

  void run_fall(EntityId id);

  Engine& engine_;
  LiveSectors live_;
  Fixed friction_;  ///< What a tick on the floor leaves of a loose body's speed.
  std::vector<Met> met_;
  std::vector<Met> met_before_;
  std::vector<Sector> moving_;
  /// A stack, since the hooks of one probe may start others.
  mutable std::vector<std::unique_ptr<ProbeScratch>> scratch_;
  mutable std::size_t scratch_used_ = 0;
  /// For each move under way, by depth: what it has bumped.
  std::vector<std::vector<Thing>> bumped_;
};

}  // namespace sidestep::sim
