#pragma once

#include <variant>

#include "sim/core/id.hpp"
#include "sim/game/tile_map.hpp"

namespace sidestep::sim {

/// The kind of every tile beyond the map's edge.
inline constexpr TileKindId kOutside = UINT32_MAX;

/// Replacing a cell's kind makes it a different tile.
struct Tile {
  Cell cell;
  TileKindId kind = 0;  ///< Each level numbers its own kinds.
  LevelId level = 0;
  friend constexpr bool operator==(const Tile&, const Tile&) = default;
};

struct Area {
  AreaId id = 0;
  friend constexpr bool operator==(Area, Area) = default;
};

/// An entity's inside. It is entered and exited, where the entity itself is crossed and uncrossed.
struct Container {
  EntityId id;
  friend constexpr bool operator==(Container, Container) = default;
};

/// One of a sector level's lines. It is bumped, used, and crossed by a mover's centre.
struct Line {
  std::uint32_t index = 0;
  LevelId level = 0;
  friend constexpr bool operator==(Line, Line) = default;
};

/// One of a sector level's sectors. A mover is in the one that is under its centre.
struct Sector {
  std::uint32_t index = 0;
  LevelId level = 0;
  friend constexpr bool operator==(Sector, Sector) = default;
};

/// Whatever a mover can meet.
using Thing = std::variant<Tile, EntityId, Container, Area, Line, Sector>;

/// The elevations at the two ends of a ray.
struct Rise {
  Fixed from;
  Fixed to;
};

/// Whose screen, and when.
struct Viewpoint {
  EntityId viewer;
  std::uint32_t shown_tick = 0;  ///< As in `Intent`, so 0 is the present.
};

struct Ray {
  Point from;
  Point to;
  LevelId level = 0;
  LayerSet mask = kAllLayers;  ///< It is stopped by solid things on these layers.
  bool hits_entities = true;
  EntityId ignored;  ///< Such as whoever casts it.
  /// If given, the ray runs between these elevations, and passes over and under things. Otherwise
  /// only what fills every height stops it: a wall, a shut door, or any solid entity.
  std::optional<Rise> rise;
  /// It meets other entities where the viewer saw them, as far back as the viewer's `lag_limit`.
  /// Call `keep_trails` beforehand, or the world may not know where that was.
  Viewpoint as_seen;
};

struct RayHit {
  Thing thing;  ///< May be a tile beyond the map's edge; among sectors, a line or a sector.
  Point at;     ///< The first of the thing's solid pixels on the ray.
  friend bool operator==(const RayHit&, const RayHit&) = default;
};

}  // namespace sidestep::sim
