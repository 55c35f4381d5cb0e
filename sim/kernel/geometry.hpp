#pragma once

#include <optional>
#include <span>

#include "sim/core/boxes.hpp"
#include "sim/game/game.hpp"
#include "sim/kernel/ledger.hpp"
#include "sim/kernel/state.hpp"

namespace sidestep::sim {

struct PathGoal {
  Point origin;     ///< Where the mover's origin should end up.
  EntityId target;  ///< Being stopped by this entity counts as arriving.
  /// Otherwise the search is several times quicker, and the path may be up to half as long again.
  /// Whoever looks afresh at every step needs the shortest, or may dither between two ways round.
  bool shortest = false;
  int most_places = kMaxPathPlaces;  ///< No more than that.
};

/// The seam between a world and its kind of map. The kernel starts and ends moves and gives
/// notices; this decides where a mover gets to, and tells the ledger what it came to overlap.
/// `World` documents the calls that it has too.
class Geometry {
 public:
  /// `game` must outlive this.
  explicit Geometry(const Game& game) : game_{&game} {}
  Geometry(const Geometry&) = delete;
  Geometry& operator=(const Geometry&) = delete;
  virtual ~Geometry() = default;

  // Places

  /// What ranges and a tile mover's steps are counted in.
  [[nodiscard]] Size cell_size(LevelId level) const { return game_->levels[level].map->tile; }
  /// Whether an entity can exist like that. What else is there plays no part.
  [[nodiscard]] virtual bool can_hold(const EntitySpec& spec, const Position& position,
                                      EntityId container) const = 0;
  /// Where an entity that is asked for at `position` starts, if it can exist at all.
  [[nodiscard]] virtual std::optional<Position> spawn_place(const EntitySpec& spec,
                                                            const Position& position) const = 0;
  /// `position`, or for a tile mover the nearest place on the grid.
  [[nodiscard]] Position nearest_place(const EntitySpec& spec, const Position& position) const {
    if (!spec.tile_mover) return position;
    const Size tile = cell_size(position.level);
    const Point pixel = pixel_of(position);
    const Box cell = box_of(
        cell_of({pixel.x + (tile.width - 1) / 2, pixel.y + (tile.height - 1) / 2}, tile), tile);
    return {Fixed::from_pixels(cell.left), Fixed::from_pixels(cell.top), position.elevation,
            position.level};
  }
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
  /// How many pixels to push an entity that is in the way of `pixels` more of a move. 0 if the map
  /// will not have it pushed that way.
  [[nodiscard]] virtual std::int64_t push_distance(const Entity& pushed, Heading heading,
                                                   std::int64_t pixels) = 0;

  // The ground

  [[nodiscard]] virtual Contacts sense(const Entity& entity, int wall_reach) const = 0;
  virtual Travelled travel(EntityId id, const Stride& stride) = 0;
  virtual void move_solids() = 0;
  [[nodiscard]] virtual Fixed floor_under(const EntitySpec& spec, const Position& at) const = 0;
  [[nodiscard]] virtual bool hits_wall(const Box& box, LevelId level, LayerSet mask) const = 0;
  [[nodiscard]] virtual std::optional<RayHit> cast_ray(const Ray& ray) const = 0;

  // What has become of the map

  virtual void save(WorldState& state) const = 0;
  /// False, with nothing changed, if the state does not suit the map.
  [[nodiscard]] virtual bool restore(const WorldState& state) = 0;

  // Tiles. The bodies here are for a map that has none, whose grid is blank.

  [[nodiscard]] virtual TileKindId tile_at(Cell cell, LevelId level) const {
    return game_->levels[level].map->contains(cell) ? 0 : kOutside;
  }
  /// The outside is open ground.
  [[nodiscard]] const TileKind& kind_of(const Tile& tile) const {
    static const TileKind outside;
    return tile.kind == kOutside ? outside : game_->levels[tile.level].map->kinds[tile.kind];
  }
  [[nodiscard]] const TileKind& kind_under(Point pixel, LevelId level) const {
    const Cell cell = cell_of(pixel, cell_size(level));
    return kind_of({cell, tile_at(cell, level), level});
  }
  /// Calls `visit(kind)` for each cell that the box overlaps, on the map or off it.
  template <class Visit>
  void for_each_kind_in(const Box& box, LevelId level, Visit visit) const {
    const Cell first = cell_of({box.left, box.top}, cell_size(level));
    const Cell last = cell_of({box.right - 1, box.bottom - 1}, cell_size(level));
    for (Cell cell = first; cell.row <= last.row; ++cell.row) {
      for (cell.column = first.column; cell.column <= last.column; ++cell.column) {
        visit(kind_of({cell, tile_at(cell, level), level}));
      }
    }
  }
  /// Those of the map's own that the box overlaps, by row and then column.
  [[nodiscard]] virtual std::vector<Tile> tiles_in(const Box&, LevelId) const { return {}; }
  /// In side view: whether a wall, a one-way floor or the top of a ladder is in the box.
  [[nodiscard]] virtual bool has_floor_in(const Box&, LevelId, LayerSet) const { return false; }
  /// For a tile that has been entered, exited or bumped: runs what the map says that it does.
  virtual void run_trigger(Notice, EntityId /*mover*/, const Tile&) {}
  [[nodiscard]] virtual std::span<const Arrival> arrivals() const { return {}; }
  virtual void run_conveyors() {}
  virtual void retry_teleporters() {}
  virtual MoveResult move_platform(EntityId, Waypoint) { return {}; }
  [[nodiscard]] virtual std::vector<EntityId> riders_of(const Entity&) const { return {}; }
  virtual bool set_tile(const Tile& tile) {
    return tile.level < game_->levels.size() && tile.kind == 0 &&
           tile_at(tile.cell, tile.level) == 0;
  }
  [[nodiscard]] virtual std::vector<Tile> take_changed_tiles() { return {}; }
  [[nodiscard]] virtual std::vector<Tile> tile_overlay() const { return {}; }

  // Lines and sectors. The bodies here are for a map that has none.

  /// Appends the lines in the box, and then the sectors that it touches.
  virtual void add_lines_and_sectors(const Box&, LevelId, std::vector<Thing>&) const {}
  virtual bool use(EntityId, Point /*way*/) { return false; }
  virtual void shoot(const Viewpoint& /*shooter*/, Point /*way*/) {}
  [[nodiscard]] virtual std::optional<SectorState> sector(Sector) const { return {}; }
  [[nodiscard]] virtual std::optional<Sector> sector_at(const Position&) const { return {}; }
  [[nodiscard]] virtual std::optional<Sector> sector_of(const Entity&) const { return {}; }
  [[nodiscard]] virtual int special_of(Line) const { return 0; }
  virtual bool move_plane(Sector, Plane, Fixed /*to*/, Fixed /*speed*/) { return false; }
  virtual bool trigger_line(Line, EntityId /*by*/) { return false; }
  virtual bool trigger_special(int /*special*/, int /*tag*/, LevelId, EntityId /*by*/) {
    return false;
  }
  [[nodiscard]] virtual std::span<const SectorState> sector_overlay() const { return {}; }
  [[nodiscard]] virtual std::vector<SectorState> take_changed_sectors() { return {}; }
  [[nodiscard]] virtual std::span<const Line> spent_lines() const { return {}; }

 private:
  const Game* game_;
};

}  // namespace sidestep::sim
