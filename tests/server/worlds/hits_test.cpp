// Blows struck over the pretend network.
#include <gtest/gtest.h>

#include "tests/server/rig.hpp"

namespace sidestep::server {
namespace {

constexpr int kDuelReach = 16;
constexpr int kDuelDamage = 30;
constexpr test::LinkConditions kDuelLink{.delay = std::chrono::milliseconds{75}};

/// Players run 8 pixels a tick, and a swing strikes in the tick of its press.
HostedWorld duelling_ground() {
  config::WorldSettings settings = field_settings();
  settings.player.speed = 240;
  sim::Game game = *host_world(settings, open_field(64, 64)).data.game;
  sim::Tuning tuning = *game.tuning_of(sim::kPlayerKind);
  tuning.lag_limit = 8;
  tuning.attack = {
      .enabled = true, .stages = {.action = 1}, .blow = {kDuelDamage}, .reach = kDuelReach};
  game.entity_kinds[sim::kPlayerKind].tuning = tuning;
  return host_game(settings, std::move(game));
}

class ADuelAt150Ms : public testing::Test {
 protected:
  ADuelAt150Ms() {
    place(attacker, {500, 500});
    place(runner, {524, 500});
    place(stranger, {1500, 1500});
    rig.run(30);
  }

  void place(const Guest& guest, sim::Point corner) {
    const sim::MoveResult moved =
        rig.world_of(guest).jump_to(rig.entity_of(guest).id, sim::position_of(corner));
    EXPECT_EQ(moved.outcome, sim::Outcome::kDone);
  }

  /// Sets the runner off, and stops once the attacker is shown their first step.
  void start_running() {
    runner.input.stick_x = 127;
    for (int tick = 0; tick < 30 && shown_gap() == 0; ++tick) rig.run(1);
    ASSERT_EQ(shown_gap(), 8);
  }

  /// Sends it at once, as if on sight of the newest snapshot. The claim is of that snapshot, unless
  /// it is given.
  void swing(std::uint32_t claim = 0) {
    if (claim == 0) claim = attacker.session.view().tick();
    attacker.input = {.buttons = sim::kAttackButton, .aim = 1, .shown_tick = claim};
    rig.run(1);
    attacker.input = {};
    rig.run(20);
  }

  [[nodiscard]] const protocol::EntityState& shown_runner() const {
    return *attacker.session.view().find(runner.session.self()->id);
  }
  [[nodiscard]] int shown_gap() const {
    return shown_runner().box().left - attacker.session.self()->box().right;
  }
  [[nodiscard]] int runners_loss() const { return 100 - runner.session.self()->status.health; }

  static std::vector<v1::Hit> hits_heard_by(const Guest& guest) {
    std::vector<v1::Hit> hits;
    for (const v1::ServerMessage& message : guest.messages) {
      if (message.has_hit()) hits.push_back(message.hit());
    }
    return hits;
  }

  Rig rig{{duelling_ground()}};
  Guest& attacker = rig.join(client::Transport::kUdp, {}, kDuelLink);
  Guest& runner = rig.join(client::Transport::kWebSocket);
  Guest& stranger = rig.join(client::Transport::kWebSocket);
};

TEST_F(ADuelAt150Ms, AHitOnWhereTheTargetWasShownLands) {
  start_running();
  ASSERT_GT(rig.entity_of(runner).box().left - rig.entity_of(attacker).box().right, kDuelReach);
  swing();
  EXPECT_EQ(runners_loss(), kDuelDamage);
  EXPECT_EQ(rig.metrics.stale_claims.value(), 0);
}

TEST_F(ADuelAt150Ms, TheSameSwingMissesWithNoCompensation) {
  start_running();
  swing(attacker.session.view().tick() + 1000);  // A tick to come is taken as the present.
  EXPECT_EQ(runners_loss(), 0);
}

TEST_F(ADuelAt150Ms, AClaimOlderThanTheLimitDoesNotLand) {
  start_running();
  const std::uint32_t within_reach = attacker.session.view().tick();
  rig.run(4);
  swing(within_reach);
  EXPECT_EQ(runners_loss(), 0);
  EXPECT_EQ(rig.metrics.stale_claims.value(), 1);
}

TEST_F(ADuelAt150Ms, TheClientClaimsItsViewsTickUnlessToldAnother) {
  start_running();
  attacker.session.add_input({.buttons = sim::kAttackButton, .aim = 1});
  rig.run(20);
  EXPECT_EQ(runners_loss(), kDuelDamage);
}

TEST_F(ADuelAt150Ms, APressThatIsDroppedAsSurplusStillSwings) {
  attacker.session.add_input({.buttons = sim::kAttackButton, .aim = 1});
  for (int count = 0; count < 12; ++count) attacker.session.add_input({.aim = 1});
  rig.run(30);
  EXPECT_GT(rig.metrics.inputs_dropped.value(), 0);
  EXPECT_EQ(runners_loss(), kDuelDamage);
}

TEST_F(ADuelAt150Ms, AButtonThatIsHeldThroughAGapSwingsOnce) {
  attacker.input = {.buttons = sim::kAttackButton, .aim = 1};
  rig.run(10);
  attacker.up.set_conditions({.loss = 1});
  rig.run(3);
  attacker.up.set_conditions(kDuelLink);
  rig.run(20);
  EXPECT_GT(rig.metrics.inputs_late.value(), 0);
  EXPECT_EQ(runners_loss(), kDuelDamage);
}

TEST_F(ADuelAt150Ms, OnlyThoseWhoSeeTheTargetHearOfAHit) {
  for (int count = 0; count < 4; ++count) swing();
  EXPECT_TRUE(hits_heard_by(stranger).empty());
  EXPECT_EQ(hits_heard_by(runner).size(), 4);
  const std::vector<v1::Hit> hits = hits_heard_by(attacker);
  ASSERT_EQ(hits.size(), 4);
  EXPECT_EQ(hits[0].attacker(), attacker.session.self()->id);
  EXPECT_EQ(hits[0].target(), runner.session.self()->id);
  EXPECT_EQ(hits[0].outcome(), v1::Hit::OUTCOME_LANDED);
  EXPECT_EQ(hits[0].damage(), kDuelDamage);
  EXPECT_FALSE(hits[2].killed());
  EXPECT_TRUE(hits[3].killed());
  EXPECT_EQ(rig.metrics.hits.value(), 4);
}

}  // namespace
}  // namespace sidestep::server
