#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "sim/game/game.hpp"
#include "sim/kernel/entity_table.hpp"
#include "sim/kernel/state.hpp"
#include "sim/world/behaviour.hpp"

namespace sidestep::sim {

struct WorldParts;

/// Entities on a game's levels, and the rules by which they move; see docs/movement.md.
/// The same start and the same calls give the same world everywhere. One thread at a time may use
/// it. A stale id is safe in every call. sim/queries/queries.hpp has more ways to read it.
class World {
 public:
  /// Starts with no entities; see `populate`. `find_fault` must have nothing to say of the game.
  explicit World(std::shared_ptr<const Game> game, std::uint64_t seed = 0,
                 Behaviours behaviours = {});
  explicit World(std::shared_ptr<const TileMap> map, std::uint64_t seed = 0,
                 Behaviours behaviours = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  [[nodiscard]] const Game& game() const;

  /// Spawns the game's placements, in order.
  void populate();

  /// Gives no notices for what already overlaps. False, with nothing changed, from a notice.
  bool set_behaviours(Behaviours behaviours);

  /// A tick's own work, for after the players' moves: NPCs, walks, conveyors, those who wait on
  /// teleporters, then plates and doors. Does nothing from a notice.
  void tick();
  /// How often `tick` has run.
  [[nodiscard]] std::uint64_t ticks() const;

  // Characters, and the ground that they move on; see sim/core/move.hpp.

  /// What the entity touches, and which walls are within `wall_reach` pixels.
  [[nodiscard]] Contacts sense(EntityId id, int wall_reach = 0) const;
  /// One move, along the ground and up or down.
  Travelled travel(EntityId id, const Stride& stride);
  /// A tick of platforms, floors and ceilings, and of what falls but is no character. `tick` does
  /// not call it, since it comes before the characters' moves. Does nothing from a notice.
  void move_solids();
  /// The highest floor under such an entity, were it there. 0 in a world with no heights.
  [[nodiscard]] Fixed floor_under(const EntitySpec& spec, const Position& at) const;
  /// Moves any entity as a platform moves, on a tile map: it pushes, carries and squishes. Each
  /// pixel is a move of its own. Refused beyond 4,096 pixels along an axis.
  MoveResult move_platform(EntityId id, Waypoint by);
  /// What stands on the entity and would be carried, stacks included, oldest first. Nothing
  /// for a pile of thousands, which no platform could move.
  [[nodiscard]] std::vector<EntityId> riders_of(EntityId id) const;

  // Entities

  /// Asks nobody, so the place may be taken; see `find_free_place`. The notices of its arrival
  /// may have moved or despawned it by the time this returns. It starts with the data and
  /// properties of `spec.kind`, if the game has that kind. Gives the null id if the spec or the
  /// place is impossible, or at a limit on changes.
  EntityId spawn(const EntitySpec& spec, const Position& at);
  /// The same for one of the game's kinds. Its data is in place before any notice.
  EntityId spawn(const Placement& placement);

  /// Cancels its moves and exits all that it had entered. What it contains is left where it was,
  /// asking nobody; what is too much to put down at once goes into the last that was. False if it
  /// was already gone.
  bool despawn(EntityId id);

  /// `for (const Entity& entity : world.entities())` visits the living, oldest first.
  [[nodiscard]] const EntityTable& entities() const;

  /// Null once the entity is gone. The pointer lasts until the next spawn.
  [[nodiscard]] const Entity* find(EntityId id) const { return entities().find(id); }

  /// The entities on the map that overlap a box, oldest first.
  [[nodiscard]] std::vector<EntityId> entities_in(const Box& box, LevelId level = 0) const;

  /// False if the entity is gone, or if a remainder is a pixel or more.
  bool set_motion(EntityId id, const Motion& motion);

  /// Changes anything but the kind, and asks nobody. A new size, depth, offset or set of boxes, or
  /// a change in `tile_mover`, cancels the entity's moves and settles it. False if `spawn` would
  /// refuse it.
  bool set_spec(EntityId id, const EntitySpec& spec);

  // Moves. Each turns the mover to `facing`, if given, even when it is blocked. A tile mover's is
  // refused unless it would end on the grid.

  /// Travels pixel by pixel, and may stop partway. Blocked in a container.
  MoveResult slide(EntityId id, Offset by, std::optional<Facing> facing = {});
  /// Asks only about its two ends, and goes all the way or nowhere. It ends on the map, so it is
  /// also the way out of a container.
  MoveResult jump(EntityId id, Offset by, std::optional<Facing> facing = {});
  /// Refused if the game has no such level.
  MoveResult jump_to(EntityId id, const Position& to, std::optional<Facing> facing = {});
  /// Jumps if the distance exceeds both a tile and the mover's `step_size`, or if it changes its
  /// elevation, level or container; otherwise slides.
  MoveResult move(EntityId id, Offset by, std::optional<Facing> facing = {});
  MoveResult move_to(EntityId id, const Position& to, std::optional<Facing> facing = {});
  /// Jumps into another entity. Refused if that would make a cycle, or nest too deep.
  MoveResult move_into(EntityId id, EntityId container);

  /// What is directly inside, oldest first. Lasts until something goes in or out.
  [[nodiscard]] std::span<const EntityId> contents(EntityId container) const;

  /// The innermost move under way, or null.
  [[nodiscard]] const MoveRecord* current_move() const;
  /// Gives the moves traced since the last call, in the order in which they started, and says
  /// whether to trace those to come. Not for use from a notice.
  std::vector<TracedMove> trace_moves(bool on);
  [[nodiscard]] Refusals refusals() const;

  // Steps and walks. A `speed` of 0 means the entity's `speed`, else its `step_size`, else
  // one tile. A tile mover's step is always one tile, and its speed says how long that glides.
  // The pace of the tile that it sets out from scales the speed.

  /// One slide, facing the way it goes. Done with nothing moved if there is no need to move,
  /// blocked if there is no way to, and refused if the target is gone.
  MoveResult step(EntityId id, const Course& course, Fixed speed = {});
  /// Steps in the next `tick` and then every `lag` ticks, until it is stopped or replaced, or the
  /// walker or its target is gone. False if either is gone already. A walk to or towards a place
  /// also ends there, with `Behaviour::arrived`.
  bool walk(EntityId id, const Course& course, int lag = 1, Fixed speed = {});
  void stop_walking(EntityId id);
  /// Null if the entity is on no walk. Lasts until the world next changes.
  [[nodiscard]] const Walk* walk_of(EntityId id) const;

  // Tiles. Every level must be one of the game's.

  /// The map as it was loaded, without this world's changes.
  [[nodiscard]] const TileMap& map(LevelId level = 0) const;
  /// `kOutside` beyond the map's edge.
  [[nodiscard]] TileKindId tile_at(Cell cell, LevelId level = 0) const;
  /// Whether `box` covers a solid pixel of the tiles as they are now, on one of these layers, or
  /// reaches outside the map.
  [[nodiscard]] bool hits_wall(const Box& box, LevelId level = 0, LayerSet mask = kAllLayers) const;

  /// Whoever is on the cell exits the old tile and enters the new one. False if there is no such
  /// cell, kind or level, at a limit on changes, or if it would raise too large a pile.
  bool set_tile(Cell cell, TileKindId kind, LevelId level = 0);
  /// The tiles that were set since the last call, each once, by level, row and then column.
  [[nodiscard]] std::vector<Tile> take_changed_tiles();
  /// Every tile that differs from its map, in the same order: what a late joiner needs.
  [[nodiscard]] std::vector<Tile> tile_overlay() const;

  /// A place where an entity of this size meets no wall, solid entity or trigger: on or near one
  /// of the level's spawn points, or else on open ground, where it avoids sealed pockets if it can.
  /// A player gets none beyond the walls around the spawn points, and as a last resort gets one
  /// that it shares with what does not block it. Draws on `random()`, and does bounded work.
  /// Nothing if it finds no room.
  [[nodiscard]] std::optional<Position> find_free_place(Size size, LevelId level = 0);
  /// The same, allowing for a bound offset, and on the grid for a tile mover.
  [[nodiscard]] std::optional<Position> find_place_for(const EntitySpec& spec, LevelId level = 0);

  // Sectors; see docs/sectors.md. In other kinds of world, and for a line or a sector that the game
  // lacks, these do nothing. `way` is a direction, as a vector of any length, with y south.

  /// Presses what is within reach straight ahead. True if there was a line or an entity to press.
  bool use(EntityId id, Point way);
  /// Sets off the lines that answer to shots, as far as the first wall or body. It harms nobody.
  void shoot(EntityId id, Point way);

  [[nodiscard]] std::optional<SectorState> sector(Sector which) const;
  /// Under a point, which is not an entity's origin but, say, its centre. Nothing outside the map.
  [[nodiscard]] std::optional<Sector> sector_at(const Position& point) const;
  /// The one under its centre.
  [[nodiscard]] std::optional<Sector> sector_of(EntityId id) const;
  /// 0 once a line that works only once is spent.
  [[nodiscard]] int special_of(Line line) const;

  /// Starts a floor or a ceiling on its way, in place of whatever the sector was doing. `speed` is
  /// in pixels per tick; at 0 it gets there in the next `move_solids`, if no body is in the way.
  bool move_plane(Sector which, Plane plane, Fixed to, Fixed speed);
  /// Does what the line's special says, however it is usually set off. `by` needs any key that it
  /// asks for, unless it is null. True if that started anything.
  bool trigger_line(Line line, EntityId by = {});
  /// The same, for a line that the map need not have.
  bool trigger_special(int special, int tag, LevelId level = 0, EntityId by = {});

  /// Every sector that moves or differs from its map, by level and then index.
  [[nodiscard]] std::span<const SectorState> sector_overlay() const;
  /// Those that have changed since the last call, in the same order. See `after_a_tick`.
  [[nodiscard]] std::vector<SectorState> take_changed_sectors();
  /// The lines that work only once, and have; in the same order.
  [[nodiscard]] std::span<const Line> spent_lines() const;

  // A game's own data, which is saved and hashed with the world. Notices may change it.

  [[nodiscard]] const Table& room_data() const;
  [[nodiscard]] Table& room_data();

  /// An entity's `data` stays on the server, and its `properties` are for clients to see. Both are
  /// empty once it is gone.
  [[nodiscard]] const Table& data(EntityId id) const;
  [[nodiscard]] const Table& properties(EntityId id) const;
  /// Null once the entity is gone, and good until then or until `restore`.
  [[nodiscard]] Table* edit_data(EntityId id);
  /// The same. Call it for every change, even one in a nested table, or clients will not hear of
  /// it.
  [[nodiscard]] Table* edit_properties(EntityId id);

  // The whole world

  /// Saved and hashed with the world. Whatever a game leaves to chance should come from here.
  [[nodiscard]] Random& random();

  /// These three are for use between calls, not from a notice. See world_state.hpp.
  [[nodiscard]] WorldState save() const;
  [[nodiscard]] std::uint64_t hash() const;
  /// Gives no notices, so it is also how a client puts in what a snapshot shows. False, with
  /// nothing changed, if no world of this game could have saved it.
  [[nodiscard]] bool restore(const WorldState& state);

  // For Sidestep's own code, and free to change

  [[nodiscard]] WorldParts& parts() { return *parts_; }
  [[nodiscard]] const WorldParts& parts() const { return *parts_; }
  /// Rises by 1 for each step of a walk that a call started, and for each place that it or `step`
  /// looks at to find a path. For budgets: it is neither saved nor hashed.
  [[nodiscard]] std::uint64_t work_ordered() const;
  /// Rises with all that the engine does; see sim/kernel/work.hpp. It is neither saved nor hashed.
  [[nodiscard]] std::uint64_t work_done() const;
  /// As `room_data`, for whatever runs the game's scripts.
  [[nodiscard]] const Table& host_data() const;
  [[nodiscard]] Table& host_data();
  /// The same for one entity, as `data` and `edit_data`.
  [[nodiscard]] const Table& host_data(EntityId id) const;
  [[nodiscard]] Table* edit_host_data(EntityId id);
  /// False if no entity can have any, so that nobody need look.
  [[nodiscard]] bool may_have_entity_host_data() const;
  /// Differs whenever its properties or host data may have changed. 0 if it has never had any.
  [[nodiscard]] std::uint64_t properties_stamp(EntityId id) const;
  /// The `Table::weight` of all entities' tables that are not empty. It weighs anew only those that
  /// have been given out for editing since the last call.
  [[nodiscard]] std::size_t weigh_entity_tables();

 private:
  std::unique_ptr<WorldParts> parts_;
};

}  // namespace sidestep::sim
