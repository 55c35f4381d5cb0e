#include "config/game/load_game.hpp"

#include "config/game/draft.hpp"
#include "config/maps/load_map.hpp"

namespace sidestep::config {

LoadedGame load_game(const WorldSettings& world, const MapLimits& limits) {
  MapFile file = load_maps(world, limits);
  if (const std::optional<std::string> fault = sim::find_fault(file.game)) {
    throw Error{{file.path.string()}, *fault};
  }
  return {std::move(file.game), std::move(file.warnings)};
}

sim::Game make_game(const WorldSettings& world, std::shared_ptr<const sim::TileMap> map) {
  Warnings none;
  sim::Game game =
      assemble({{.name = "main", .map = {.tile = map->tile}}}, 0, Catalogue{world}, none);
  game.levels[0].map = std::move(map);
  return game;
}

}  // namespace sidestep::config
