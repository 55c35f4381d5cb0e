#pragma once

#include "server/simulation/frame_builder.hpp"
#include "tests/server/rooms/venue.hpp"

namespace sidestep::server {

/// Two levels. Each has three sealed chambers of 4 by 4 tiles, whose west sides are at these
/// pixels. The first two are a wall apart, and the third is beyond their views.
inline constexpr std::array<int, 3> kChamberSides{32, 192, 1600};

/// Players start in the first chamber. It has a kind `thing`, which is not solid.
inline HostedWorld chambers(const std::string& script, bool line_of_sight) {
  config::WorldSettings settings = field_settings();
  settings.view = {1000, 640};
  settings.line_of_sight = line_of_sight;
  const std::shared_ptr<sim::TileMap> map = open_field(56, 6, sim::Point{96, 96});
  std::ranges::fill(map->cells, 1);
  for (const int side : kChamberSides) {
    for (int cell = 0; cell < 16; ++cell) {
      map->cells[map->index_of({side / 32 + cell % 4, 1 + cell / 4})] = 0;
    }
  }
  sim::Game game = *host_world(settings, map).data.game;
  game.levels.push_back({.name = "cellar", .map = game.levels[0].map});
  game.entity_kinds.push_back({.name = "thing", .spec = {.size = {16, 16}, .solid = false}});
  return with_script(host_game(settings, std::move(game)), script);
}

}  // namespace sidestep::server
