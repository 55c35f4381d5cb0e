// Faults with one-way floors, moving platforms and slopes that other engines have shipped.

#include <gtest/gtest.h>

#include "tests/sim/ground/yard.hpp"

namespace sidestep::sim {
namespace {

const EntitySpec kTallBox{.size = {16, 32}};

enum class OneWay : std::uint8_t { kTile, kNoEntry, kEntity };

/// Each way of making one-way floors out of these cells, in a side-view world.
class KnownOneWayBugs : public testing::TestWithParam<OneWay> {
 protected:
  Stage& stage_with(TileMap map, const std::vector<Cell>& cells) {
    TileKind kind;
    if (GetParam() == OneWay::kTile) kind.one_way_top = 0;
    if (GetParam() == OneWay::kNoEntry) kind.no_entry.add(Heading::kSouth);
    for (const Cell cell : cells) paint(map, cell, kind);
    Stage& stage = stage_.emplace(game_of_kind(WorldKind::kSideView, map));
    for (const Cell cell : cells) {
      if (GetParam() != OneWay::kEntity) break;
      stage.spawn({.one_way = true}, {cell.column * 32, cell.row * 32});
    }
    stage.listen();
    return stage;
  }

 private:
  std::optional<Stage> stage_;
};

TEST_P(KnownOneWayBugs, AJumpThatFallsShortIsNotLiftedOnTop) {
  for (const auto& [peak, rest] : {std::pair{100, 160}, {97, 160}, {96, 96}, {95, 96}}) {
    Stage& stage = stage_with(open_map({{0, 5}, {1, 5}, {2, 5}}), {{0, 3}, {1, 3}, {2, 3}});
    Puppet body{stage, stage.spawn(kTallBox, {40, 128})};
    body.travel({.up = 160 - peak}, Gait::kAir);
    ASSERT_EQ(body.at().y + 32, peak);
    body.tick({}, 30);
    EXPECT_EQ(body.at().y + 32, rest) << "from " << peak;
  }
}

TEST_P(KnownOneWayBugs, TheSideIsOpen) {
  Stage& stage = stage_with(open_map(), {{2, 3}});
  Puppet body{stage, stage.spawn(kTallBox, {40, 80})};
  for (int tick = 0; tick < 16; ++tick) {
    EXPECT_EQ(body.travel({.x = 4, .up = -1}, Gait::kAir).outcome, Outcome::kDone);
    EXPECT_EQ(body.contacts(), Contacts{});
  }
  EXPECT_EQ(body.at(), (Point{104, 96}));
  EXPECT_EQ(stage.heard("bumped"), Lines{});
}

TEST_P(KnownOneWayBugs, AWallDoesNotMakeItSolidFromBelow) {
  Stage& stage = stage_with(open_map({{3, 0}, {3, 1}, {3, 2}, {3, 3}, {3, 4}, {3, 5}}), {{2, 3}});
  Puppet body{stage, stage.spawn(kTallBox, {80, 128})};
  for (int tick = 0; tick < 10; ++tick) {
    EXPECT_EQ(body.travel({.x = 2, .up = 8}, Gait::kAir).left.up, Fixed::from_pixels(8));
    // For one tick its feet are level with the top, and only its speed says that it is in the air.
    EXPECT_EQ(body.contacts().floor, body.at().y == 64);
  }
  EXPECT_EQ(body.at(), (Point{80, 48}));
  for (const std::string& bump : stage.heard("bumped")) EXPECT_TRUE(bump.starts_with("bumped 3,"));
}

INSTANTIATE_TEST_SUITE_P(Kinds, KnownOneWayBugs,
                         testing::Values(OneWay::kTile, OneWay::kNoEntry, OneWay::kEntity));

void ride_up_and_down(bool one_way, bool rider_first, bool is_crate) {
  Stage stage{game_of_kind(WorldKind::kSideView, open_map(),
                           {lift_kind({96, 8}, {.y = -160}, 4, one_way)})};
  if (!rider_first) stage.place("lift", {0, 320});
  Puppet body{stage, stage.spawn({.size = {16, 32}, .kind = 9, .falls = is_crate}, {40, 288})};
  if (rider_first) stage.place("lift", {0, 320});
  for (int tick = 1; tick <= 80; ++tick) {
    is_crate ? run_solids(stage) : body.tick();
    ASSERT_TRUE(body.contacts().floor) << "tick " << tick;
    ASSERT_EQ(body.at(), (Point{40, 128 + 4 * std::abs(40 - tick)})) << "tick " << tick;
  }
}

TEST(KnownGroundBugs, ARiderDoesNotSinkThroughARisingPlatform) {
  for (int variant = 0; variant < 8; ++variant) {
    SCOPED_TRACE(variant);
    ride_up_and_down((variant & 1) != 0, (variant & 2) != 0, (variant & 4) != 0);
  }
}

TEST(KnownGroundBugs, APlatformsSideDoesNotHaltAFall) {
  Stage stage{game_of_kind(WorldKind::kSideView, open_map(), {lift_kind({32, 320}, {200}, 2)})};
  stage.place("lift", {0, 0});
  Puppet body{stage, stage.spawn(kTallBox, {32, 0})};
  for (int tick = 0; tick < 20; ++tick) {
    run_solids(stage);
    EXPECT_EQ(body.travel({.up = -4}, Gait::kAir).outcome, Outcome::kDone);
    EXPECT_FALSE(body.contacts().floor);
  }
  EXPECT_EQ(body.at(), (Point{72, 80}));
}

TEST(KnownGroundBugs, AnIdleBodyDoesNotCreepDownASlope) {
  // The pixels whose centres are under the line from (0, 128) to (128, 64).
  const TileMap map = carved_map({32, 32}, 6, [](Point pixel) {
    return pixel.x < 128 && 2 * (2 * pixel.y + 1) + 2 * pixel.x + 1 >= 512;
  });
  for (const int lips : {0, 6}) {
    Stage stage{game_of_kind(WorldKind::kSideView, map)};
    Puppet body{stage, stage.spawn({.size = {16, 32}, .lips = Lips::all(lips)}, {48, 64})};
    body.tick({}, 600);
    EXPECT_EQ(body.at(), (Point{48, 64}));
    for (int tick = 0; tick < 600; ++tick) body.travel({.up = -3}, Gait::kAir);
    EXPECT_EQ(body.at(), (Point{48, 64})) << "when gravity never lets up";

    body.tick({2, 0}, 16);
    EXPECT_EQ(body.at(), (Point{80, 48}));
    body.tick({-2, 0}, 16);
    EXPECT_EQ(body.at(), (Point{48, 64}));
    EXPECT_EQ(body.ticks_in_air, 0);
  }
}

}  // namespace
}  // namespace sidestep::sim
