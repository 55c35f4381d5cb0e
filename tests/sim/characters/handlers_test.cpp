// Each state through its own `begins` and `handle`, with no world.
#include <gtest/gtest.h>

#include <string>

#include "sim/characters/machine.hpp"
#include "tests/sim/characters/grounds.hpp"

namespace sidestep::sim::states {
namespace {

constexpr Fixed px(int pixels) { return Fixed::from_pixels(pixels); }

/// Standing on a floor in side view, facing east.
class Handler : public testing::Test {
 protected:
  void press(Button button) { now.held = now.pressed = button; }
  void leave_the_floor(Fixed up) {
    now.contacts.floor = false;
    now.velocity.up = up;
  }
  void touch_wall(Heading side) {
    now.contacts.walls.add(side);
    now.contacts.near_walls.add(side);
  }

  /// Plays it out, with a letter for each tick's stage: a capital if it strikes.
  template <class State>
  std::string stages_played() {
    std::string played;
    for (auto update = State::handle({}, now); update; update = State::handle(update->next, now)) {
      const auto stage = static_cast<std::size_t>(update->next.progress.stage);
      played += std::string_view{update->effect.strike ? "-BAR" : "-bar"}[stage];
      now.held = now.pressed = 0;
    }
    return played;
  }

  Tuning tuning = tuning_of(test::every_state(WorldKind::kSideView, {8, 11}), 30);
  Situation now{.tuning = tuning,
                .side_view = true,
                .contacts = {.floor = true},
                .facing = Facing::kEast,
                .speed = px(3)};
};

TEST_F(Handler, StandBrakesByTheFloorsGrip) {
  tuning.acceleration = px(1);
  now.velocity.x = px(3);
  EXPECT_EQ(Stand::handle({}, now)->effect.velocity.x, px(2));
  EXPECT_EQ(Stand::handle({}, now)->effect.stride.step.x, Fixed::from_decimal(2.5));
  tuning.friction = px(2);
  EXPECT_EQ(Stand::handle({}, now)->effect.velocity.x, px(1));
  now.contacts.grip = Fixed::from_decimal(0.25);
  EXPECT_EQ(Stand::handle({}, now)->effect.velocity.x, Fixed::from_decimal(2.5));
}

TEST_F(Handler, RunNeedsAStickAndAFloor) {
  EXPECT_FALSE(states::Run::begins(now));
  now.stick = {5, -127};
  EXPECT_FALSE(states::Run::begins(now)) << "up is not along the ground";
  now.stick = {-127, 0};
  ASSERT_TRUE(states::Run::begins(now));
  const Movement movement = states::Run::handle({}, now)->effect;
  EXPECT_EQ(movement.velocity.x, -tuning.acceleration);
  EXPECT_EQ(movement.stride.facing, Facing::kWest);
  leave_the_floor({});
  EXPECT_FALSE(states::Run::handle({}, now));
}

TEST_F(Handler, SitLastsUntilThereIsSomethingToDo) {
  EXPECT_FALSE(Sit::begins(now));
  press(kSitButton);
  ASSERT_TRUE(Sit::begins(now));
  const Sit seated = Sit::handle({}, now)->next;
  EXPECT_FALSE(Sit::handle(seated, now)) << "a second press";
  now.pressed = 0;
  EXPECT_TRUE(Sit::handle(seated, now));
  now.doing = ActionGroup::kAttack;
  EXPECT_FALSE(Sit::handle(seated, now));
  now.doing = ActionGroup::kIdle;
  now.stick.x = 127;
  EXPECT_FALSE(Sit::handle(seated, now));
}

TEST_F(Handler, FallSpeedsUpToItsCapAndEndsOnAFloor) {
  EXPECT_FALSE(Fall::begins(now));
  leave_the_floor({});
  ASSERT_TRUE(Fall::begins(now));
  EXPECT_EQ(Fall::handle({}, now)->effect.velocity.up, -tuning.gravity);
  now.velocity.up = -tuning.fall_speed;
  EXPECT_EQ(Fall::handle({}, now)->effect.velocity.up, -tuning.fall_speed);
  now.contacts.floor = true;
  EXPECT_FALSE(Fall::handle({}, now));
}

TEST_F(Handler, DownAndJumpFallsThroughAOneWayFloor) {
  press(kJumpButton);
  now.stick.y = 127;
  EXPECT_TRUE(Jump::begins(now));
  now.contacts.one_way = true;
  EXPECT_FALSE(Jump::begins(now));
  ASSERT_TRUE(Fall::begins(now));
  EXPECT_EQ(Fall::handle({}, now)->effect.stride.gait, Gait::kDrop);
}

TEST_F(Handler, GlideSlowsAFallWhileHeld) {
  press(kGlideButton);
  EXPECT_FALSE(Glide::begins(now));
  leave_the_floor(px(1));
  EXPECT_FALSE(Glide::begins(now)) << "still rising";
  leave_the_floor(px(-5));
  ASSERT_TRUE(Glide::begins(now));
  EXPECT_EQ(Glide::handle({}, now)->effect.velocity.up, -tuning.glide.speed);
  now.held = 0;
  EXPECT_FALSE(Glide::handle({}, now));
}

TEST_F(Handler, WallSlideLastsWhilePushingAtTheWall) {
  leave_the_floor(px(-5));
  now.stick.x = 127;
  EXPECT_FALSE(WallSlide::begins(now));
  touch_wall(Heading::kEast);
  ASSERT_TRUE(WallSlide::begins(now));
  EXPECT_EQ(WallSlide::handle({}, now)->effect.velocity.up, -tuning.wall.slide_speed);
  now.stick.x = -127;
  EXPECT_FALSE(WallSlide::handle({}, now));
}

TEST_F(Handler, SwimFloatsUpDivesAndEndsOutOfWater) {
  EXPECT_FALSE(Swim::begins(now));
  now.contacts = {.water = true, .submerged = true};
  ASSERT_TRUE(Swim::begins(now));
  EXPECT_GT(Swim::handle({}, now)->effect.velocity.up, Fixed{});
  EXPECT_FALSE(Swim::handle({}, now)->effect.holds_on);
  now.contacts.submerged = false;
  EXPECT_EQ(Swim::handle({}, now)->effect.velocity.up, Fixed{});
  EXPECT_TRUE(Swim::handle({}, now)->effect.holds_on);
  now.stick.y = 127;
  EXPECT_LT(Swim::handle({}, now)->effect.velocity.up, Fixed{});
  now.contacts.water = false;
  EXPECT_FALSE(Swim::handle({}, now));
}

TEST_F(Handler, ClimbGrabsHangsAndLetsGoAtEitherEnd) {
  now.contacts.ladder = true;
  EXPECT_FALSE(Climb::begins(now));
  now.stick.y = -127;
  ASSERT_TRUE(Climb::begins(now));
  EXPECT_EQ(Climb::handle({}, now)->effect.velocity.up, tuning.climb.speed);
  leave_the_floor({});
  now.stick = {};
  EXPECT_EQ(Climb::handle({}, now)->effect.velocity, Velocity{});
  now.stick.y = 127;
  now.contacts.floor = true;
  EXPECT_FALSE(Climb::handle({}, now)) << "at its foot";

  now.contacts = {.floor = true, .ladder_below = true};
  ASSERT_TRUE(Climb::begins(now));
  EXPECT_EQ(Climb::handle({}, now)->effect.stride.gait, Gait::kDrop);
  now.stick.y = -127;
  EXPECT_FALSE(Climb::handle({}, now)) << "on its top";
}

TEST_F(Handler, JumpKeepsItsSpeedWhileHeldAndEndsAtTheTop) {
  EXPECT_FALSE(Jump::begins(now));
  press(kJumpButton);
  ASSERT_TRUE(Jump::begins(now));
  const auto [jump, movement] = *Jump::handle({}, now);
  EXPECT_TRUE(movement.spends_jump);
  now.pressed = 0;
  leave_the_floor(movement.velocity.up);
  EXPECT_EQ(Jump::handle(jump, now)->effect.velocity.up, tuning.jump.speed);
  now.held = 0;
  const auto [cut, slowed] = *Jump::handle(jump, now);
  EXPECT_EQ(slowed.velocity.up, tuning.jump.speed - tuning.gravity);
  EXPECT_EQ(cut.hold_time, Fixed{});
  now.velocity.up = {};
  EXPECT_FALSE(Jump::handle(jump, now));
}

TEST_F(Handler, JumpInTheAirNeedsCoyoteTimeOrAWall) {
  leave_the_floor(px(-1));
  now.grace.buffer = 1;
  EXPECT_FALSE(Jump::begins(now));
  now.grace.coyote = 1;
  EXPECT_TRUE(Jump::begins(now));
  now.grace.coyote = 0;
  now.contacts.near_walls.add(Heading::kEast);
  now.stick.x = 127;
  ASSERT_TRUE(Jump::begins(now));
  const auto [jump, movement] = *Jump::handle({}, now);
  EXPECT_EQ(movement.velocity.x, -tuning.wall.jump_speed);
  now.grace = {};
  now.velocity = movement.velocity;
  EXPECT_EQ(Jump::handle(jump, now)->effect.velocity.x, movement.velocity.x) << "despite the stick";
}

TEST_F(Handler, IdleLeavesEverythingToTheMoveState) {
  const Conduct conduct = Idle::handle({}, now)->effect;
  EXPECT_EQ(conduct.pace, kWholeShare);
  EXPECT_FALSE(conduct.movement || conduct.facing || conduct.strike);
}

TEST_F(Handler, WieldIsDrawnByItsButtonOrAFight) {
  EXPECT_FALSE(Wield::begins(now));
  now.doing = ActionGroup::kAttack;
  EXPECT_TRUE(Wield::begins(now));
  now.doing = ActionGroup::kIdle;
  press(kWieldButton);
  ASSERT_TRUE(Wield::begins(now));
  now.aim = 1 << 15;
  EXPECT_EQ(Wield::handle({}, now)->effect.facing, Facing::kWest);
  now.doing = ActionGroup::kWield;
  EXPECT_FALSE(Wield::handle({}, now));
}

TEST_F(Handler, AStageOfNTicksLastsExactlyN) {
  EXPECT_FALSE(Attack::begins(now));
  press(kAttackButton);
  EXPECT_TRUE(Attack::begins(now));
  tuning.attack.stages = {2, 3, 4};
  EXPECT_EQ(stages_played<Attack>(), "bbAAArrrr");
  tuning.attack.stages = {0, 1, 0};
  EXPECT_EQ(stages_played<Attack>(), "A");
  tuning.charge.stages = {1, 2, 1};
  EXPECT_EQ(stages_played<Charge>(), "bAAr");
  tuning.shoot.stages = {1, 3, 1};
  EXPECT_EQ(stages_played<Shoot>(), "bAaar");
  tuning.block.stages = {1, 2, 3};
  EXPECT_EQ(stages_played<Block>(), "baarrr");
  tuning.roll.stages = {0, 4, 1};
  EXPECT_EQ(stages_played<Roll>(), "aaaar");
}

TEST_F(Handler, AttackKeepsItsDirectionButShootFollowsTheAim) {
  press(kShootButton);
  EXPECT_TRUE(Shoot::begins(now));
  const Attack attack = Attack::handle({}, now)->next;
  const Shoot shoot = Shoot::handle({}, now)->next;
  now.aim = 1 << 15;
  EXPECT_EQ(Attack::handle(attack, now)->effect.facing, Facing::kEast);
  EXPECT_EQ(Shoot::handle(shoot, now)->effect.facing, Facing::kWest);
  now.aim = 7 << 13;
  EXPECT_EQ(aimed_way(now), (Way{90, -90}));
}

TEST_F(Handler, ChargeStandsAndThenRushes) {
  press(kChargeButton);
  ASSERT_TRUE(Charge::begins(now));
  tuning.charge.stages.build_up = 1;
  now.stick.x = -127;
  const auto [charge, conduct] = *Charge::handle({}, now);
  EXPECT_EQ(conduct.movement->velocity, Velocity{});
  now.stick.x = 127;
  EXPECT_EQ(Charge::handle(charge, now)->effect.movement->velocity.x, -tuning.charge.speed);
  leave_the_floor({});
  EXPECT_FALSE(Charge::begins(now));
}

TEST_F(Handler, BlockStaysUpWhileHeldAndGuardsOnlyItsFront) {
  EXPECT_FALSE(Block::begins(now));
  now.held = kBlockButton;
  ASSERT_TRUE(Block::begins(now));
  Block block;
  for (int tick = 0; tick < 50; ++tick) block = Block::handle(block, now)->next;
  const Hit head_on{.way = {-1, 0}, .damage = 20, .knockback = {px(-4)}, .stun_ticks = 5};
  EXPECT_EQ(Block::resolve(block, head_on, tuning),
            (Hit{.way = {-1, 0},
                 .outcome = HitOutcome::kBlocked,
                 .damage = 2,
                 .attacker_stun_ticks = tuning.block.stun}));
  const Hit from_behind{.way = {1, 0}, .damage = 20};
  EXPECT_EQ(Block::resolve(block, from_behind, tuning), from_behind);
  now.held = 0;
  block = Block::handle(block, now)->next;
  EXPECT_EQ(block.progress.stage, AbilityStage::kRecovery);
  EXPECT_EQ(Block::resolve(block, head_on, tuning), head_on);
}

TEST_F(Handler, RollIsMissedOnlyDuringItsAction) {
  press(kDodgeButton);
  ASSERT_TRUE(Roll::begins(now));
  tuning.roll.stages = {0, 1, 1};
  const auto [roll, conduct] = *Roll::handle({}, now);
  EXPECT_EQ(conduct.movement->velocity.x, tuning.roll.speed);
  EXPECT_EQ(Roll::resolve(roll, {}, tuning).outcome, HitOutcome::kDodged);
  leave_the_floor({});
  const auto [rising, falling] = *Roll::handle(roll, now);
  EXPECT_LT(falling.movement->velocity.up, Fixed{});
  EXPECT_EQ(Roll::resolve(rising, {}, tuning).outcome, HitOutcome::kLanded);
  EXPECT_FALSE(Roll::begins(now));
}

TEST_F(Handler, StunnedSlidesToAHaltAndHoldsTheDead) {
  now.velocity.x = px(6);
  Stunned stunned{3};
  for (const int speed : {4, 2, 0}) {
    const auto [next, conduct] = *Stunned::handle(stunned, now);
    stunned = next;
    now.velocity = conduct.movement->velocity;
    EXPECT_EQ(now.velocity.x, px(speed));
  }
  EXPECT_FALSE(Stunned::handle(stunned, now));
  EXPECT_FALSE(Stunned::begins(now));
  now.dead = true;
  EXPECT_TRUE(Stunned::handle(stunned, now));
}

TEST_F(Handler, NoStateBeginsUnlessItIsEnabled) {
  tuning = {};
  now.held = now.pressed = UINT32_MAX;
  now.stick.y = -127;
  now.contacts.ladder = now.contacts.water = true;
  EXPECT_EQ(run_track(MoveState{}, now).next, MoveState{});
  EXPECT_EQ(run_track(ActionState{}, now).next, ActionState{});
}

TEST_F(Handler, AnAbilityIsNotInterruptedButHandsOverWithNoGap) {
  press(kDodgeButton);
  now.doing = ActionGroup::kAttack;
  EXPECT_EQ(group_of(run_track(Attack{{AbilityStage::kRecovery, 1}}, now).next), now.doing);
  EXPECT_EQ(group_of(run_track(Attack{{AbilityStage::kRecovery, 0}}, now).next),
            ActionGroup::kDodge);
}

TEST_F(Handler, TheMoveStateIsSkippedDuringARollOrAnOverride) {
  now.stick.x = -127;
  press(kDodgeButton);
  EXPECT_EQ(decide(Character{}, now).next.move, MoveState{});
  now.pressed = 0;
  EXPECT_EQ(decide(Character{}, now).next.move, MoveState{states::Run{}});
  const Decision held = decide({.move_override = MoveOverride{{px(7)}, 1}}, now);
  EXPECT_EQ(held.next.move, MoveState{});
  EXPECT_EQ(held.stride.step.x, px(7));
  EXPECT_FALSE(held.next.move_override) << "its one tick is over";
}

}  // namespace
}  // namespace sidestep::sim::states
