#include <gtest/gtest.h>

#include "tests/config/worlds/pilot.hpp"

namespace sidestep::test {
namespace {

class Towers : public testing::Test {
 protected:
  [[nodiscard]] std::int64_t elevation() const { return pilot.player().position.elevation.floor(); }

  void take_the_lift() {
    pilot.walk(27, 22);
    pilot.walk(27, 11.8);
    pilot.await("lift", true);
    pilot.walk(27, 10);
    pilot.await("lift", false);
    pilot.walk(27, 7);
    EXPECT_EQ(elevation(), 128);
  }

  Pilot pilot{builtin_game("towers").game};
};

TEST_F(Towers, RampsAndALadderLeadToTheSummitAndAFerryToTheOtherTower) {
  pilot.walk(9, 22);
  pilot.walk(9, 13.5);
  EXPECT_EQ(elevation(), 32);
  pilot.walk(14.5, 13.5);
  pilot.walk(14.5, 10);
  pilot.walk(10.5, 10);
  EXPECT_EQ(elevation(), 64);
  pilot.walk(10.5, 7.5);
  pilot.walk(7, 7.5);
  pilot.walk(5.5, 5.5);
  EXPECT_FALSE(pilot.named("summit gem"));
  pilot.walk(8, 4);
  pilot.await("ferry", true);
  pilot.walk(10, 4);
  pilot.await("ferry", false);
  pilot.walk(27, 5.5);
  EXPECT_FALSE(pilot.named("tower gem"));
  EXPECT_FALSE(pilot.states_seen().contains("jump"));
}

TEST_F(Towers, ALiftAndAGlideCrossTheLava) {
  for (const bool glides : {false, true}) {
    take_the_lift();
    pilot.walk(29.8, 6);
    pilot.hold({sim::kFullTilt, 0}, sim::kJumpButton, 2);
    pilot.until([&] { return pilot.is_on_floor() || pilot.column() > 38; }, {sim::kFullTilt, 0},
                sim::kJumpButton | (glides ? sim::kGlideButton : 0U));
    if (glides) pilot.walk(38.5, 6);
    EXPECT_EQ(pilot.named("lava gem") == nullptr, glides);
    if (!glides) pilot.walk(31, 6);
    if (!glides) pilot.walk(30, 22);
  }
}

TEST_F(Towers, StairsLeadToAWallAndPillarsToJumpBetween) {
  pilot.walk(18, 27.5);
  pilot.walk(4.5, 27.5);
  pilot.walk(4.5, 20.5);
  EXPECT_FALSE(pilot.named("wall gem"));
  for (const double row : {30.5, 33.5, 36.5}) {
    pilot.walk(5, row);
    pilot.leap(5, row + 2.2);
  }
  pilot.walk(5.5, 39);
  pilot.leap(8, 39);
  EXPECT_FALSE(pilot.named("pillar gem"));
  pilot.walk(11, 39);
  EXPECT_EQ(elevation(), 0);
}

TEST_F(Towers, ALedgeThatIsTooHighIsReachedFromACrate) {
  pilot.walk(27, 22);
  pilot.walk(35.5, 22);
  pilot.walk(35.5, 17.6);
  pilot.hold({0, -sim::kFullTilt}, sim::kJumpButton, 40);
  EXPECT_EQ(elevation(), 0);
  pilot.leap(33.7, 17.5);
  EXPECT_EQ(elevation(), 32);
  pilot.leap(34, 15.5);
  EXPECT_FALSE(pilot.named("crate gem"));
}

TEST_F(Towers, ASwimmerReachesTheIslandAndTheBeach) {
  pilot.walk(27, 28);
  pilot.walk(30, 28);
  pilot.walk(30, 35);
  pilot.walk(36, 35);
  EXPECT_EQ(pilot.move_state(), "swim");
  pilot.leap(38, 35);
  EXPECT_FALSE(pilot.named("island gem"));
  pilot.walk(30, 35);
  EXPECT_EQ(elevation(), 0);
}

TEST_F(Towers, ASpringReachesAPillar) {
  pilot.walk(19, 28);
  pilot.walk(14.75, 28);
  pilot.walk(14.75, 33);
  pilot.spring();
  pilot.leap(13, 33, 0);
  EXPECT_FALSE(pilot.named("spring gem"));
}

}  // namespace
}  // namespace sidestep::test
