#include "config/game/load_game.hpp"

#include <algorithm>

#include "config/maps/game/draft.hpp"
#include "config/maps/load_map.hpp"

namespace sidestep::config {

LoadedGame load_game(const WorldSettings& world, const MapLimits& limits) {
  MapFile file = load_maps(world, limits);
  if (const std::optional<std::string> fault = sim::find_fault(file.game)) {
    throw Error{{file.path.string()}, *fault};
  }
  return {std::move(file.game), std::move(file.warnings)};
}

sim::Size view_of(const WorldSettings& world, const sim::Game& game) {
  if (world.view.width > 0 && world.view.height > 0) return world.view;
  if (game.kind == sim::WorldKind::kTopDown) return {960, 640};
  if (game.kind == sim::WorldKind::kSectors) return {1800, 1800};
  constexpr int kWidest = 32768;
  const auto [width, height] = game.levels[game.start_level].map->tile;
  // An isometric world is drawn turned, so a screen shows as much of one axis as of the other.
  const sim::Size tiles =
      game.kind == sim::WorldKind::kSideView ? sim::Size{40, 24} : sim::Size{34, 34};
  return {std::min(tiles.width * width, kWidest), std::min(tiles.height * height, kWidest)};
}

sim::Game make_game(const WorldSettings& world, std::shared_ptr<const sim::TileMap> map) {
  Warnings none;
  Catalogue catalogue{world};
  sim::Game game = assemble({{.name = "main", .map = {.tile = map->tile}}}, 0, catalogue, none);
  game.levels[0].map = std::move(map);
  return game;
}

}  // namespace sidestep::config
