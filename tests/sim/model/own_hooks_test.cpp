#include <gtest/gtest.h>

#include "tests/sim/stage.hpp"

namespace sidestep::sim {
namespace {

TEST(OwnHooks, TheMoverHearsEachNoticeAfterTheThing) {
  Stage stage{open_map({{2, 0}})};
  const EntityId id = stage.spawn({.size = {16, 16}}, {8, 8});
  stage.spawn({.size = {4, 4}, .solid = false}, {26, 8});
  stage.listen(true);
  stage.world.slide(id, pixels(100, 0));
  EXPECT_EQ(stage.heard(), (Lines{"crossed e1", "e0 crossed e1", "entered 1,0", "e0 entered 1,0",
                                  "uncrossed e1", "e0 uncrossed e1", "exited 0,0", "e0 exited 0,0",
                                  "bumped 2,0", "e0 bumped 2,0"}));
}

TEST(OwnHooks, ABulletDespawnsItselfOnAWallThatHasNoHooks) {
  class Bullet : public Hooks {
   public:
    [[nodiscard]] bool hears(Notice notice) const override { return notice == Notice::kBumped; }
  };
  Stage stage{open_map({{2, 0}})};
  const auto bullet = std::make_shared<Bullet>();
  bullet->hear = [&](Notice notice, const Contact& contact) {
    EXPECT_EQ(notice, Notice::kBumped);
    EXPECT_EQ(contact.heading, Heading::kEast);
    stage.world.despawn(contact.mover);
  };
  stage.world.set_behaviours({.movers = {bullet}});
  const EntityId id = stage.spawn({.size = {4, 4}}, {8, 8});
  EXPECT_EQ(stage.world.slide(id, pixels(100, 0)), (MoveResult{Outcome::kCancelled, 52}));
  EXPECT_EQ(stage.world.find(id), nullptr);
}

TEST(OwnHooks, TheMoverHearsOfATileBeforeThatTileSendsItAway) {
  Stage stage{open_map()};
  const EntityId id = stage.spawn({.size = {16, 16}}, {16, 8});
  stage.listen(true);
  stage.on_notice = [&](Notice notice, const Contact&) {
    if (notice == Notice::kEntered) stage.world.jump_to(id, position_of({8, 8}));
  };
  stage.world.slide(id, pixels(1, 0));
  EXPECT_EQ(stage.heard(), (Lines{"entered 1,0", "e0 entered 1,0", "exited 1,0", "e0 exited 1,0"}));
}

TEST(OwnHooks, TheMoverCanStillReadAThingThatBreaksWhenBumped) {
  Stage stage{open_map()};
  const EntityId id = stage.spawn({}, {0, 0});
  const EntityId vase = stage.spawn({}, {32, 0});
  stage.listen(true);
  stage.on_notice = [&](Notice notice, const Contact&) {
    if (notice == Notice::kBumped) stage.world.despawn(vase);
  };
  EXPECT_EQ(stage.world.slide(id, pixels(1, 0)).outcome, Outcome::kDone);
  EXPECT_EQ(stage.heard("bumped"), (Lines{"bumped e1", "e0 bumped e1"}));
}

TEST(Reloading, BehavioursAreReplacedBetweenCallsOnly) {
  Stage stage{open_map()};
  const EntityId id = stage.spawn({.size = {16, 16}}, {24, 8});
  stage.listen();
  EXPECT_EQ(stage.heard(), Lines{});
  stage.on_notice = [&](Notice, const Contact&) { EXPECT_FALSE(stage.world.set_behaviours({})); };
  stage.world.slide(id, pixels(8, 0));
  EXPECT_EQ(stage.heard(), Lines{"exited 0,0"});
  EXPECT_TRUE(stage.world.set_behaviours({}));
  stage.world.slide(id, pixels(64, 0));
  EXPECT_EQ(stage.heard(), Lines{});
}

TEST(Reloading, ANameMeansEveryKindThatHasIt) {
  TileMap first = open_map();
  TileMap second = open_map();
  paint(first, {0, 0}, {.name = "lava"});
  paint(second, {0, 0}, {.name = "ice"});
  paint(second, {1, 0}, {.name = "lava"});
  const Game game =
      game_with({first, second}, {{.name = "door"}, {.name = "key"}, {.name = "door"}});
  const auto hooks = std::make_shared<Behaviour>();
  Behaviours all;
  EXPECT_TRUE(all.set_tiles(game, "lava", hooks));
  EXPECT_TRUE(all.set_entities(game, "door", hooks));
  EXPECT_FALSE(all.set_areas(game, "door", hooks));
  EXPECT_EQ(all.tiles, (std::vector<Behaviours::List>{{{}, {}, hooks}, {{}, {}, {}, hooks}}));
  EXPECT_EQ(all.entities, (Behaviours::List{{}, hooks, {}, hooks}));
}

}  // namespace
}  // namespace sidestep::sim
