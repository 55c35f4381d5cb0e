#pragma once

#include <climits>
#include <span>

#include "sim/core/bodies.hpp"
#include "sim/game/body_limits.hpp"
#include "sim/tiles/live_tiles.hpp"

namespace sidestep::sim {

/// Lower than every floor.
inline constexpr int kNoFloor = INT_MIN / 2;

/// The highest part of one tile's floor that is under a body; `kNoFloor` if none is. `whole` and
/// `boxes` are as for `for_each_box`.
[[nodiscard]] int tile_floor_under(const TileKind& kind, const Box& cell, const Box& whole,
                                   std::span<const Box> boxes = {});

/// The highest of all the floors that are under it.
[[nodiscard]] int highest_floor_under(const LiveTiles& tiles, const Box& whole,
                                      std::span<const Box> boxes = {});

/// Whether the entity is over the tile, and has its feet on that tile's own floor.
[[nodiscard]] bool is_on_floor_of(const LiveTiles& tiles, const Tile& tile, const Entity& entity);

}  // namespace sidestep::sim
