#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "config/settings/load_settings.hpp"
#include "tests/config/worlds/pilot.hpp"

namespace sidestep::test {
namespace {

using Reachable = std::function<std::vector<sim::Cell>(sim::Cell)>;

/// The cells from which some move is possible, but no chain of moves ends on the first spawn point.
std::vector<std::string> traps_of(const sim::TileMap& map, const Reachable& moves_from) {
  std::vector<std::vector<std::size_t>> comes_from(map.cells.size());
  std::vector<bool> is_trap(map.cells.size());
  for (std::size_t i = 0; i < map.cells.size(); ++i) {
    const auto index = static_cast<int>(i);
    for (const sim::Cell to : moves_from({index % map.columns, index / map.columns})) {
      comes_from[map.index_of(to)].push_back(i);
      is_trap[i] = true;
    }
  }
  for (std::vector next{map.index_of(sim::cell_of(map.spawns[0], map.tile))}; !next.empty();) {
    const std::size_t cell = next.back();
    next.pop_back();
    if (is_trap[cell]) next.insert(next.end(), comes_from[cell].begin(), comes_from[cell].end());
    is_trap[cell] = false;
  }
  std::vector<std::string> traps;
  for (std::size_t i = 0; i < is_trap.size(); ++i) {
    if (is_trap[i])
      traps.push_back(std::to_string(i % map.columns) + ',' + std::to_string(i / map.columns));
  }
  return traps;
}

TEST(BuiltinWorlds, LoadWithNoWarningsAndHaveRoomForAllTheirPlayers) {
  std::vector<std::pair<std::string, sim::WorldKind>> kinds;
  for (const config::WorldSettings& settings : config::load_settings({}, {}).worlds) {
    SCOPED_TRACE(settings.name);
    const config::MapFile loaded = config::load_game(settings);
    const sim::Game& game = loaded.game;
    EXPECT_THAT(loaded.warnings, testing::IsEmpty());
    kinds.emplace_back(settings.name, game.kind);
    sim::World world{std::make_shared<const sim::Game>(game)};
    world.populate();
    const sim::EntitySpec player = game.spec_of(sim::kPlayerKind);
    ASSERT_GE(settings.max_players, settings.name == "flags" ? 8 : 100);
    for (int i = 0; i < settings.max_players; ++i) {
      const std::optional<sim::Position> place = world.find_place_for(player);
      ASSERT_TRUE(place && world.spawn(player, *place)) << i;
    }
  }
  EXPECT_THAT(kinds, testing::ElementsAre(std::pair{"town", sim::WorldKind::kTopDown},
                                          std::pair{"caves", sim::WorldKind::kSideView},
                                          std::pair{"towers", sim::WorldKind::kIsometric},
                                          std::pair{"keep", sim::WorldKind::kSectors},
                                          std::pair{"flags", sim::WorldKind::kTopDown},
                                          std::pair{"dungeon", sim::WorldKind::kTopDown}));
}

// These two allow much less than a player can do: no platform, spring, wall jump or glide.

TEST(BuiltinWorlds, TheCavesTrapNobody) {
  const auto map = builtin_game("caves").game.levels[0].map;
  const auto is_open = [&](sim::Cell cell) {
    // A slope of the floor has its top left or right corner free, and one of the ceiling has not.
    const auto corner = [&](int x) {
      return !map->hits_wall(sim::box_at({cell.column * 32 + x, cell.row * 32 + 2}, {1, 1}));
    };
    return corner(6) || corner(25);
  };
  const auto holds = [&](sim::Cell cell) {
    const sim::TileKind& here = map->kind_at(cell);
    const sim::TileKind& below = map->kind_at({cell.column, cell.row + 1});
    return here.ladder || here.water || here.shape || below.ladder || below.one_way_top ||
           !is_open({cell.column, cell.row + 1});
  };
  const auto moves_from = [&](sim::Cell from) {
    std::vector<sim::Cell> ends;
    if (!is_open(from) || !holds(from)) return ends;
    if (map->kind_at(from).water && is_open({from.column, from.row + 1})) {
      ends.push_back({from.column, from.row + 1});
    }
    for (sim::Cell top = from; top.row >= from.row - 3 && is_open(top); --top.row) {
      for (const int side : {-1, 0, 1}) {
        sim::Cell end{top.column + side, top.row};
        if (!is_open(end)) continue;
        while (!holds(end)) ++end.row;
        ends.push_back(end);
      }
    }
    return ends;
  };
  EXPECT_THAT(traps_of(*map, moves_from), testing::IsEmpty());
}

TEST(BuiltinWorlds, TheTowersTrapNobody) {
  const auto map = builtin_game("towers").game.levels[0].map;
  const auto moves_from = [&](sim::Cell from) {
    std::vector<sim::Cell> ends;
    const sim::TileKind& here = map->kind_at(from);
    for (const auto [x, y] : {sim::Point{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {0, 0}}) {
      const sim::Cell to{from.column + x, from.row + y};
      if (here.solid || !map->contains(to) || map->kind_at(to).solid) continue;
      if (map->kind_at(to).floor_height <= here.floor_height + here.ramp.rise + 8)
        ends.push_back(to);
    }
    return ends;
  };
  EXPECT_THAT(traps_of(*map, moves_from), testing::IsEmpty());
}

}  // namespace
}  // namespace sidestep::test
