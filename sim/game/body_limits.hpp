#pragma once

#include <algorithm>
#include <optional>

#include "sim/core/aim.hpp"
#include "sim/game/game.hpp"

// The sizes and places that an entity may have. Validation and the geometries both go by these.
namespace sidestep::sim {

// On tiles

/// Outside every map, with room left in an int for an entity and the tiles that it covers.
inline constexpr Fixed kFarthestOnTiles = Fixed::from_pixels(std::int64_t{2} * kMaxPixel);
/// No body on a map with heights is higher than this, or lower than its negative. In pixels.
inline constexpr int kMaxTileElevation = 4 * kMaxFloorHeight;

/// In whole pixels, as it always is on a map with heights.
constexpr int whole_elevation(const Position& position) {
  return static_cast<int>(
      std::clamp<std::int64_t>(position.elevation.floor(), -kMaxTileElevation, kMaxTileElevation));
}

/// Whether it is at the corner of a tile. The game must have its level.
[[nodiscard]] bool is_on_grid(const Game& game, const Position& position);

/// Which entities can exist where, on a game's tile maps.
class TileLimits {
 public:
  /// `game` must outlive this.
  explicit TileLimits(const Game& game);

  [[nodiscard]] bool can_hold(const EntitySpec& spec, const Position& position,
                              EntityId container) const;
  /// `position` in whole pixels, if such an entity can be there.
  [[nodiscard]] std::optional<Position> whole_place(const EntitySpec& spec,
                                                    const Position& position) const;

 private:
  const Game* game_;
  Size least_tile_;  ///< The narrowest and the shortest of any level.
};

// Among sectors

inline constexpr int kWidestSectorBody = 1024;

/// Whether a sector level can hold such an entity.
inline bool is_sector_body(const EntitySpec& spec) {
  const Point offset = spec.bound_offset;
  return spec.size.width == spec.size.height && spec.size.width <= kWidestSectorBody &&
         std::max(magnitude(offset.x), magnitude(offset.y)) <= kWidestSectorBody &&
         spec.depth <= 1 << 16 && spec.boxes.empty() && !spec.tile_mover;
}

/// Twice as far as a map can reach.
constexpr bool is_in_sector_range(const Position& position) {
  constexpr Fixed kReach = Fixed::from_pixels(1 << 16);
  return std::min({position.x, position.y, position.elevation}) >= -kReach &&
         std::max({position.x, position.y, position.elevation}) <= kReach;
}

inline bool sectors_can_hold(const Game& game, const EntitySpec& spec, const Position& position) {
  return is_valid(spec) && is_sector_body(spec) && position.level < game.levels.size() &&
         is_in_sector_range(position);
}

}  // namespace sidestep::sim
