#include "sim/predict/payloads.hpp"

#include <gtest/gtest.h>

#include "tests/sim/predict/course.hpp"

namespace sidestep::test {
namespace {

TEST(Payloads, RulesKeepTheWholeGame) {
  sim::Game game = obstacle_course();
  game.levels[0].name = "Café 地下";
  const std::optional<sim::Rules> rules = sim::unpack_rules(sim::pack_rules({game, 60}));
  ASSERT_TRUE(rules);
  EXPECT_EQ(rules->game, game);
  EXPECT_EQ(rules->tick_rate, 60);
}

TEST(Payloads, RulesThatAreCutForeignOrTooLargeAreRefused) {
  std::string bytes = sim::pack_rules({obstacle_course(), 30});
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    ASSERT_FALSE(sim::unpack_rules(bytes.substr(0, size))) << size;
  }
  EXPECT_FALSE(sim::unpack_rules(bytes + '\0'));
  EXPECT_FALSE(sim::unpack_rules(bytes, 1000));
  bytes[0] ^= 1;
  EXPECT_FALSE(sim::unpack_rules(bytes));
}

TEST(Payloads, RulesOfAnImpossibleGameAreRefused) {
  sim::Game game = obstacle_course();
  EXPECT_FALSE(sim::unpack_rules(sim::pack_rules({game, 0})));
  auto map = std::make_shared<sim::TileMap>(*game.levels[0].map);
  map->cells.pop_back();
  game.levels[0].map = map;
  EXPECT_FALSE(sim::unpack_rules(sim::pack_rules({game, 30})));
}

TEST(Payloads, HoldOnlyWhatDiffersFromTheKind) {
  using namespace std::string_literals;
  sim::World world{std::make_shared<sim::Game>(obstacle_course())};
  const sim::Entity& player = *world.find(world.spawn({.at = sim::position_of({164, 68})}));
  EXPECT_EQ(pack_body(world.game(), body_of(world, player)), "\0\0"s);
  std::string own;
  pack_own(world, player, 0, own);
  EXPECT_EQ(own, "\0"s);
  pack_own(world, player, 2, own);
  EXPECT_EQ(own, "\6\2\0"s);
}

TEST(Payloads, APlayerOfVeryManyBoxesStillFits) {
  sim::World world{std::make_shared<sim::Game>(obstacle_course())};
  sim::EntitySpec spec{.size = {200, 200}, .solid = false};
  for (int at = 100; at < 132; ++at) spec.boxes.push_back({at, at, at + 1, at + 1});
  std::string bytes;
  pack_own(world, *world.find(world.spawn(spec, {})), 0, bytes);
  EXPECT_LE(bytes.size(), sim::kMaxOwnBytes);
  spec.boxes.clear();
  EXPECT_EQ(unpack_own(world.game(), {}, bytes).value().entity.spec, spec);
}

}  // namespace
}  // namespace sidestep::test
