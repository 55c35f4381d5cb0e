#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "sim/paths/path_finder.hpp"
#include "sim/tiles/conveyors.hpp"
#include "sim/tiles/live_tiles.hpp"
#include "sim/tiles/platforms.hpp"
#include "sim/tiles/riders.hpp"
#include "sim/tiles/surroundings.hpp"
#include "sim/tiles/triggers.hpp"
#include "sim/world/geometry.hpp"
#include "sim/world/ground.hpp"
#include "sim/world/ledger.hpp"
#include "sim/world/move.hpp"

namespace sidestep::sim {

/// The lists that a search for a free place works in. They are kept, so that a warm one allocates
/// nothing.
struct PlaceScratch {
  std::vector<bool> seen;
  std::vector<Point> queue;
};

/// A world of tiles: top-down, side-view or isometric.
class TileGeometry final : public Geometry {
 public:
  TileGeometry(Engine& engine, const Game& game);

  [[nodiscard]] const LiveTiles& of_level(LevelId level) const { return levels_[level]; }
  /// What ranges and a tile mover's steps are counted in.
  [[nodiscard]] Size tile_size(LevelId level) const { return of_level(level).map().tile; }
  [[nodiscard]] bool is_side_view() const { return side_view_; }
  /// Whether the world is isometric.
  [[nodiscard]] bool has_heights() const { return heights_; }

  // Places

  /// The highest floor under such an entity, were it there. 0 if there are no heights.
  [[nodiscard]] Fixed floor_under(const EntitySpec& spec, const Position& at) const override;
  /// On heights, `at` in whole pixels, and raised out of the ground if need be.
  [[nodiscard]] Position above_floor(const EntitySpec& spec, Position at) const;
  [[nodiscard]] bool can_hold(const EntitySpec& spec, const Position& position,
                              EntityId container = {}) const override;
  [[nodiscard]] std::optional<Position> spawn_place(const EntitySpec& spec,
                                                    const Position& position) const override;
  /// `position`, or for a tile mover the nearest place on the grid.
  [[nodiscard]] Position nearest_place(const EntitySpec& spec, const Position& position) const;
  [[nodiscard]] std::optional<Position> free_place(const EntitySpec& spec, LevelId level) override;
  /// The nearest place to `wanted` where nothing blocks the entity, and to which it could walk from
  /// there were nobody in the way. Nothing if there is none close by, or a door is shut on it.
  [[nodiscard]] std::optional<Position> place_beside(const Entity& entity, const Position& wanted);
  void record_overlaps(const Entity& entity, Ledger::Overlap change) override;

  // Moves

  /// Whether such a move may start at all.
  [[nodiscard]] bool can_slide(const Entity& entity, Offset by) const {
    return !entity.spec.tile_mover || is_on_grid({by.x, by.y, {}, entity.position.level});
  }
  [[nodiscard]] bool can_jump(const Entity& entity, const Position& to) const override;
  [[nodiscard]] bool is_beyond_a_step(const Entity& entity, Offset by) const;

  MoveResult slide(MoveRecord& move, Offset by, std::optional<Axis> lip_axis) override;
  MoveResult jump(MoveRecord& move, const Position& to) override;

  [[nodiscard]] bool could_travel(const Entity& entity, Heading heading, int distance) override;
  int find_route(const Entity& entity, const PathGoal& goal, Route& route) override;

  /// By the depth of the move. Whatever gives no notices as it works uses that of depth 0.
  [[nodiscard]] MoveScratch& scratch_at(int depth) {
    std::unique_ptr<MoveScratch>& scratch = scratch_[depth];
    if (!scratch) scratch = std::make_unique<MoveScratch>();
    return *scratch;
  }

  // The ground that characters move on; see sim/world/ground.hpp.

  [[nodiscard]] Contacts sense(const Entity& entity, int wall_reach) const override;
  Travelled travel(EntityId id, const Stride& stride) override;
  /// A tick of platforms, and then of gravity for what falls and is no character.
  void move_solids() override;
  MoveResult move_platform(EntityId id, Waypoint by) { return platforms_.move(id, by); }

  // What the map itself says that tiles do

  void run_trigger(Notice notice, EntityId mover, const Tile& tile) {
    if (is_trigger(of_level(tile.level).kind(tile.kind))) triggers_.run(notice, mover, tile);
  }
  /// See `Triggers::touch_down`.
  void touch_down(const MoveRecord& move, const Box& from, int elevation) {
    triggers_.touch_down(move, from, elevation);
  }
  [[nodiscard]] std::span<const Arrival> arrivals() const { return triggers_.arrivals(); }
  void retry_teleporters() { triggers_.retry_teleporters(); }
  void run_conveyors() { conveyors_.run(); }
  [[nodiscard]] bool would_derail(const Entity& entity, Heading heading) {
    return conveyors_.would_derail(entity, heading);
  }

  // Changes

  bool set_tile(const Tile& tile);
  [[nodiscard]] std::vector<Tile> take_changed_tiles();
  [[nodiscard]] std::vector<Tile> overlay() const;

  void save(WorldState& state) const override;
  [[nodiscard]] bool restore(const WorldState& state) override;

 private:
  struct Faller {
    int feet = 0;  ///< Greater for those that are higher.
    std::uint64_t born = 0;
    EntityId id;
    friend constexpr auto operator<=>(const Faller&, const Faller&) = default;
  };

  /// Gives `ask(stepper)`, for a stepper of the entity's that only asks.
  template <class Ask>
  auto ask_about(const Entity& entity, Ask ask) const;
  void run_falls();
  void fall(EntityId id);
  void raise_out_of_floor(Entity& entity);
  [[nodiscard]] bool is_on_grid(const Position& position) const;
  [[nodiscard]] bool is_possible(const Tile& tile) const;

  Engine& engine_;
  bool side_view_;
  bool heights_;
  std::vector<LiveTiles> levels_;
  Size least_tile_;  ///< The narrowest and the shortest of any level.
  Triggers triggers_;
  Conveyors conveyors_;
  Platforms platforms_;
  PathFinder path_finder_;
  PlaceScratch place_scratch_;
  std::array<std::unique_ptr<MoveScratch>, kMaxMoveDepth + 1> scratch_;
  mutable MoveScratch spare_scratch_;
  std::vector<Faller> fallers_;
};

}  // namespace sidestep::sim
