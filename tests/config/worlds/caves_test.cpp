#include <gmock/gmock.h>

#include "sim/characters/appearance.hpp"
#include "tests/config/worlds/pilot.hpp"

namespace sidestep::test {
namespace {

class Caves : public testing::Test {
 protected:
  static constexpr sim::Stick kUp{0, -sim::kFullTilt};
  static constexpr sim::Stick kDown{0, sim::kFullTilt};

  void climb(double column, double to_row) {
    pilot.walk(column);
    pilot.until([&] { return pilot.row() < to_row && pilot.is_on_floor(); }, kUp);
  }

  void drop_into_the_mine() {
    pilot.walk(44.5);
    pilot.hold(kDown, sim::kJumpButton, 4);
    pilot.until([&] { return pilot.is_on_floor(); });
    EXPECT_GT(pilot.row(), 41);
  }

  void climb_the_shaft() {
    pilot.walk(19);
    pilot.leap(15);  // Over the crate.
    pilot.walk(8.5);
    const auto is_out = [&] { return pilot.row() < 10 && pilot.column() > 9.7; };
    sim::Heading wall = sim::Heading::kWest;
    for (int jumps = 0; jumps < 30 && !is_out(); ++jumps) {
      const sim::Stick at_it{wall == sim::Heading::kWest ? -sim::kFullTilt : sim::kFullTilt, 0};
      const auto has_met_it = [&] {
        return is_out() || pilot.world().sense(pilot.player().id).walls.contains(wall);
      };
      pilot.hold(at_it, sim::kJumpButton, 10);
      pilot.until(has_met_it, at_it, sim::kJumpButton);
      pilot.hold(at_it, 0, 1);
      wall = wall == sim::Heading::kWest ? sim::Heading::kEast : sim::Heading::kWest;
    }
    pilot.walk(11.5);
  }

  Pilot pilot{builtin_game("caves").game};
};

TEST_F(Caves, PlanksAreJumpedThroughAndLandedOn) {
  pilot.walk(35);
  pilot.leap(35);
  pilot.leap(37);
  pilot.leap(35);
  pilot.walk(33.5);
  EXPECT_FALSE(pilot.named("ledge gem"));
}

TEST_F(Caves, StairsLeadToAShaftThatWallJumpsClimb) {
  climb_the_shaft();
  EXPECT_FALSE(pilot.named("shaft gem")) << pilot.column() << ',' << pilot.row();
}

TEST_F(Caves, TheIslandNeedsAGlide) {
  for (const bool glides : {false, true}) {
    climb(28.5, 10);
    pilot.walk(32.5);
    pilot.leap(50, 0, sim::kJumpButton | (glides ? sim::kGlideButton : 0U));
    EXPECT_EQ(pilot.named("island gem") == nullptr, glides);
  }
}

TEST_F(Caves, SlopesLeadToASpringUpToTheBalcony) {
  pilot.walk(58.5);
  pilot.spring();
  pilot.until([&] { return pilot.row() < 18; });
  pilot.walk(66.5);
  EXPECT_FALSE(pilot.named("balcony gem"));
}

TEST_F(Caves, AFerryCrossesTheLakeToALift) {
  pilot.walk(63);
  pilot.await("ferry", true);
  pilot.walk(65.5);
  pilot.await("ferry", false);
  EXPECT_FALSE(pilot.named("ferry gem"));
  pilot.leap(88.5);
  pilot.await("lift", true);
  pilot.leap(91.5);
  pilot.await("lift", false);
  pilot.walk(66.5);
  EXPECT_FALSE(pilot.named("balcony gem"));
  EXPECT_FALSE(pilot.states_seen().contains("swim"));
}

TEST_F(Caves, ASwimmerReachesTheGrottoAndComesOutOnEitherShore) {
  const auto swim_to = [&](double column, double row) {
    const bool is_east = column > pilot.column();
    pilot.until([&] { return pilot.row() > row; }, kDown);
    pilot.until([&] { return (pilot.column() > column) == is_east; },
                {is_east ? sim::kFullTilt : -sim::kFullTilt, sim::kFullTilt});
  };
  pilot.walk(63);
  pilot.await("ferry", false);
  pilot.walk(72);
  swim_to(90, 36.6);
  pilot.walk(91);
  pilot.until([&] { return !pilot.named("grotto gem"); }, kUp);
  swim_to(84.7, 36.6);
  climb(84.5, 30);
  pilot.walk(80);
  pilot.until([&] { return pilot.column() < 63; }, {-sim::kFullTilt, -60});
}

TEST_F(Caves, TheCrusherCanBePassedAndALadderLeadsOut) {
  drop_into_the_mine();
  pilot.walk(41.5);
  pilot.leap(37);  // Over a sparrer.
  pilot.walk(27.6);
  pilot.leap(22.5);
  pilot.await("crusher", true);
  pilot.walk(9);
  pilot.leap(7.5);
  EXPECT_FALSE(pilot.named("crusher gem") || pilot.named("mine gem"));
  EXPECT_EQ(sim::appearance_of(pilot.world(), pilot.player().id).health, 100);
  climb(13.5, 27);
}

TEST_F(Caves, DownEasesAPlayerOntoTheMinesLadder) {
  pilot.walk(19);
  pilot.leap(15);
  pilot.walk(14.5);
  pilot.until([&] { return pilot.player().box().right <= 14 * 32 + 2; }, {-20, 0});
  pilot.hold({}, 0, 10);
  ASSERT_GT(pilot.player().box().right, 14 * 32) << "it must start with a foot on the rock";
  pilot.until([&] { return pilot.row() > 41; }, kDown);
}

TEST_F(Caves, TheCrusherSquishesWhoeverStays) {
  pilot.walk(19);
  pilot.leap(15);
  pilot.walk(13.5);
  pilot.until([&] { return pilot.row() > 41 && pilot.is_on_floor(); }, kDown);
  pilot.await("crusher", true);
  pilot.walk(19.5);
  pilot.until([&] { return sim::appearance_of(pilot.world(), pilot.player().id).health < 100; });
}

TEST_F(Caves, ACrateIsAStepUpToTheNiche) {
  drop_into_the_mine();
  pilot.walk(48);
  pilot.leap(53);
  pilot.until([&] { return pilot.column() > 58.6; }, {sim::kFullTilt, 0});
  pilot.leap(59.5);
  EXPECT_TRUE(pilot.world().sense(pilot.player().id).standing_on);
  pilot.leap(62.5);
  EXPECT_FALSE(pilot.named("niche gem"));
}

TEST_F(Caves, EveryStateOccurs) {
  pilot.hold({}, sim::kSitButton, 2);
  climb_the_shaft();
  pilot.until([&] { return pilot.row() > 26; }, {-sim::kFullTilt, 0});
  pilot.walk(15);
  pilot.leap(20);
  pilot.walk(28.5);
  pilot.hold(kUp, 0, 20);
  pilot.leap(33, 0, sim::kJumpButton | sim::kGlideButton);
  pilot.walk(72);
  pilot.until([&] { return pilot.column() < 63; }, {-sim::kFullTilt, -60});
  drop_into_the_mine();
  pilot.hold({sim::kFullTilt, 0}, 0, 30);
  for (const std::uint32_t button : {sim::kWieldButton, sim::kAttackButton, sim::kBlockButton,
                                     sim::kShootButton, sim::kChargeButton, sim::kDodgeButton}) {
    pilot.hold({}, button, 3);
    pilot.hold({}, 0, 45);
  }
  for (const auto names : {sim::move_state_names(), sim::action_state_names()}) {
    for (const std::string_view name : names)
      EXPECT_THAT(pilot.states_seen(), testing::Contains(name));
  }
}

}  // namespace
}  // namespace sidestep::test
