#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "sim/game/ready_made.hpp"
#include "sim/game/sectors/sector_map.hpp"
#include "sim/game/tile_map.hpp"
#include "sim/game/tuning.hpp"

namespace sidestep::sim {

namespace sectors {
class Layout;
}

enum class WorldKind : std::uint8_t { kTopDown, kSideView, kIsometric, kSectors };

struct Level {
  std::string name;
  /// Never null. A sector level has a blank one, which gives it bounds, spawn points, and tiles to
  /// count ranges in.
  std::shared_ptr<const TileMap> map;
  std::shared_ptr<const SectorMap> sectors;  ///< In a game of `WorldKind::kSectors`, and only then.
  /// An index of `sectors` for all rooms to share. If there is none, each builds its own.
  std::shared_ptr<const sectors::Layout> layout;
  /// Compares the maps themselves.
  friend bool operator==(const Level& a, const Level& b);
};

/// A region of tiles, on any number of levels. `TileMap::areas` says which tiles.
struct AreaKind {
  std::string name;
  Table properties;
  friend bool operator==(const AreaKind&, const AreaKind&) = default;
};

/// Several kinds may share a name, as when a map object gives a door a channel of its own. A
/// script and a `KindNames` then mean them all.
struct EntityKind {
  std::string name;
  EntitySpec spec;  ///< Its `kind` is ignored; see `Game::spec_of`.
  ReadyMade ready_made;
  Table data;  ///< What each entity of the kind starts with, as is `properties`.
  Table properties;
  std::optional<Tuning> tuning;  ///< Makes its entities characters; see `Game::tuning_of`.
  friend bool operator==(const EntityKind&, const EntityKind&) = default;
};

/// An entity that is yet to be spawned.
struct Placement {
  EntityKindId kind = 0;
  Position at;
  Facing facing = Facing::kSouth;
  std::optional<Size> size;  ///< In place of the kind's size and boxes.
  Table data;                ///< Laid over the kind's, key by key, as is `properties`.
  Table properties;
  friend bool operator==(const Placement&, const Placement&) = default;
};

/// A place that the map names, for scripts to look up. A point is a box with no size.
struct Landmark {
  std::string name;
  LevelId level = 0;
  Box box;
  friend bool operator==(const Landmark&, const Landmark&) = default;
};

inline constexpr EntityKindId kPlayerKind = 0;
inline constexpr int kMostTicksPerSecond = 1000;

/// All that a game's rooms have in common. It never changes once a world is built from it.
/// Speeds are in pixels per tick. game_fields.hpp lists the fields.
struct Game {
  std::vector<Level> levels;                                 ///< By `LevelId`. At least one.
  LevelId start_level = 0;                                   ///< Where players join.
  std::vector<AreaKind> areas{AreaKind{}};                   ///< By `AreaId`.
  std::vector<EntityKind> entity_kinds{{.name = "player"}};  ///< By `EntityKindId`.
  std::vector<std::string> layer_names{"default"};           ///< By bit of a `LayerSet`.
  bool tile_movers = false;                                  ///< Locks every entity to the grid.
  std::vector<Placement> placements;                         ///< See `World::populate`.
  std::vector<Landmark> landmarks;
  WorldKind kind = WorldKind::kTopDown;
  int tick_rate = 30;  ///< Ticks a second. Doors and lifts take their pace from it.
  /// For what `EntitySpec::falls`: the speed that it gains each tick, and the most that it reaches.
  Fixed gravity = Fixed::from_pixels(1);
  Fixed fall_speed = Fixed::from_pixels(32);
  bool tall_bodies = false;  ///< Among sectors, solid bodies block one another at any elevation.

  /// Each gives the first that has the name.
  [[nodiscard]] std::optional<LevelId> find_level(std::string_view name) const;
  [[nodiscard]] std::optional<AreaId> find_area(std::string_view name) const;
  [[nodiscard]] std::optional<EntityKindId> find_entity_kind(std::string_view name) const;
  [[nodiscard]] const Landmark* find_landmark(std::string_view name) const;

  /// What to spawn for one of the game's kinds: its spec, with `kind` and `tile_mover` filled in.
  [[nodiscard]] EntitySpec spec_of(EntityKindId id) const;
  [[nodiscard]] EntitySpec spec_of(const Placement& placement) const;

  /// Null unless entities of the kind are characters. Players always are.
  [[nodiscard]] const Tuning* tuning_of(EntityKindId id) const;

  friend bool operator==(const Game&, const Game&) = default;
};

/// A game of one level, and nothing else.
[[nodiscard]] Game game_of(std::shared_ptr<const TileMap> map);

/// A level of a sector game. `sectors` must have no fault.
[[nodiscard]] Level sector_level(std::string name, std::shared_ptr<const SectorMap> sectors);

/// The game without what clients must not see: placements, landmarks and private data.
[[nodiscard]] Game for_clients(const Game& game);

/// What is wrong with the game, if anything. A world must not be built from one that has a fault.
[[nodiscard]] std::optional<std::string> find_fault(const Game& game);

}  // namespace sidestep::sim
