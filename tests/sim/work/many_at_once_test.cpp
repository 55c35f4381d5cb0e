// Calls that change where many entities are before they settle any.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/kernel/work.hpp"
#include "sim/world/world_state.hpp"
#include "tests/sim/ground/yard.hpp"
#include "tests/sim/sectors_room/hallway.hpp"

namespace sidestep::sim {
namespace {

constexpr Point kHoardSpot{40, 40};
constexpr Cell kHoardCell{1, 1};
constexpr TileKindId kDais = 2;

Game game_of_coins(WorldKind kind = WorldKind::kTopDown) {
  TileMap map = drawn_map(Lines(8, std::string(8, '.')));
  map.kinds.resize(kDais + 1);
  map.kinds[kDais].floor_height = 64;
  return game_of_kind(kind, map,
                      {{.name = "coin",
                        .spec = {.size = {16, 16}, .solid = false, .depth = 16},
                        .ready_made = {.pickup = Pickup{.counter = "coins"}}}});
}

/// A world with a kind called "coin".
struct Hoard {
  explicit Hoard(const Game& game = game_of_coins()) : stage{game} {}

  /// From now on, `pairs` follows the crossings of coins.
  void listen() {
    const auto hooks = std::make_shared<Hooks>();
    hooks->hear = [this](Notice notice, const Contact&) {
      pairs += (notice == Notice::kCrossed) - (notice == Notice::kUncrossed);
    };
    Behaviours behaviours;
    behaviours.set_entities(world.game(), "coin", hooks);
    world.set_behaviours(behaviours);
  }
  void pile_up(int count, Point at = kHoardSpot) {
    while (count-- > 0) coins.push_back(stage.place("coin", at));
  }
  EntityId full_crate(int count) {
    const EntityId crate = stage.place("crate", kHoardSpot);
    while (count-- > 0) {
      pile_up(1, {200, 200});
      world.move_into(coins.back(), crate);
    }
    return crate;
  }
  template <class Call>
  Work work_of(Call call) {
    const Work before = world.work_done();
    call();
    return world.work_done() - before;
  }
  [[nodiscard]] std::int64_t count_loose() const {
    return std::ranges::count_if(
        coins, [&](EntityId id) { return world.find(id) && !stage[id].container; });
  }
  [[nodiscard]] std::int64_t count_left() const {
    return std::ranges::count_if(coins, [&](EntityId id) { return world.entities().alive(id); });
  }

  Stage stage;
  World& world = stage.world;
  std::vector<EntityId> coins;
  std::int64_t pairs = 0;
};

TEST(WorkOfOneCall, HundredsAreAllSpilledAndAllMeet) {
  Hoard hoard;
  hoard.listen();
  hoard.world.despawn(hoard.full_crate(300));
  EXPECT_EQ(hoard.count_loose(), 300);
  EXPECT_EQ(hoard.pairs, 300 * 299 / 2);
}

TEST(WorkOfOneCall, WhatIsTooMuchToSpillStaysInTheLastThatWas) {
  for (const bool heard : {false, true}) {
    Hoard hoard;
    if (heard) hoard.listen();
    const EntityId crate = hoard.full_crate(5000);
    ASSERT_LT(hoard.work_of([&] { hoard.world.despawn(crate); }), 2 * kMaxWorkPerCall);
    const std::int64_t loose = hoard.count_loose();
    EXPECT_EQ(hoard.pairs, heard ? loose * (loose - 1) / 2 : 0);
    EXPECT_TRUE(std::ranges::equal(hoard.world.contents(hoard.coins[loose - 1]),
                                   std::span{hoard.coins}.subspan(loose)));
    Hoard restored;
    ASSERT_TRUE(restored.world.restore(hoard.world.save()));
    EXPECT_EQ(restored.world.hash(), hoard.world.hash());

    hoard.world.despawn(hoard.coins[loose - 1]);
    EXPECT_GT(hoard.count_loose(), loose);
    EXPECT_EQ(hoard.count_left(), 4999);
  }
}

TEST(WorkOfOneCall, APlayerIsSpilledWhateverItCosts) {
  Hoard hoard;
  hoard.listen();
  const EntityId crate = hoard.full_crate(600);
  const EntityId player = hoard.stage.place("player", {200, 200});
  hoard.world.move_into(player, crate);
  hoard.world.despawn(crate);
  EXPECT_FALSE(hoard.stage[player].container);
}

TEST(WorkOfOneCall, AllAreSpilledIntoAnOuterContainerInOrderOfAge) {
  Hoard hoard;
  const EntityId outer = hoard.stage.place("crate", {100, 100});
  const EntityId inner = hoard.full_crate(5000);
  hoard.world.move_into(inner, outer);
  for (int i = 0; i < 5000; i += 7) hoard.world.move_into(hoard.coins[i], outer);
  hoard.world.despawn(inner);
  EXPECT_TRUE(std::ranges::equal(hoard.world.contents(outer), hoard.coins));
}

TEST(WorkOfOneCall, PickupsStopAtTheirLimitAndTheRestCanBeTakenLater) {
  Hoard hoard;
  const EntityId crate = hoard.full_crate(8000);
  const EntityId player = hoard.stage.place("player", kHoardSpot);
  ASSERT_LT(hoard.work_of([&] { hoard.world.despawn(crate); }), 4 * kMaxWorkPerCall);
  for (int visit = 0; visit < 8; ++visit) {
    hoard.world.jump_to(player, position_of({200, 200}));
    ASSERT_LT(hoard.work_of([&] { hoard.world.jump_to(player, position_of(kHoardSpot)); }),
              4 * kMaxWorkPerCall);
  }
  EXPECT_EQ(hoard.count_left(), 0);
  EXPECT_EQ(*hoard.world.properties(player).get("coins").integer(), 8000);
}

TEST(WorkOfOneCall, CarryingIsCounted) {
  Hoard hoard;
  const EntityId crate = hoard.full_crate(1000);
  EXPECT_GE(hoard.work_of([&] { hoard.world.slide(crate, pixels(1, 0)); }), Work{1000});
}

TEST(WorkOfOneCall, ATileRaisesHundreds) {
  Hoard hoard{game_of_coins(WorldKind::kIsometric)};
  hoard.pile_up(300);
  hoard.listen();
  EXPECT_TRUE(hoard.world.set_tile(kHoardCell, kDais));
  EXPECT_EQ(hoard.pairs, 0);
  for (const EntityId id : hoard.coins) {
    ASSERT_EQ(hoard.stage[id].position.elevation, Fixed::from_pixels(64));
  }
}

TEST(WorkOfOneCall, ATileThatWouldRaiseThousandsIsRefused) {
  Hoard hoard{game_of_coins(WorldKind::kIsometric)};
  hoard.pile_up(3000);
  EXPECT_LT(hoard.work_of([&] { EXPECT_FALSE(hoard.world.set_tile(kHoardCell, kDais)); }),
            2 * kMaxWorkPerCall);
  EXPECT_TRUE(hoard.world.take_changed_tiles().empty());
  EXPECT_EQ(hoard.stage[hoard.coins[0]].position.elevation, Fixed{});
  EXPECT_EQ(hoard.world.refusals().changes, 1U);
  EXPECT_TRUE(hoard.world.set_tile(kHoardCell, kWall)) << "it raises nobody";
}

TEST(WorkAmongSectors, AFloorWaitsForAPileThatIsListenedTo) {
  Hoard hoard{hallways::game_on(hallways::row_of({{.length = 512}}))};
  hoard.pile_up(380, {100, -128});
  hoard.listen();
  hoard.world.move_plane({0}, Plane::kFloor, Fixed::from_pixels(32), Fixed::from_pixels(32));
  EXPECT_LT(hoard.work_of([&] { hoard.world.move_solids(); }), kMaxWorkPerCall);
  EXPECT_EQ(hoard.world.sector({0})->floor, Fixed{});
  for (int i = 0; i < 300; ++i) hoard.world.despawn(hoard.coins[i]);
  hoard.world.move_solids();
  EXPECT_EQ(hoard.stage[hoard.coins.back()].position.elevation, Fixed::from_pixels(32));
}

}  // namespace
}  // namespace sidestep::sim
