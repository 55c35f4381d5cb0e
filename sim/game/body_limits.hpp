#pragma once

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
inline bool is_on_grid(const Game& game, const Position& position) {
  const Size tile = game.levels[position.level].map->tile;
  return position.x.raw % Fixed::from_pixels(tile.width).raw == 0 &&
         position.y.raw % Fixed::from_pixels(tile.height).raw == 0;
}

/// Which entities can exist where, on a game's tile maps.
class TileLimits {
 public:
  /// `game` must outlive this.
  explicit TileLimits(const Game& game) : game_{&game}, least_tile_{game.levels[0].map->tile} {
    for (const Level& level : game.levels) {
      least_tile_ = {std::min(least_tile_.width, level.map->tile.width),
                     std::min(least_tile_.height, level.map->tile.height)};
    }
  }

  [[nodiscard]] bool can_hold(const EntitySpec& spec, const Position& position,
                              EntityId container) const {
    if (!is_valid(spec) || position.level >= game_->levels.size()) return false;
    if (spec.tile_mover && !container && !is_on_grid(*game_, position)) return false;
    if (game_->kind == WorldKind::kIsometric &&
        position.elevation != Fixed::from_pixels(whole_elevation(position)))
      return false;
    // On any level, since a container may take it there.
    const std::int64_t columns = (spec.size.width + least_tile_.width - 2) / least_tile_.width + 1;
    const std::int64_t rows = (spec.size.height + least_tile_.height - 2) / least_tile_.height + 1;
    return columns * rows <= kMaxTilesPerEntity && is_within(position, kFarthestOnTiles) &&
           position.x.raw % Fixed::kOne == 0 && position.y.raw % Fixed::kOne == 0;
  }

  /// `position` in whole pixels, if such an entity can be there.
  [[nodiscard]] std::optional<Position> whole_place(const EntitySpec& spec,
                                                    const Position& position) const {
    if (!is_within(position, Fixed::from_pixels(kMaxPixel))) return std::nullopt;
    Position place = position_of(pixel_of(position), position.level);
    place.elevation = game_->kind == WorldKind::kIsometric
                          ? Fixed::from_pixels(whole_elevation(position))
                          : position.elevation;
    return can_hold(spec, place, {}) ? std::optional{place} : std::nullopt;
  }

 private:
  static bool is_within(const Position& position, Fixed limit) {
    return position.x >= -limit && position.x <= limit && position.y >= -limit &&
           position.y <= limit;
  }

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
