// Cooldowns, and a character's own most health.
#include <gtest/gtest.h>

#include "sim/predict/payloads.hpp"
#include "sim/predict/predictor.hpp"
#include "tests/sim/characters/yard.hpp"
#include "tests/sim/predict/duet.hpp"

namespace sidestep::test {
namespace {

constexpr std::array<sim::Button, 5> kButtonsByAbility{sim::kAttackButton, sim::kChargeButton,
                                                       sim::kShootButton, sim::kBlockButton,
                                                       sim::kDodgeButton};

sim::Game with_cooldowns(sim::Game game, sim::Ticks ticks) {
  sim::Tuning& tuning = *game.entity_kinds[0].tuning;
  for (sim::Tuning::Stages* stages :
       {&tuning.attack.stages, &tuning.charge.stages, &tuning.shoot.stages, &tuning.block.stages,
        &tuning.roll.stages}) {
    *stages = {1, 2, 1, ticks};
  }
  return game;
}

sim::Game cooling_yard(sim::Ticks ticks) {
  return with_cooldowns(ground_of(sim::WorldKind::kTopDown, {"@..."}), ticks);
}

sim::Ticks cooldown_left(const Yard& yard, sim::Ability ability) {
  return condition_of(yard.world, yard.player)->cooldowns[ability];
}

TEST(Cooldowns, EachAbilityWaitsExactlyItsOwn) {
  for (std::size_t at = 0; at < sim::kAbilityNames.size(); ++at) {
    const std::string_view name = sim::kAbilityNames[at];
    Yard yard{cooling_yard(20)};
    const sim::Intent press{.buttons = kButtonsByAbility[at], .pressed = kButtonsByAbility[at]};
    yard.play(1, press);
    ASSERT_EQ(yard.action(), name);
    yard.play(4);
    // A block's counts from the end of its four ticks.
    EXPECT_EQ(4 + yard.play_until(name, press), name == "block" ? 24 : 20) << name;
  }
}

TEST(Cooldowns, OneAbilitysDoesNotHoldUpAnother) {
  Yard yard{cooling_yard(20)};
  yard.play(5, {.buttons = sim::kAttackButton});
  yard.play(1, {.buttons = sim::kDodgeButton});
  EXPECT_EQ(yard.action(), "roll");
  EXPECT_EQ(cooldown_left(yard, sim::Ability::kAttack), 14);
}

TEST(Cooldowns, ABlocksWaitsForTheGuardToDrop) {
  Yard yard{cooling_yard(20)};
  yard.play(50, {.buttons = sim::kBlockButton});
  EXPECT_EQ(yard.action(), "block");
  EXPECT_EQ(cooldown_left(yard, sim::Ability::kBlock), 20);
}

TEST(Cooldowns, CanBeSetAndClearedEvenWhileTheAbilityPlays) {
  Yard yard{cooling_yard(20)};
  const sim::Intent press{.pressed = sim::kDodgeButton};
  set_cooldown(yard.world, yard.player, sim::Ability::kRoll, 7);
  EXPECT_EQ(yard.play_until("roll", press), 8);
  set_cooldown(yard.world, yard.player, sim::Ability::kRoll, 0);
  yard.play(4);
  EXPECT_EQ(yard.play_until("roll", press), 1);
}

TEST(Cooldowns, AnEnteredStateStartsOneAndARespawnEndsIt) {
  Yard yard{cooling_yard(20)};
  set_cooldown(yard.world, yard.player, sim::Ability::kRoll, 3);
  enter_state(yard.world, yard.player, "roll");
  yard.play(2);
  EXPECT_EQ(yard.action(), "roll");
  EXPECT_EQ(cooldown_left(yard, sim::Ability::kRoll), 18);
  respawn(yard.world, yard.player);
  EXPECT_EQ(cooldown_left(yard, sim::Ability::kRoll), 0);
}

TEST(Cooldowns, ArePredictedWithNoCorrections) {
  for (const sim::WorldKind kind :
       {sim::WorldKind::kTopDown, sim::WorldKind::kSideView, sim::WorldKind::kIsometric}) {
    Duet duet{with_cooldowns(ground_of(kind, {"#......@......#", "###############"}), 25)};
    duet.run(15);
    int rolling = 0;
    for (int tick = 0; tick < 260; ++tick) {
      duet.run(1, tick / 26 % 2 == 0 ? kEastward : kWestward,
               tick % 2 == 0 ? sim::kDodgeButton : 0U);
      const auto state = static_cast<std::size_t>(duet.own_pose().action_state);
      rolling += sim::action_state_names()[state] == "roll" ? 1 : 0;
    }
    EXPECT_EQ(rolling, 10 * 4) << static_cast<int>(kind);
    EXPECT_EQ(duet.corrections(), 0) << static_cast<int>(kind);
  }
}

TEST(MaxHealth, HoldsHealthAndOutlivesADeath) {
  Yard yard{cooling_yard(0)};
  set_max_health(yard.world, yard.player, 250);
  EXPECT_EQ(yard.health(yard.player), 100);
  set_health(yard.world, yard.player, 999);
  EXPECT_EQ(yard.health(yard.player), 250);
  set_max_health(yard.world, yard.player, 40);
  EXPECT_EQ(yard.health(yard.player), 40);
  set_health(yard.world, yard.player, 0);
  set_max_health(yard.world, yard.player, 300);
  EXPECT_EQ(yard.health(yard.player), 0);
  ASSERT_TRUE(yard.world.restore(yard.world.save()));
  yard.play(yard.tuning().respawn_time + 1);
  EXPECT_EQ(yard.health(yard.player), 300);
}

TEST(MaxHealth, ReachesThePredictorAndCostsNoBytesWhenItIsTheKinds) {
  Yard yard{cooling_yard(0)};
  const auto own = [&] {
    std::string bytes;
    pack_own(yard.world, *yard.world.find(yard.player), 0, bytes);
    return bytes;
  };
  const std::string usual = own();
  set_max_health(yard.world, yard.player, 250);
  sim::Predictor predictor{{yard.world.game(), 30}};
  ASSERT_TRUE(predictor.reconcile(1, 1, 0, {yard.box().left, yard.box().top}, own(), 0));
  predictor.input(1, {}, 0);
  EXPECT_EQ(predictor.pose(1, 0).value().appearance.max_health, 250);
  set_max_health(yard.world, yard.player, 100);
  EXPECT_EQ(own(), usual);
}

}  // namespace
}  // namespace sidestep::test
