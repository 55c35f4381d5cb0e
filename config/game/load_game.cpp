#include "config/game/load_game.hpp"

#include <algorithm>

#include "config/maps/load_map.hpp"

namespace sidestep::config {

sim::Game make_game(const WorldSettings& world, std::shared_ptr<const sim::TileMap> map) {
  const sim::Size tile = map->tile;
  const PlayerSettings& player = world.player;
  sim::Game game = sim::game_of(std::move(map));
  sim::EntitySpec& spec = game.entity_kinds[sim::kPlayerKind].spec;
  spec.size = player.size.width > 0
                  ? player.size
                  : sim::Size{std::max(tile.width * 3 / 4, 1), std::max(tile.height * 3 / 4, 1)};
  const double speed = player.speed > 0 ? player.speed : 4.0 * std::min(tile.width, tile.height);
  spec.move_speed = sim::Fixed::from_decimal(speed / world.tick_rate);
  spec.lips = sim::Lips::all(player.lips >= 0 ? player.lips
                                              : std::min(spec.size.width, spec.size.height) / 3);
  spec.solid = player.solid;
  spec.edge_slide = player.edge_slide;
  return game;
}

LoadedGame load_game(const WorldSettings& world, const MapLimits& limits) {
  MapFile file = load_map(world.map, world.solid, limits);
  return {make_game(world, pick_level(file, world.level).map), std::move(file.warnings)};
}

}  // namespace sidestep::config
