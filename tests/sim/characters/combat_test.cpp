#include <gtest/gtest.h>

#include <functional>

#include "sim/characters/actor.hpp"
#include "sim/world/world_state.hpp"
#include "tests/sim/characters/yard.hpp"

namespace sidestep::test {
namespace {

using enum sim::WorldKind;
using sim::HitOutcome;

constexpr sim::Intent kSwinging{.buttons = sim::kAttackButton, .aim = 1};
constexpr sim::Intent kShooting{.buttons = sim::kShootButton, .aim = 1};
constexpr std::uint32_t kAimWest = 1 << 15;

/// One row to stand in, with a floor under it in side view.
sim::Game lane(sim::WorldKind kind, std::string_view row) {
  const std::string floor(row.size(), '#');
  return ground_of(kind, {row, floor});
}

struct Umpire : sim::CharacterHooks {
  bool hit(sim::World& world, sim::Hit& blow) override { return !on_hit || on_hit(world, blow); }
  bool died(sim::World&, sim::EntityId, sim::EntityId killer) override {
    killers.push_back(killer);
    return usual_death;
  }
  void respawned(sim::World&, sim::EntityId) override { ++respawns; }
  void state_changed(sim::World&, sim::EntityId, sim::StateTrack, std::string_view from,
                     std::string_view to) override {
    changes += std::string{from} + '>' + std::string{to} + ' ';
  }

  std::function<bool(sim::World&, sim::Hit&)> on_hit;
  bool usual_death = true;
  std::vector<sim::EntityId> killers;
  int respawns = 0;
  std::string changes;
};

TEST(Combat, ASwingHitsOnceAndKnocksBack) {
  for (const sim::WorldKind kind : {kTopDown, kSideView, kIsometric}) {
    Yard yard{lane(kind, "d@d...")};
    const sim::EntityId ahead = yard.world.entities_in({32, 0, 48, 16}).at(0);
    yard.play(20, kSwinging);
    EXPECT_EQ(yard.health(yard.dummy), 100) << "it is behind";
    EXPECT_EQ(yard.health(ahead), 80);
    EXPECT_GT(yard.world.find(ahead)->box().left, 40);
    ASSERT_EQ(yard.hits.size(), 1);
    EXPECT_EQ(yard.hits[0].ability, "attack");
    EXPECT_EQ(yard.action(), "wield");
  }
}

TEST(Combat, NothingGoesThroughAWallOrAChest) {
  for (const sim::WorldKind kind : {kTopDown, kSideView, kIsometric}) {
    for (const std::string_view row : {"@.d", "@#d", "@cd"}) {
      sim::Game game = lane(kind, row);
      game.entity_kinds[0].tuning->attack.reach = 60;
      Yard yard{game};
      yard.play(20, kSwinging);
      yard.play(40, kShooting);
      EXPECT_EQ(yard.health(yard.dummy), row[1] == '.' ? 70 : 100) << row;
    }
  }
}

TEST(Combat, AShutDoorStopsBlowsAmongSectors) {
  sim::Game game = sector_course();
  game.entity_kinds[0].tuning->attack.reach = 200;
  game.placements = {{kDummy, sim::position_of({230, -80})}};
  Yard yard{game};
  yard.play(20, kSwinging);
  yard.play(40, kShooting);
  EXPECT_EQ(yard.health(yard.dummy), 100);
  yard.world.move_plane({kDoorSector}, sim::Plane::kCeiling, sim::Fixed::from_pixels(190), {});
  yard.play(20, kSwinging);
  yard.play(40, kShooting);
  EXPECT_EQ(yard.health(yard.dummy), 70);
}

TEST(Combat, NothingReachesWhoIsHighAbove) {
  Yard yard{lane(kIsometric, "@d..")};
  override_move(yard.world, yard.dummy, {{.up = sim::Fixed::from_pixels(20)}});
  yard.play(1);
  override_move(yard.world, yard.dummy, {});
  yard.play(20, kSwinging);
  yard.play(40, kShooting);
  EXPECT_EQ(yard.health(yard.dummy), 100);
  release_move(yard.world, yard.dummy);
  yard.play(20);
  yard.play(20, kSwinging);
  EXPECT_EQ(yard.health(yard.dummy), 80);
}

TEST(Combat, TheDefendersStateDecides) {
  Yard blocked{lane(kTopDown, "@d")};
  set_intent(blocked.world, blocked.dummy, {.buttons = sim::kBlockButton, .aim = kAimWest});
  blocked.play(5, kSwinging);
  EXPECT_EQ(blocked.hits.at(0).outcome, HitOutcome::kBlocked);
  EXPECT_EQ(blocked.health(blocked.dummy), 98);
  EXPECT_EQ(blocked.action(), "stunned");

  Yard dodged{lane(kTopDown, "@d")};
  set_intent(dodged.world, dodged.dummy, {kWestward, sim::kDodgeButton});
  dodged.play(20, kSwinging);
  EXPECT_EQ(dodged.hits.at(0).outcome, HitOutcome::kDodged);
  EXPECT_EQ(dodged.health(dodged.dummy), 100);
}

TEST(Combat, TwoWhoStrikeAtOnceBothHit) {
  Yard yard{lane(kTopDown, "@d")};
  set_intent(yard.world, yard.dummy, {.buttons = sim::kAttackButton, .aim = kAimWest});
  yard.play(20, kSwinging);
  EXPECT_EQ(yard.health(yard.player), 80);
  EXPECT_EQ(yard.health(yard.dummy), 80);
}

TEST(Combat, AChargeCarriesItsBlow) {
  Yard yard{lane(kSideView, "@...d......")};
  yard.play(30, {.buttons = sim::kChargeButton});
  EXPECT_EQ(yard.health(yard.dummy), 65);
}

TEST(Combat, AFastProjectileMissesNobodyAndIsThenGone) {
  for (const bool solid : {true, false}) {
    sim::Game game = lane(kTopDown, "@.......d....d..");
    game.entity_kinds[0].tuning->shoot.speed = sim::Fixed::from_pixels(300);
    game.entity_kinds[kDummy].spec.solid = solid;
    Yard yard{game};
    yard.play(20, kShooting);
    ASSERT_EQ(yard.hits.size(), 1);
    EXPECT_EQ(yard.hits[0].target, yard.dummy);
    EXPECT_EQ(yard.world.entities().size(), 3);
  }
}

TEST(Combat, AProjectileTakesTeleportersAndRunsOut) {
  Yard yard{lane(kTopDown, "@.T#t..d")};
  yard.play(30, kShooting);
  EXPECT_EQ(yard.health(yard.dummy), 90);

  sim::Game game = lane(kTopDown, "@..........d");
  game.entity_kinds[0].tuning->shoot.flight_time = 3;
  Yard far{game};
  far.play(8, kShooting);
  EXPECT_EQ(far.world.entities().size(), 3);
  far.play(1);
  EXPECT_EQ(far.world.entities().size(), 2);
}

TEST(Health, APlayerRespawnsAndAnyoneElseGoes) {
  const auto umpire = std::make_shared<Umpire>();
  Yard yard{lane(kTopDown, "@......d"), {.characters = umpire}};
  const sim::Box start = yard.box();
  yard.play(10, {kEastward});
  deal_hit(yard.world, {.attacker = yard.dummy, .target = yard.player, .damage = 500});
  set_health(yard.world, yard.dummy, -3);
  EXPECT_EQ(deal_hit(yard.world, {.target = yard.player}), HitOutcome::kRefused);
  yard.play(1);
  const sim::Box grave = yard.box();
  yard.play(yard.tuning().respawn_time - 2, {kEastward, sim::kAttackButton});
  EXPECT_TRUE(yard.hits.at(0).killed);
  EXPECT_EQ(yard.box(), grave);
  EXPECT_EQ(yard.action(), "stunned");
  yard.play(1);
  EXPECT_EQ(yard.box(), start);
  EXPECT_EQ(yard.health(yard.player), 100);
  EXPECT_FALSE(yard.world.find(yard.dummy));
  EXPECT_EQ(umpire->killers, (std::vector<sim::EntityId>{yard.dummy, {}}));
  EXPECT_EQ(umpire->respawns, 1);
}

TEST(Health, AHookReplacesTheUsualDeath) {
  const auto umpire = std::make_shared<Umpire>();
  umpire->usual_death = false;
  Yard yard{lane(kTopDown, "@."), {.characters = umpire}};
  set_health(yard.world, yard.player, 0);
  yard.play(100);
  EXPECT_EQ(yard.health(yard.player), 0);
  set_health(yard.world, yard.player, 5000);
  yard.play(1, {kEastward});
  EXPECT_EQ(yard.health(yard.player), 100);
  EXPECT_EQ(umpire->changes, "idle>stunned stand>run stunned>idle ");
}

TEST(Health, AHookMayEditRefuseOrDoItsWorst) {
  const auto umpire = std::make_shared<Umpire>();
  Yard yard{lane(kTopDown, "@d"), {.characters = umpire}};
  const sim::Hit tap{.target = yard.dummy, .damage = 1};
  umpire->on_hit = [](sim::World&, sim::Hit& hit) { return (hit.damage *= 7) < 10; };
  EXPECT_EQ(deal_hit(yard.world, tap), HitOutcome::kLanded);
  EXPECT_EQ(deal_hit(yard.world, {.target = yard.dummy, .damage = 2}), HitOutcome::kRefused);
  EXPECT_EQ(yard.health(yard.dummy), 93);

  umpire->on_hit = [&](sim::World& world, sim::Hit&) {
    deal_hit(world, tap);
    return true;
  };
  deal_hit(yard.world, tap);
  EXPECT_EQ(yard.health(yard.dummy), 93 - sim::kMaxHitDepth);

  umpire->on_hit = [](sim::World& world, sim::Hit& hit) {
    for (int count = 0; count < 50; ++count) world.spawn({.kind = kDummy});
    return world.despawn(hit.attacker) && world.despawn(hit.target);
  };
  yard.play(10, kSwinging);
  EXPECT_EQ(yard.world.entities().size(), 50);
  EXPECT_TRUE(yard.world.restore(yard.world.save()));
}

/// The dummy stands in reach until `left_at`, and is then far away. Blows take one tick.
struct Chase {
  Chase() : yard{game()} {
    left_at = static_cast<std::uint32_t>(yard.world.ticks());
    override_move(yard.world, yard.dummy, {{sim::Fixed::from_pixels(30)}, 3});
  }

  static sim::Game game() {
    sim::Game game = lane(kTopDown, "@d........");
    game.entity_kinds[0].tuning->attack.stages = {0, 1, 0};
    game.entity_kinds[0].tuning->lag_limit = 8;
    return game;
  }

  bool lands(std::uint32_t shown_tick) {
    yard.play(1, {.buttons = sim::kAttackButton, .aim = 1, .shown_tick = shown_tick});
    return yard.health(yard.dummy) < 100;
  }

  Yard yard;
  std::uint32_t left_at = 0;
};

TEST(LagCompensation, AHitOnWhereTheTargetWasShownLandsUpToTheLimit) {
  for (int age = 0; age <= 12; ++age) {
    Chase chase;
    ASSERT_EQ(chase.yard.tuning().lag_limit, 8);
    chase.yard.play(age);
    EXPECT_EQ(chase.lands(chase.left_at), age <= 8) << age;
    EXPECT_EQ(chase.yard.stale_claims, age <= 8 ? 0 : 1);
  }
}

TEST(LagCompensation, AnyOtherClaimMisses) {
  const std::uint32_t left_at = Chase{}.left_at;
  for (const std::uint32_t claim : {0U, left_at + 1, left_at + 100}) {
    Chase chase;
    chase.yard.play(5);
    EXPECT_FALSE(chase.lands(claim)) << claim;
  }
}

TEST(LagCompensation, ARiderIsHitWhereItWasOnItsPlatform) {
  const std::string air(30, '.');
  const std::string riders = "..@d" + air.substr(4);
  const std::string deck = "f" + air.substr(1);
  sim::Game game = ground_of(sim::WorldKind::kSideView, {riders, deck, air});
  game.entity_kinds[0].tuning->attack.stages = {0, 1, 0};
  game.entity_kinds[kFerry].spec.size = {96, 16};
  game.entity_kinds[kFerry].ready_made.platform = {{{380, 0, 0}}, sim::Fixed::from_pixels(8)};
  Yard yard{game};
  const auto shown_tick = static_cast<std::uint32_t>(yard.world.ticks());
  const int left = yard.box().left;
  yard.play(7);
  ASSERT_EQ(yard.box().left, left + 56);
  yard.play(1, {.buttons = sim::kAttackButton, .aim = 1, .shown_tick = shown_tick});
  EXPECT_LT(yard.health(yard.dummy), 100);
}

TEST(LagCompensation, SurvivesARestore) {
  Chase chase;
  chase.yard.play(5);
  Chase copy;
  ASSERT_TRUE(copy.yard.world.restore(chase.yard.world.save()));
  EXPECT_TRUE(chase.lands(chase.left_at));
  EXPECT_TRUE(copy.lands(chase.left_at));
  EXPECT_EQ(copy.yard.world.hash(), chase.yard.world.hash());
}

TEST(LagCompensation, KeepsNothingInAGameWithoutBlowsOrShots) {
  sim::Game game = lane(kTopDown, "@d");
  for (const int kind : {0, 1}) {
    sim::Tuning& tuning = *game.entity_kinds[kind].tuning;
    tuning.attack.enabled = tuning.charge.enabled = tuning.shoot.enabled = false;
  }
  EXPECT_TRUE(unpack(Yard{game}.world.save().characters).value().actors.at(0).trail.empty());
}

}  // namespace
}  // namespace sidestep::test
