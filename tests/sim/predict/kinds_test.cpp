// Prediction of states, heights, platforms and sectors.
#include <gtest/gtest.h>

#include <set>

#include "sim/characters/controls.hpp"
#include "sim/predict/payloads.hpp"
#include "tests/sim/characters/grounds.hpp"
#include "tests/sim/predict/duet.hpp"

namespace sidestep::test {
namespace {

/// Plays at random. Gives the names of the states that were predicted.
std::set<std::string_view> romp(Duet& duet, std::uint64_t seed, int ticks) {
  RestlessThumb thumb{seed};
  RestlessFingers fingers{seed};
  std::set<std::string_view> states;
  for (int tick = 0; tick < ticks; ++tick) {
    if (tick < 20) {
      duet.run(1, {}, tick == 15 ? sim::kSitButton : 0U);  // Chance seldom keeps still for it.
    } else {
      duet.run(1, thumb.next(), fingers.next(), tick / 100 % 2 * tick * 97);
    }
    const SidestepPose pose = duet.own_pose();
    states.insert({sim::move_state_names()[static_cast<std::size_t>(pose.move_state)],
                   sim::action_state_names()[static_cast<std::size_t>(pose.action_state)]});
  }
  return states;
}

/// Only the server knows where the dead come back, so here they never do.
sim::Game with_no_crushing(sim::Game game) {
  std::erase_if(game.placements, [](const sim::Placement& one) { return one.kind == kHoist; });
  return game;
}

TEST(PredictedStates, ALonePlayerNeedsNoCorrections) {
  std::set<std::string_view> states;
  for (const sim::Game& game : {ground_of(sim::WorldKind::kTopDown, {"t...#.", ".@.>.T", "..c..."}),
                                side_view_course(), isometric_course(), sector_course()}) {
    for (std::uint64_t seed = 1; seed <= 2; ++seed) {
      Duet duet{with_no_crushing(game)};
      states.merge(romp(duet, seed, 700));
      EXPECT_EQ(duet.corrections(), 0) << static_cast<int>(game.kind) << " with seed " << seed;
    }
  }
  states.insert("stunned");  // It takes somebody else.
  EXPECT_EQ(states.size(), sim::move_state_names().size() + sim::action_state_names().size())
      << testing::PrintToString(states);
}

TEST(PredictedStates, ARiderIsDrawnOnItsPlatform) {
  for (const std::string_view row : {"f.......", "h......."}) {
    const std::string_view air = "........";
    Duet duet{ground_of(sim::WorldKind::kSideView, {air, air, air, "@.......", row, air})};
    const std::uint32_t platform = Duet::id_of(duet.first(row[0] == 'f' ? kFerry : kHoist));
    duet.run(20);
    const double along = duet.own_pose(10).x - duet.pose(platform, 10).value().x;
    std::set<double> places;
    for (int tick = 0; tick < 120; ++tick) {
      duet.run(1);
      const SidestepPose rider = duet.own_pose(10);
      const SidestepPose floor = duet.pose(platform, 10).value();
      ASSERT_NEAR(rider.x - floor.x, along, 0.01);
      ASSERT_NEAR(rider.y + 11, floor.y, 0.01);
      places.insert(rider.predicted_x + rider.predicted_y);
    }
    EXPECT_GT(places.size(), 25);
    EXPECT_EQ(duet.corrections(), 0);
  }
}

TEST(PredictedStates, OpensADoorRidesALiftAndTakesATeleporter) {
  Duet duet{sector_course()};
  const auto walk_to = [&](double x) {
    for (int tick = 0; tick < 300 && duet.own_pose().predicted_x < x; ++tick) duet.run(1, {50, 0});
    ASSERT_GE(duet.own_pose().predicted_x, x);
  };
  walk_to(260);
  duet.run(1, {}, sim::kUseButton);
  duet.run(2);
  EXPECT_LT(duet.shown_floor(kLiftSector), 96);
  EXPECT_FALSE(duet.world.sector({kLiftSector})->move) << "the server has not heard";
  walk_to(305);
  duet.run(30);
  ASSERT_EQ(duet.own_pose().elevation, 16);
  for (int tick = 0; tick < 100; ++tick) {
    duet.run(1);
    ASSERT_NEAR(duet.own_pose(10).elevation, duet.shown_floor(kLiftSector, 10), 0.01);
  }
  EXPECT_EQ(duet.own_pose().elevation, 96);
  for (int tick = 0; tick < 100 && duet.own().jumps == 0; ++tick) duet.run(1, {127, 0});
  EXPECT_EQ(duet.own().jumps, 1);
  duet.run(30, {127, 0});
  EXPECT_EQ(duet.corrections(), 0);
}

TEST(PredictedStates, ABlowIsCorrectedOnce) {
  Duet duet{ground_of(sim::WorldKind::kIsometric, {"@......."})};
  const sim::Fixed push = sim::Fixed::from_pixels(5);
  deal_hit(duet.world, {.target = duet.player, .knockback = {push, {}, push}, .stun_ticks = 20});
  duet.run(40, {127, 0});
  EXPECT_EQ(duet.corrections(), 1);
}

TEST(PredictedStates, APlainWalkersStatesCostTwoBytes) {
  sim::Game game = course_of({{"@......."}});
  game.entity_kinds[0].spec.speed = sim::Fixed::from_pixels(4);
  Duet duet{game};
  std::string standing;
  pack_own(duet.world, duet.own(), 0, standing);
  duet.run(10, {127, 0}, UINT32_MAX);
  ASSERT_TRUE(duet.world.set_motion(duet.player, {}));
  std::string running;
  pack_own(duet.world, duet.own(), 0, running);
  EXPECT_EQ(standing.size(), 1);
  EXPECT_EQ(running.size(), 3);
}

TEST(PredictedStates, PlanesThatAreCutOrImpossibleAreRefused) {
  sim::SectorState state{{1}, {}, sim::Fixed::from_pixels(90), sim::PlaneMove{.speed = {1}}};
  const std::string bytes = sim::pack_plane(state);
  EXPECT_EQ(sim::unpack_plane(bytes), state);
  EXPECT_FALSE(sim::unpack_plane(bytes.substr(0, bytes.size() - 1)));
  state.floor = {INT64_MAX};
  EXPECT_FALSE(sim::unpack_plane(sim::pack_plane(state)));
}

}  // namespace
}  // namespace sidestep::test
