// Running and jumping, through real worlds.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/players/steer.hpp"
#include "tests/sim/characters/yard.hpp"
#include "tests/sim/predict/course.hpp"

namespace sidestep::test {
namespace {

using enum sim::WorldKind;

constexpr sim::Intent kJumping{.buttons = sim::kJumpButton};
constexpr sim::Stick kUpward{0, -127};
constexpr sim::Stick kDownward{0, 127};

sim::Game runway(sim::WorldKind kind, int tick_rate) {
  const std::string_view air = "....................";
  if (kind == kIsometric) return ground_of(kind, {".@.................."}, tick_rate);
  return ground_of(kind, {air, air, air, ".@..................", "####################"},
                   tick_rate);
}

struct Leap {
  int height = 0;
  int length = 0;
};

/// At a run, from the tick of the press to the end of the tick in which it lands.
Leap leap(sim::WorldKind kind, int tick_rate, double hold_seconds) {
  Yard yard{runway(kind, tick_rate)};
  yard.play(tick_rate / 2, {kEastward});
  const int floor = yard.height();
  const int start = yard.box().left;
  Leap leap;
  for (int tick = 0; tick == 0 || (yard.height() > floor && tick < 500); ++tick) {
    const bool holds = tick < std::lround(hold_seconds * tick_rate);
    yard.play(1, {kEastward, holds ? sim::kJumpButton : 0U});
    leap = {std::max(leap.height, yard.height() - floor), yard.box().left - start};
  }
  return leap;
}

TEST(Feel, AJumpIsTheSameAtAnyTickRate) {
  for (const sim::WorldKind kind : {kSideView, kIsometric}) {
    const std::array leaps{leap(kind, 20, 2), leap(kind, 30, 2), leap(kind, 60, 2)};
    for (int Leap::* measure : {&Leap::height, &Leap::length}) {
      const auto [least, most] = std::ranges::minmax(leaps, {}, measure);
      EXPECT_GT(least.*measure, 20);
      EXPECT_LE(most.*measure, least.*measure * 1.05);
    }
  }
}

TEST(Feel, AJumpThatIsLetGoIsLower) {
  const int full = leap(kSideView, 30, 2).height;
  for (const int tick_rate : {20, 30, 60}) {
    // 0.1 s at 110 px/s, and then 110 * 110 / (2 * 900).
    EXPECT_NEAR(leap(kSideView, tick_rate, 0.1).height, 17.7, 1);
  }
  EXPECT_GT(full, 28);
}

TEST(Feel, CoyoteTimeLastsExactlyItsTicks) {
  for (const int late : {0, 2, 3}) {
    Yard yard{ground_of(kSideView, {"......", "@.....", "#.....", "......", "......", "......"})};
    ASSERT_EQ(yard.tuning().jump.coyote_time, 3);
    while (yard.world.sense(yard.player).floor) yard.play(1, {kEastward});
    yard.play(late, {kEastward});
    yard.world.jump(yard.player, sim::pixels(10, 0));  // Out of reach of a wall jump.
    yard.play(1, kJumping);
    EXPECT_EQ(yard.move(), late < 3 ? "jump" : "fall") << late;
  }
}

TEST(Feel, APressJustBeforeLandingCounts) {
  const auto drop = [](Yard& yard) { yard.world.jump(yard.player, sim::pixels(0, -40)); };
  Yard rehearsal{runway(kSideView, 30)};
  ASSERT_EQ(rehearsal.tuning().jump.buffer_time, 2);
  drop(rehearsal);
  const int ticks = rehearsal.play_until("fall") + rehearsal.play_until("stand") - 1;
  for (const int early : {1, 2, 3}) {
    Yard yard{runway(kSideView, 30)};
    drop(yard);
    yard.play(ticks - early);
    yard.play(10, kJumping);
    EXPECT_EQ(yard.seen.contains("jump"), early <= 2) << early;
  }
}

TEST(Feel, HoldingJumpJumpsOnceUnlessAPressWasMerged) {
  Yard yard{runway(kSideView, 30)};
  yard.play(40, kJumping);
  EXPECT_EQ(yard.move(), "stand");
  yard.play(1, {.buttons = sim::kJumpButton, .pressed = sim::kJumpButton});
  EXPECT_EQ(yard.move(), "jump");
}

TEST(Feel, ACeilingEndsAJump) {
  Yard yard{ground_of(kSideView, {"###", ".@.", "###"})};
  yard.play(4, kJumping);
  EXPECT_EQ(yard.move(), "fall");
}

TEST(Feel, WallJumpsClimbAShaft) {
  std::vector<std::string_view> rows(12, "#..#");
  rows.insert(rows.end(), {"#@.#", "####"});
  Yard yard{ground_of(kSideView, rows)};
  const int floor = yard.height();
  yard.play(3, kJumping);
  for (const sim::Stick toward : {kEastward, kWestward, kEastward, kWestward}) {
    yard.play_until("wall_slide", {toward, sim::kJumpButton});
    yard.play(1, {toward});
    yard.play(1, {toward, sim::kJumpButton});
    EXPECT_EQ(yard.move(), "jump");
  }
  EXPECT_GT(yard.height() - floor, 80);
}

TEST(Feel, JumpsUpThroughAOneWayFloorAndDropsBack) {
  Yard yard{ground_of(kSideView, {"...", "...", "---", ".@.", "###"})};
  yard.world.jump(yard.player, sim::pixels(0, -8));
  set_velocity(yard.world, yard.player, {.up = sim::Fixed::from_pixels(8)});
  yard.play(30);
  EXPECT_EQ(yard.box().bottom, 32);
  yard.play(30, {kDownward, sim::kJumpButton});
  EXPECT_EQ(yard.box().bottom, 64);
  EXPECT_FALSE(yard.seen.contains("jump"));
}

TEST(Feel, ClimbsALadderToItsTopAndBack) {
  Yard yard{ground_of(kSideView, {"...", "...", "#H#", ".H.", "@H.", "###"})};
  yard.world.jump(yard.player, sim::pixels(16, 0));
  yard.play(60, {kUpward});
  EXPECT_EQ(yard.box().bottom, 32);
  EXPECT_EQ(yard.move(), "stand");
  yard.play(10, {kDownward});
  const int hanging = yard.box().bottom;
  yard.play(10);
  EXPECT_EQ(yard.box().bottom, hanging);
  EXPECT_EQ(yard.move(), "climb");
  yard.play(60, {kDownward});
  EXPECT_EQ(yard.box().bottom, 80);
  EXPECT_EQ(yard.move(), "stand");
}

TEST(Feel, ClimbsALadderUpACliff) {
  Yard yard{ground_of(kIsometric, {"@H333"})};
  yard.play(80, {kEastward});
  EXPECT_TRUE(yard.seen.contains("climb"));
  EXPECT_EQ(yard.height(), 48);
  EXPECT_EQ(yard.box().right, 80);
}

TEST(Feel, FloatsStillInWaterAndJumpsOut) {
  for (const sim::Game& game :
       {ground_of(kSideView, {"......", "......", "@.....", "#~~~##", "#~~~##", "######"}),
        ground_of(kIsometric, {"@~~~.."})}) {
    Yard yard{game};
    const int bank = yard.height();
    yard.play_until("swim", {kEastward});
    yard.play(60);
    yard.seen.clear();
    const int afloat = yard.height();
    yard.play(40, {kEastward});
    EXPECT_EQ(yard.height(), afloat);
    EXPECT_EQ(yard.seen, (std::set<std::string>{"idle", "swim"}));
    yard.play(40, {kEastward, sim::kJumpButton});
    EXPECT_EQ(yard.height(), bank);
  }
}

TEST(Feel, SlidesFurtherOnIce) {
  const auto skid = [](std::string_view floor) {
    Yard yard{ground_of(kSideView, {"@...........", floor})};
    yard.play(30, {kEastward});
    const int start = yard.box().left;
    yard.play(30);
    return yard.box().left - start;
  };
  // 90 * 90 / (2 * 1000), and ten times that.
  EXPECT_NEAR(skid("############"), 4, 1);
  EXPECT_NEAR(skid("####________"), 40, 2);
}

TEST(Feel, AmongSectorsThrustMeetsFrictionAndNobodyJumps) {
  Yard yard{sector_course(35)};
  double momentum = 0;
  for (int tic = 0; tic < 6; ++tic) {
    momentum = momentum * 29 / 32 + 50.0 / 32;
    yard.play(1, {kEastward, sim::kJumpButton});
    EXPECT_NEAR(static_cast<double>(yard.velocity().x.raw) / sim::Fixed::kOne, momentum, 0.002);
  }
  EXPECT_FALSE(yard.seen.contains("jump"));
  yard.play(70);
  EXPECT_EQ(yard.velocity(), sim::Velocity{});
}

TEST(Feel, APlainWalkerGoesExactlyAsSteerTakesIt) {
  for (const bool by_tiles : {false, true}) {
    sim::Game game = obstacle_course();
    game.entity_kinds[0].spec.tile_mover = by_tiles;
    Yard played{game};
    Yard steered{game};
    RestlessThumb thumb{3};
    RestlessFingers fingers{3};
    for (int tick = 0; tick < 1500; ++tick) {
      const sim::Stick stick = thumb.next();
      played.play(1, {stick, fingers.next()});
      steer(steered.world, steered.player, stick, game.spec_of(0).speed);
      steered.world.tick();
      ASSERT_EQ(*played.world.find(played.player), *steered.world.find(steered.player)) << tick;
    }
  }
}

}  // namespace
}  // namespace sidestep::test
