// The ground under real characters, a whole tick at a time.

#include <gtest/gtest.h>

#include "sim/characters/controls.hpp"
#include "sim/characters/settings.hpp"
#include "sim/characters/tick.hpp"
#include "tests/sim/ground/yard.hpp"

namespace sidestep::sim {
namespace {

Game with_a_hero(Game game) {
  EntityKind& player = game.entity_kinds[kPlayerKind];
  player.spec = {.size = {16, 32}, .speed = Fixed::from_pixels(4), .depth = 32, .step_height = 8};
  player.tuning = tuning_of(default_settings(game.kind, player.spec.size), game.tick_rate);
  return game;
}

/// Plays a tick, and gives the name of the move state that it leaves the hero in.
std::string_view play_as(const Puppet& hero, const Intent& intent = {}) {
  const PlayerIntent player{hero.id, intent};
  play_tick(hero.stage.world, {&player, 1});
  return move_state_names()[appearance_of(hero.stage.world, hero.id).move];
}

TEST(CharactersOnGround, ARiderStandsAllTheWayUpAndDown) {
  for (int variant = 0; variant < 4; ++variant) {
    const EntityKind lift = lift_kind({96, 8}, {.y = -160}, 4, variant / 2 == 0);
    Stage stage{with_a_hero(game_of_kind(WorldKind::kSideView, open_map(), {lift}))};
    if (variant % 2 == 0) stage.place("lift", {0, 320});
    const Puppet hero{stage, stage.place("player", {40, 288})};
    if (variant % 2 == 1) stage.place("lift", {0, 320});
    for (int tick = 1; tick <= 80; ++tick) {
      ASSERT_EQ(play_as(hero), "stand");
      ASSERT_EQ(hero.at(), (Point{40, 128 + 4 * std::abs(40 - tick)}));
    }
  }
}

TEST(CharactersOnGround, RisingLevelWithAOneWayTopIsNoLanding) {
  TileMap map = open_map({{3, 0}, {3, 1}, {3, 2}, {3, 3}, {3, 4}, {3, 5}});
  paint(map, {2, 3}, {.one_way_top = 0});
  Stage stage{with_a_hero(game_of_kind(WorldKind::kSideView, map))};
  const Puppet hero{stage, stage.place("player", {80, 64})};
  set_velocity(stage.world, hero.id, {.up = Fixed::from_pixels(8)});
  EXPECT_EQ(play_as(hero, {.stick = {kFullTilt, 0}}), "fall");
  EXPECT_LT(hero.at().y, 64);
}

TEST(CharactersOnGround, RunsOverAHillWithoutFalling) {
  Stage stage{with_a_hero(game_of_kind(WorldKind::kSideView, side_map({".........",  //
                                                                       ".../`....",  //
                                                                       "../##`...",  //
                                                                       "#########"})))};
  const Puppet hero{stage, stage.place("player", {8, 64})};
  for (int tick = 0; tick < 55; ++tick) ASSERT_EQ(play_as(hero, {.stick = {kFullTilt, 0}}), "run");
  EXPECT_GT(hero.at().x, 192);
  EXPECT_EQ(hero.at().y, 64);
}

TEST(CharactersOnGround, ClimbsALadderStandsOnItAndClimbsDown) {
  Stage stage{with_a_hero(game_of_kind(WorldKind::kSideView, side_map({".", ".", "x", "x", "#"})))};
  const Puppet hero{stage, stage.place("player", {8, 96})};
  EXPECT_EQ(play_as(hero, {.stick = {0, -kFullTilt}}), "climb");
  for (int tick = 0; tick < 60; ++tick) play_as(hero, {.stick = {0, -kFullTilt}});
  EXPECT_EQ(play_as(hero), "stand");
  EXPECT_EQ(hero.at().y, 32);
  for (int tick = 0; tick < 60; ++tick) play_as(hero, {.stick = {0, kFullTilt}});
  EXPECT_EQ(play_as(hero), "stand");
  EXPECT_EQ(hero.at().y, 96);
}

TEST(CharactersOnGround, ClimbsACliffByALadderOnEitherTile) {
  for (const char* row : {".x999", "..LLL"}) {
    const TileMap map = height_map({row}, {{'L', {.floor_height = 72, .ladder = true}}});
    Stage stage{with_a_hero(game_of_kind(WorldKind::kIsometric, map))};
    const Puppet hero{stage, stage.place("player", {8, 0})};
    for (int tick = 0; tick < 90; ++tick) play_as(hero, {.stick = {kFullTilt, 0}});
    EXPECT_EQ(hero.at(), (Point{144, 0})) << row;
    EXPECT_EQ(hero.elevation(), 72) << row;
  }
}

TEST(CharactersOnGround, ARiderWhoIsTeleportedIntoTheAirFallsAndStands) {
  TileMap map = open_map({{10, 4}});
  paint(map, {2, -1}, {.behaviour = Teleport{{336, 16}}});
  Stage stage{with_a_hero(game_of_kind(WorldKind::kSideView, map, {lift_kind({64, 8}, {200}, 7)}))};
  stage.place("lift", {0, 0});
  const Puppet hero{stage, stage.place("player", {38, -32})};
  play_as(hero);
  play_as(hero);
  EXPECT_EQ(hero.at(), (Point{328, 0}));
  EXPECT_EQ(play_as(hero), "fall");
  for (int tick = 0; tick < 30; ++tick) play_as(hero);
  EXPECT_EQ(play_as(hero), "stand");
  EXPECT_EQ(hero.at(), (Point{328, 96}));
}

}  // namespace
}  // namespace sidestep::sim
