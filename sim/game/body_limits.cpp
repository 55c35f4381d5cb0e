#include "sim/game/body_limits.hpp"

#include <algorithm>

namespace sidestep::sim {
namespace {

bool is_within(const Position& position, Fixed limit) {
  return position.x >= -limit && position.x <= limit && position.y >= -limit && position.y <= limit;
}

}  // namespace

TileLimits::TileLimits(const Game& game) : game_{&game}, least_tile_{game.levels[0].map->tile} {
  for (const Level& level : game.levels) {
    least_tile_ = {std::min(least_tile_.width, level.map->tile.width),
                   std::min(least_tile_.height, level.map->tile.height)};
  }
}

bool TileLimits::can_hold(const EntitySpec& spec, const Position& position,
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

bool is_on_grid(const Game& game, const Position& position) {
  const Size tile = game.levels[position.level].map->tile;
  return position.x.raw % Fixed::from_pixels(tile.width).raw == 0 &&
         position.y.raw % Fixed::from_pixels(tile.height).raw == 0;
}

std::optional<Position> TileLimits::whole_place(const EntitySpec& spec,
                                                const Position& position) const {
  if (!is_within(position, Fixed::from_pixels(kMaxPixel))) return std::nullopt;
  Position place = position_of(pixel_of(position), position.level);
  place.elevation = game_->kind == WorldKind::kIsometric
                        ? Fixed::from_pixels(whole_elevation(position))
                        : position.elevation;
  return can_hold(spec, place, {}) ? std::optional{place} : std::nullopt;
}

}  // namespace sidestep::sim
