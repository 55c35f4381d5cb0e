#pragma once

#include <array>
#include <optional>

#include "sim/kernel/by_slot.hpp"
#include "sim/kernel/kernel.hpp"
#include "sim/sectors/room/live_sectors.hpp"

namespace sidestep::sim {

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
  SectorGeometry(Kernel& kernel, const Game& game);

  [[nodiscard]] LiveSectors& live() { return live_; }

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
  /// Whole pixels leave out a fraction of the gap, and one of the way that is left.
  [[nodiscard]] std::int64_t push_distance(const Entity&, Heading, std::int64_t pixels) override {
    return pixels + 2;
  }

  [[nodiscard]] Contacts sense(const Entity& entity, int wall_reach) const override;
  Travelled travel(EntityId id, const Stride& stride) override;
  void move_solids() override;
  /// Whether the box is outside the map, or over a line with one side or no gap.
  [[nodiscard]] bool hits_wall(const Box& box, LevelId level, LayerSet mask) const override;
  [[nodiscard]] std::optional<RayHit> cast_ray(const Ray& ray) const override;

  // Lines and sectors

  void add_lines_and_sectors(const Box& box, LevelId level,
                             std::vector<Thing>& things) const override;
  bool use(EntityId id, Point way) override;
  void shoot(const Viewpoint& view, Point way) override;
  [[nodiscard]] std::optional<SectorState> sector(Sector which) const override {
    return live_.has(which) ? std::optional{live_.state_of(which)} : std::nullopt;
  }
  [[nodiscard]] std::optional<Sector> sector_at(const Position& point) const override;
  [[nodiscard]] std::optional<Sector> sector_of(const Entity& entity) const override;
  [[nodiscard]] int special_of(Line line) const override {
    return live_.has(line) ? live_.special_of(line) : 0;
  }
  bool move_plane(Sector which, Plane plane, Fixed to, Fixed speed) override;
  bool trigger_line(Line line, EntityId by) override;
  bool trigger_special(int special, int tag, LevelId level, EntityId by) override;
  [[nodiscard]] std::span<const SectorState> sector_overlay() const override {
    return live_.overlay();
  }
  [[nodiscard]] std::vector<SectorState> take_changed_sectors() override {
    return live_.take_changes();
  }
  [[nodiscard]] std::span<const Line> spent_lines() const override { return live_.spent_lines(); }

  void save(WorldState& state) const override { live_.save(state); }
  [[nodiscard]] bool restore(const WorldState& state) override { return live_.restore(state); }

 private:
  friend class Probe;

  /// Moves the sector's floor or ceiling, and the bodies on it, unless one is in the way.
  void move_plane_one_tick(Sector sector);
  void run_fall(EntityId id);

  Kernel& kernel_;
  LiveSectors live_;
  Fixed friction_;  ///< What a tick on the floor leaves of a loose body's speed.
  std::vector<Met> met_;
  std::vector<Met> met_before_;
  std::vector<Sector> moving_;
  std::vector<EntityId> fallers_;
  /// A stack, since the hooks of one probe may start others.
  BySlot<ProbeScratch> scratch_;
  std::uint32_t scratch_used_ = 0;
  /// For each move under way, by depth: what it has bumped.
  std::array<std::vector<Thing>, kMaxMoveDepth + 1> bumped_;
};

/// Only for this folder, whose code runs only in a world of sectors.
inline SectorGeometry& sector_geometry(const Kernel& kernel) {
  return static_cast<SectorGeometry&>(*kernel.geometry);
}
inline LiveSectors& live_sectors(const Kernel& kernel) { return sector_geometry(kernel).live(); }

}  // namespace sidestep::sim
