#include <gtest/gtest.h>

#include "sim/predict/replica.hpp"
#include "tests/sim/predict/duet.hpp"

namespace sidestep::test {
namespace {

constexpr sim::Stick kGoEast{127, 0};
constexpr double kSettledMs = 1000;

Duet corridor(std::string_view row) { return Duet{course_of({{row}})}; }

/// Lets the server catch up, and checks that it agrees.
void expect_agreement(Duet& duet, std::uint32_t corrections) {
  duet.run(Duet::kRoundTrip + 1);
  EXPECT_EQ(duet.corrections(), corrections);
  EXPECT_EQ(duet.own_pose(kSettledMs).x, duet.own().box().left);
  EXPECT_EQ(duet.own_pose(kSettledMs).y, duet.own().box().top);
}

TEST(Predictor, ShowsAnInputAtOnceAndSpreadsItOverTheTick) {
  Duet duet = corridor("@...");
  duet.run(1, kGoEast);
  EXPECT_EQ(duet.own().box().left, 4) << "the server has not heard";
  EXPECT_EQ(duet.own_pose().predicted_x, 8);
  EXPECT_EQ(duet.own_pose().facing, static_cast<int>(sim::Facing::kEast));
  EXPECT_EQ(duet.own_pose(0).x, 4);
  EXPECT_NEAR(duet.own_pose(Duet::kTickMs / 4).x, 5, 0.01);
  EXPECT_NEAR(duet.own_pose(Duet::kTickMs).x, 8, 0.01);
  expect_agreement(duet, 0);
}

TEST(Predictor, NeverSmoothsATeleport) {
  Duet duet = corridor("@1#2...");
  while (duet.own_pose().predicted_x < 64) duet.run(1, kGoEast);
  EXPECT_EQ(duet.own_pose().x, 100);
  duet.run(3, kGoEast);  // Still on the far teleporter as the snapshots of the jump come in.
  expect_agreement(duet, 0);
  EXPECT_EQ(duet.own().jumps, 1);
}

TEST(Predictor, NeverSmoothsAJumpThatOnlyTheServerKnew) {
  Duet duet = corridor("@...");
  duet.world.jump(duet.player, sim::pixels(9, 0));
  while (duet.corrections() == 0) duet.run(1);
  EXPECT_EQ(duet.own_pose().x, 13);
  expect_agreement(duet, 1);
}

TEST(Predictor, NeverSmoothsAJumpThatTookThePlaceOfAnother) {
  Duet duet = corridor("@1#2.#....");
  while (duet.own_pose().predicted_x < 64) duet.run(1, kGoEast);
  duet.world.jump_to(duet.player, sim::position_of({200, 4}));
  while (duet.corrections() == 0) duet.run(1);
  EXPECT_GE(duet.own_pose().x, 200);
  expect_agreement(duet, 1);
}

TEST(Predictor, PushesARowOfCratesAndShowsThemMoving) {
  Duet duet = corridor("@cc..#w..");
  const std::uint32_t crate = Duet::id_of(duet.first(kCrate));
  EXPECT_FALSE(duet.pose(crate));
  for (int tick = 0; tick < 30; ++tick) {
    duet.run(1, kGoEast);
    const double crate_x = duet.pose(crate, 10) ? duet.pose(crate, 10)->x : 32;
    ASSERT_LE(duet.own_pose(10).x + 24, crate_x + 0.01);
    ASSERT_FALSE(duet.pose(Duet::id_of(duet.first(kDog))));
  }
  expect_agreement(duet, 0);
  EXPECT_EQ(duet.own().box().right, 5 * 32 - 2 * 28);
  duet.run(30);
  EXPECT_FALSE(duet.pose(crate)) << "snapshots have taken over again";
}

TEST(Predictor, TakesAPickupBeforeTheServerDoes) {
  Duet duet = corridor("@o..");
  const std::uint32_t coin = Duet::id_of(duet.first(kCoin));
  duet.run(2, kGoEast);
  EXPECT_EQ(duet.world.entities().size(), 2);
  EXPECT_EQ(duet.pose(coin).value().present, 0);
  expect_agreement(duet, 0);
  EXPECT_EQ(duet.world.entities().size(), 1);
}

TEST(Predictor, OpensADoorFromThePlateBesideIt) {
  Duet duet = corridor("@pd..");
  duet.run(2, kGoEast);
  EXPECT_TRUE(duet.first(kDoor).spec.solid);
  EXPECT_EQ(duet.pose(Duet::id_of(duet.first(kDoor))).value().solid, 0);
  duet.run(40, kGoEast);
  expect_agreement(duet, 0);
  EXPECT_EQ(duet.own().box().right, 160);
}

TEST(Predictor, LeavesOpenADoorWhosePlateIsOutOfSight) {
  Duet duet = corridor("@..d.#p");
  duet.shown = [](const sim::Entity& entity) { return entity.box().left < 160; };
  duet.world.spawn({.kind = kCrate, .at = duet.first(kPlate).position});
  duet.run(50, kGoEast);
  expect_agreement(duet, 0);
  EXPECT_EQ(duet.own().box().right, 160);
}

TEST(Predictor, NeverSmoothsWhatComesBackIntoViewElsewhere) {
  Duet duet = corridor("@c......");
  const std::uint32_t crate = Duet::id_of(duet.first(kCrate));
  duet.run(8, kGoEast);
  duet.shown = [&](const sim::Entity& entity) { return Duet::id_of(entity) != crate; };
  duet.run(2);
  duet.world.slide(duet.first(kCrate).id, sim::pixels(100, 0));
  duet.run(1);
  duet.shown = [](const sim::Entity&) { return true; };
  duet.run(4);
  EXPECT_EQ(duet.pose(crate).value().x, duet.first(kCrate).box().left);
}

TEST(Predictor, StopsAtWhatTheServerHasBuilt) {
  Duet duet = corridor("@.......");
  duet.world.set_tile({3, 0}, 1);
  duet.run(30, kGoEast);
  EXPECT_EQ(duet.own_pose().predicted_x, 96 - 24);
  duet.run(Duet::kRoundTrip);
  duet.world.set_tile({3, 0}, 0);
  duet.world.spawn({.size = {8, 32}, .kind = 999}, sim::position_of({200, 0}));
  duet.run(Duet::kRoundTrip);
  duet.run(60, kGoEast);
  expect_agreement(duet, 0);
  EXPECT_EQ(duet.own().box().right, 200);
}

// Each snapshot restores the world, at a cost for every tile that a saved state holds.
TEST(Replica, HoldsNoChangedTileInTheStateThatItRestores) {
  const Duet duet = corridor("@.......");
  const sim::Game& game = duet.world.game();
  sim::Replica replica{game};
  const sim::OwnState own{.entity = duet.own()};
  ASSERT_TRUE(replica.set_tile(1, {{3, 0}, 1}) && replica.set_tile(2, {{4, 0}, 1}));
  ASSERT_TRUE(replica.reset(1, 1, own, {}, {}));
  EXPECT_EQ(replica.world().tile_at({3, 0}), 1);
  EXPECT_EQ(replica.world().tile_at({4, 0}), 0) << "its tick has not come";
  EXPECT_TRUE(replica.world().tile_overlay().empty());
  EXPECT_EQ(duet.world.tile_at({3, 0}), 0) << "a map that others share is left alone";
}

TEST(Predictor, IsExactAgainAfterAScriptChangesThePlayer) {
  Duet duet{obstacle_course()};
  sim::EntitySpec spec = duet.own().spec;
  spec.size = {18, 20};
  spec.speed = sim::Fixed::from_decimal(6.1);
  spec.lips = sim::Lips::all(3);
  spec.bias = sim::Bias::kLastAxis;
  spec.boxes = {{0, 0, 18, 6}, {6, 6, 12, 20}};
  spec.bound_offset = {2, 3};
  ASSERT_TRUE(duet.world.set_spec(duet.player, spec));
  duet.run(Duet::kRoundTrip);
  ASSERT_EQ(duet.corrections(), 1) << "the offset moved its box";
  RestlessThumb thumb{5};
  for (int tick = 0; tick < 2000; ++tick) duet.run(1, thumb.next());
  EXPECT_EQ(duet.corrections(), 1);
}

TEST(Predictor, GlidesATileMover) {
  sim::Game game = course_of({{"@.e.#"}});
  game.entity_kinds[0].spec.tile_mover = true;
  game.entity_kinds[0].spec.speed = sim::Fixed::from_pixels(8);
  Duet duet{game};
  duet.run(1, kGoEast);
  EXPECT_EQ(duet.own_pose().predicted_x, 32);
  duet.run(2);
  EXPECT_NEAR(duet.own_pose().x, 16, 0.05);
  duet.run(2, kGoEast);
  duet.run(60);
  expect_agreement(duet, 0);
  EXPECT_EQ(duet.own().box().left, 96);
}

TEST(Predictor, RestsWhileThePlayerIsInAContainer) {
  Duet duet = corridor("@..x....");
  ASSERT_EQ(duet.world.move_into(duet.player, duet.first(kPost).id).outcome, sim::Outcome::kDone);
  duet.run(Duet::kRoundTrip);
  EXPECT_FALSE(duet.pose(duet.own_id()));
  duet.world.jump_to(duet.player, sim::position_of({160, 4}));
  duet.run(20, kGoEast);
  expect_agreement(duet, 0);
}

TEST(Predictor, IsNotBlockedByWhatIsOffTheMapOrOnAnotherLayer) {
  Duet duet = corridor("@....");
  const sim::EntityId ghost =
      duet.world.spawn({.kind = 99, .layers = 0}, sim::position_of({64, 0}));
  duet.world.move_into(duet.world.spawn({.kind = 99}, sim::position_of({128, 0})), ghost);
  duet.run(40, kGoEast);
  expect_agreement(duet, 0);
  EXPECT_EQ(duet.own().box().right, 160);
}

}  // namespace
}  // namespace sidestep::test
