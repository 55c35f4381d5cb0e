// Tiles that change the speed of what walks on them.
#include <gtest/gtest.h>

#include "sim/players/steer.hpp"
#include "tests/sim/characters/yard.hpp"
#include "tests/sim/predict/duet.hpp"

namespace sidestep::test {
namespace {

constexpr std::array kKindsWithPace{sim::WorldKind::kTopDown, sim::WorldKind::kSideView,
                                    sim::WorldKind::kIsometric};

/// The ice of `ground_of` becomes mud, and its water a web. Players go 4 pixels a tick at once.
sim::Game muddy(sim::WorldKind kind, const std::vector<std::string_view>& rows, double pace) {
  sim::Game game = ground_of(kind, rows);
  auto map = std::make_shared<sim::TileMap>(*game.levels[0].map);
  for (sim::TileKind& tile : map->kinds) {
    if (tile.grip == sim::kUsualGrip && !tile.water) continue;
    tile = {.solid = tile.solid, .pace = sim::Fixed::from_decimal(pace)};
  }
  game.levels[0].map = map;
  game.entity_kinds[0].spec.speed = sim::Fixed::from_pixels(4);
  game.entity_kinds[0].tuning->acceleration = {};
  for (const int id : {0, 1}) game.entity_kinds[id].tuning->shoot.enabled = false;
  return game;
}

/// Mud from the second column on: under the player's row in side view, and otherwise in it.
sim::Game mud_lane(sim::WorldKind kind, double pace) {
  if (kind == sim::WorldKind::kSideView) return muddy(kind, {"@...........", "#___________"}, pace);
  return muddy(kind, {"@___________"}, pace);
}

/// How far `go` takes the player, from the third column.
int waded(const sim::Game& game, const std::function<void(Yard&)>& go) {
  Yard yard{game};
  EXPECT_EQ(yard.world.jump(yard.player, sim::pixels(32, 0)).outcome, sim::Outcome::kDone);
  const int start = yard.box().left;
  go(yard);
  return yard.box().left - start;
}

void run_east(Yard& yard) { yard.play(8, {kEastward}); }

void walk_east(Yard& yard) {
  yard.world.walk(yard.player, sim::Course::along(sim::Facing::kEast));
  yard.play(8);
}

TEST(Pace, ScalesRunsWalksStepsAndSteering) {
  const auto step = [](Yard& yard) {
    yard.world.step(yard.player, sim::Course::along(sim::Facing::kEast));
  };
  const auto steer = [](Yard& yard) {
    sim::steer(yard.world, yard.player, kEastward, sim::Fixed::from_pixels(4));
  };
  for (const sim::WorldKind kind : kKindsWithPace) {
    for (const double pace : {0.25, 1.0, 2.0}) {
      SCOPED_TRACE(testing::Message{} << "kind " << static_cast<int>(kind) << " at " << pace);
      const sim::Game game = mud_lane(kind, pace);
      EXPECT_EQ(waded(game, run_east), 32 * pace);
      EXPECT_EQ(waded(game, walk_east), 32 * pace);
      EXPECT_EQ(waded(game, step), 4 * pace);
      EXPECT_EQ(waded(game, steer), 4 * pace);
    }
  }
}

TEST(Pace, InSideViewAlsoComesFromAnOpenTileAroundTheBody) {
  const sim::Game game = muddy(sim::WorldKind::kSideView, {"@~~~~~", "######"}, 0.5);
  EXPECT_EQ(waded(game, run_east), 16);
}

TEST(Pace, LeavesARollAlone) {
  const auto roll = [](Yard& yard) { yard.play(8, {kEastward, sim::kDodgeButton}); };
  EXPECT_EQ(waded(mud_lane(sim::WorldKind::kTopDown, 0.25), roll),
            waded(mud_lane(sim::WorldKind::kTopDown, 1), roll));
}

TEST(Pace, LengthensATileMoversGlideOnce) {
  for (const auto& [pace, tiles] : {std::pair{1.0, 4}, std::pair{0.5, 2}}) {
    sim::Game game = mud_lane(sim::WorldKind::kTopDown, pace);
    game.tile_movers = true;
    for (const auto go : {run_east, walk_east}) {
      EXPECT_EQ(waded(game,
                      [&](Yard& yard) {
                        go(yard);
                        go(yard);
                      }),
                16 * tiles)
          << pace;
    }
  }
}

TEST(Pace, OutOfRangeIsAFault) {
  for (const double pace : {0.0, -1.0, 16.5}) {
    EXPECT_TRUE(find_fault(mud_lane(sim::WorldKind::kTopDown, pace))
                    .value_or("")
                    .ends_with("must have a pace above 0, and up to 16"));
  }
}

TEST(Pace, IsPredictedWithNoCorrections) {
  for (const sim::WorldKind kind : kKindsWithPace) {
    for (const bool by_tiles : {false, true}) {
      if (by_tiles && kind != sim::WorldKind::kTopDown) continue;
      sim::Game game = muddy(kind, {".~.@..~.", "_.~.~.._", "#__##_#_"}, 0.3);
      game.tile_movers = by_tiles;
      Duet duet{game};
      RestlessThumb thumb{7};
      int ticks_in_mud = 0;
      for (int tick = 0; tick < 400; ++tick) {
        duet.run(1, thumb.next());
        ticks_in_mud += duet.world.sense(duet.player).pace != sim::kUsualPace ? 1 : 0;
      }
      EXPECT_GT(ticks_in_mud, 20) << static_cast<int>(kind) << " with seed 7";
      EXPECT_EQ(duet.corrections(), 0) << static_cast<int>(kind) << " with seed 7";
    }
  }
}

}  // namespace
}  // namespace sidestep::test
