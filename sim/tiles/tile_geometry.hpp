#pragma once

#include <array>
#include <memory>

#include "sim/game/body_limits.hpp"
#include "sim/kernel/ranked.hpp"
#include "sim/kernel/solidity.hpp"
#include "sim/tiles/live_tiles.hpp"
#include "sim/tiles/plain_walls.hpp"
#include "sim/tiles/scratch.hpp"
#include "sim/tiles/timetable.hpp"

namespace sidestep::sim {

/// A world of tiles: top-down, side-view or isometric.
class TileGeometry final : public Geometry {
 public:
  TileGeometry(Kernel& kernel, const Game& game);

  [[nodiscard]] const LiveTiles& of_level(LevelId level) const { return levels_[level]; }

  [[nodiscard]] bool is_side_view() const { return side_view_; }
  /// Whether the world is isometric.
  [[nodiscard]] bool has_heights() const { return heights_; }

  // Places

  /// The highest floor under such an entity, were it there. 0 if there are no heights.
  [[nodiscard]] Fixed floor_under(const EntitySpec& spec, const Position& at) const override;
  /// On heights, `at` in whole pixels, and raised out of the ground if need be.
  [[nodiscard]] Position above_floor(const EntitySpec& spec, Position at) const;
  [[nodiscard]] bool can_hold(const EntitySpec& spec, const Position& position,
                              EntityId container = {}) const override {
    return limits_.can_hold(spec, position, container);
  }
  [[nodiscard]] std::optional<Position> spawn_place(const EntitySpec& spec,
                                                    const Position& position) const override;
  [[nodiscard]] std::optional<Position> free_place(const EntitySpec& spec, LevelId level) override;
  /// The nearest place to `wanted` where nothing blocks the entity, and to which it could walk from
  /// there were nobody in the way. Nothing if there is none close by, or a door is shut on it.
  [[nodiscard]] std::optional<Position> place_beside(const Entity& entity, const Position& wanted);
  void record_overlaps(const Entity& entity, Ledger::Overlap change) override;

  // Moves

  [[nodiscard]] bool can_jump(const Entity& entity, const Position& to) const override;

  MoveResult slide(MoveRecord& move, Offset by, std::optional<Axis> lip_axis) override;
  MoveResult jump(MoveRecord& move, const Position& to) override;

  [[nodiscard]] bool could_travel(const Entity& entity, Heading heading, int distance) override;
  int find_route(const Entity& entity, const PathGoal& goal, Route& route) override;
  [[nodiscard]] std::int64_t push_distance(const Entity& pushed, Heading heading,
                                           std::int64_t pixels) override;

  /// By the depth of the move. Whatever gives no notices as it works uses that of depth 0.
  [[nodiscard]] MoveScratch& scratch_at(int depth) {
    std::unique_ptr<MoveScratch>& scratch = scratch_[depth];
    if (!scratch) scratch = std::make_unique<MoveScratch>();
    return *scratch;
  }
  /// One serves for every depth, since a plain slide runs no hooks.
  [[nodiscard]] PlainWalls& plain_walls() { return plain_walls_; }

  // The ground that characters move on; see sim/core/move.hpp.

  [[nodiscard]] Contacts sense(const Entity& entity, int wall_reach) const override;
  Travelled travel(EntityId id, const Stride& stride) override;
  /// A tick of platforms, and then of gravity for what falls and is no character.
  void move_solids() override;
  MoveResult move_platform(EntityId id, Waypoint by) override;
  [[nodiscard]] std::vector<EntityId> riders_of(const Entity& carrier) const override;

  // Tiles

  [[nodiscard]] TileKindId tile_at(Cell cell, LevelId level) const override {
    return of_level(level).at(cell);
  }
  [[nodiscard]] std::vector<Tile> tiles_in(const Box& box, LevelId level) const override;
  [[nodiscard]] bool hits_wall(const Box& box, LevelId level, LayerSet mask) const override {
    return of_level(level).hits_wall(box, mask);
  }
  [[nodiscard]] bool has_floor_in(const Box& box, LevelId level, LayerSet mask) const override;
  [[nodiscard]] std::optional<RayHit> cast_ray(const Ray& ray) const override;

  // What the map itself says that tiles do

  /// Follows the game's own `Behaviour` for the tile, which may already have made the notice stale.
  void run_trigger(Notice notice, EntityId mover, const Tile& tile) override;
  /// On heights, a trigger waits for feet on its floor. This runs those that the mover was above
  /// at `from` and `elevation`, and has now come down on.
  void touch_down(const MoveRecord& move, const Box& from, int elevation);
  [[nodiscard]] std::span<const Arrival> arrivals() const override { return arrivals_; }
  /// Tries again for those who found no room at their teleporter's exit.
  void retry_teleporters() override;
  void run_conveyors() override;

  // Changes

  bool set_tile(const Tile& tile) override;
  [[nodiscard]] std::vector<Tile> take_changed_tiles() override;
  [[nodiscard]] std::vector<Tile> tile_overlay() const override;

  void save(WorldState& state) const override;
  [[nodiscard]] bool restore(const WorldState& state) override;

 private:
  /// Gives `ask(stepper)`, for a stepper of the entity's that only asks.
  template <class Ask>
  auto ask_about(const Entity& entity, Ask ask) const;
  void run_falls();
  void fall(Entity& entity);
  /// Moves each along its path, oldest first.
  void run_platforms();
  void teleport(const Entity& mover, Point centre, LevelId level);
  void raise_out_of_floor(Entity& entity);
  [[nodiscard]] bool is_possible(const Tile& tile) const;

  Kernel& kernel_;
  bool side_view_;
  bool heights_;
  std::vector<LiveTiles> levels_;
  TileLimits limits_;
  std::vector<Timetable> timetables_;  ///< By `EntityKindId`.
  bool any_platforms_ = false;
  bool any_belts_ = false;
  bool belt_is_pushing_ = false;
  std::vector<Arrival> arrivals_;
  std::vector<EntityId> awaiting_exit_;

  std::array<std::unique_ptr<MoveScratch>, kMaxMoveDepth + 1> scratch_;
  mutable MoveScratch spare_scratch_;
  PlainWalls plain_walls_;
  PlatformScratch platform_scratch_;
  PlaceScratch place_scratch_;
  PathScratch path_scratch_;
  std::vector<Belt> belts_;
  std::vector<Ranked> ranked_;  ///< Those whom the phase that is under way is to serve,
  std::vector<EntityId> roll_;  ///< or these, if they need no sorting.
};

/// Only for this folder, whose code runs only in a world of tiles.
inline TileGeometry& tile_geometry(const Kernel& kernel) {
  return static_cast<TileGeometry&>(*kernel.geometry);
}
inline const LiveTiles& live_tiles(const Kernel& kernel, LevelId level) {
  return tile_geometry(kernel).of_level(level);
}

/// Entities move oldest first, which is mostly by slot, and each is somewhere else on the map.
[[gnu::always_inline]] inline void prefetch_for_later_mover(const Kernel& kernel,
                                                            const Entity& mover) {
  constexpr std::uint32_t kMovesAhead = 6;
  const EntityGrid& grid = kernel.grids[mover.position.level];
  const Box* box = grid.last_box(mover.id.slot + kMovesAhead);
  if (box == nullptr) return;
  grid.prefetch(*box);
  grid.prefetch_neighbours(*grid.last_box(mover.id.slot + kMovesAhead / 2));
  live_tiles(kernel, mover.position.level).prefetch(*box);
}

/// Puts the mover's box there, on its own level. It tells nobody, and leaves its contents behind.
[[gnu::always_inline]] inline void place_box(Kernel& kernel, Entity& mover, const Box& box) {
  mover.position.x = Fixed::from_pixels(box.left - mover.spec.bound_offset.x);
  mover.position.y = Fixed::from_pixels(box.top - mover.spec.bound_offset.y);
  kernel.grids[mover.position.level].move(mover.id.slot, box);
}

/// In pixels: the least that the entity can move.
inline int least_step(const Kernel& kernel, const Entity& entity, Heading heading) {
  if (!entity.spec.tile_mover) return 1;
  return side_along(kernel.geometry->cell_size(entity.position.level), heading);
}

}  // namespace sidestep::sim
