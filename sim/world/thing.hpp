#pragma once

#include <cstdint>
#include <variant>

#include "sim/core/id.hpp"
#include "sim/tiles/tile_map.hpp"

namespace sidestep::sim {

/// The kind of every tile beyond the map's edge.
inline constexpr TileKindId kOutside = UINT32_MAX;

/// Replacing a cell's kind makes it a different tile.
struct Tile {
  Cell cell;
  TileKindId kind = 0;
  friend constexpr bool operator==(const Tile&, const Tile&) = default;
};

/// Whatever a mover can meet.
using Thing = std::variant<Tile, EntityId>;

}  // namespace sidestep::sim
