// Prediction in worlds with gravity, with 150 ms of round trip.
#include <gtest/gtest.h>

#include <set>

#include "tests/server/pilot.hpp"
#include "tests/server/worlds/built_in.hpp"
#include "tests/sim/predict/course.hpp"

namespace sidestep::server {
namespace {

constexpr test::LinkConditions kFarLink{.delay = std::chrono::milliseconds{75}};

class RunningAndJumpingAlone : public testing::TestWithParam<const char*> {};

TEST_P(RunningAndJumpingAlone, NeedsNoCorrections) {
  const HostedWorld world = deserted_world(GetParam());
  std::set<std::string> states;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Rig rig{{world}, {}, seed};
    Pilot pilot{rig, kFarLink};
    test::RestlessThumb thumb{seed};
    sim::Random random{seed};
    std::uint32_t buttons = 0;
    for (int tick = 0; tick < 1500; ++tick) {
      if (random.below(9) == 0) buttons ^= sim::kJumpButton | sim::kUseButton;
      pilot.fly(thumb.next(), buttons);
      const client::Session& session = pilot.guest.session;
      ASSERT_EQ(pilot.corrections(), 0)
          << "at tick " << tick << ", near " << pilot.guest.corner().x << ", "
          << pilot.guest.corner().y << ", in " << session.move_state(*session.self());
      states.emplace(session.move_state(*session.self()));
    }
    EXPECT_EQ(pilot.guest.malformed, 0);
  }
  EXPECT_TRUE(states.contains("run"));
  EXPECT_TRUE(states.contains("fall"));
  EXPECT_EQ(states.contains("jump"), world.data.game->tuning_of(sim::kPlayerKind)->jump.enabled);
}

INSTANTIATE_TEST_SUITE_P(Kinds, RunningAndJumpingAlone, testing::Values("caves", "towers", "keep"),
                         [](const auto& row) { return std::string{row.param}; });

class AloneInTheKeep : public testing::Test {
 protected:
  /// Steers until the player's middle is there, pressing use once in two seconds while held up.
  void go_to(sim::Point goal) {
    for (int tick = 0; tick < 600; ++tick) {
      const sim::Offset at = pilot.pose().predicted;
      const sim::Point way{goal.x - 16 - static_cast<int>(at.x.floor()),
                           goal.y - 16 - static_cast<int>(at.y.floor())};
      if (std::abs(way.x) < 12 && std::abs(way.y) < 12) return;
      pilot.fly({std::clamp(way.x, -127, 127), std::clamp(way.y, -127, 127)},
                tick % 60 == 59 ? sim::kUseButton : 0U);
    }
    FAIL() << "it got only to " << pilot.guest.corner().x << ", " << pilot.guest.corner().y;
  }

  void wait(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) pilot.fly({});
  }

  Rig rig{{deserted_world("keep")}};
  Pilot pilot{rig, kFarLink};
};

TEST_F(AloneInTheKeep, OpeningTheDoorAndGoingThroughNeedsNoCorrections) {
  for (const sim::Point goal : {sim::Point{200, 200}, {200, -200}, {0, -400}, {0, -800}})
    go_to(goal);
  wait(10);
  EXPECT_LT(pilot.guest.corner().y, -720);
  EXPECT_EQ(pilot.corrections(), 0);
}

TEST_F(AloneInTheKeep, RidingTheLiftNeedsNoCorrections) {
  for (const sim::Point goal : {sim::Point{200, 200}, {400, 0}, {696, 0}}) go_to(goal);
  wait(200);
  EXPECT_EQ(pilot.guest.session.self()->stance.elevation, 128);
  EXPECT_EQ(pilot.corrections(), 0);
}

}  // namespace
}  // namespace sidestep::server
