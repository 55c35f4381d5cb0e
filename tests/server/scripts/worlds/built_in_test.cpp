#include <algorithm>
#include <string>
#include <vector>

#include "server/scripts/json.hpp"
#include "sim/characters/controls.hpp"
#include "sim/world/world_state.hpp"
#include "tests/server/scripts/stage.hpp"
#include "tests/server/worlds/built_in.hpp"

namespace sidestep::server {
namespace {

/// A built-in world with one player. No handler may fail.
struct Visit : Stage {
  explicit Visit(const std::string& name)
      : Stage{std::make_shared<const HostedWorld>(built_in_world(name))} {}
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() { EXPECT_THAT(said.failures, testing::IsEmpty()); }

  [[nodiscard]] std::vector<sim::Entity> all(std::string_view kind) const {
    std::vector<sim::Entity> found;
    for (const sim::Entity& entity : world.entities()) {
      if (world.game().entity_kinds[entity.spec.kind].name == kind) found.push_back(entity);
    }
    return found;
  }
  void go(sim::Position place, int further_east = 0) {
    place.x = place.x + sim::Fixed::from_pixels(further_east);
    EXPECT_EQ(world.jump_to(player, place).outcome, sim::Outcome::kDone);
  }
  void go_to_floor(sim::Point pixel) {
    sim::Position place = sim::position_of(pixel);
    place.elevation = world.floor_under(self().spec, place);
    go(place);
  }
  /// The top-left corner of the first tile of that kind.
  [[nodiscard]] sim::Point find_tile(std::string_view kind) const {
    const sim::TileMap& map = world.map();
    const auto at = static_cast<int>(
        std::ranges::find_if(map.cells, [&](auto id) { return map.kinds[id].name == kind; }) -
        map.cells.begin());
    return {at % map.columns * map.tile.width, at / map.columns * map.tile.height};
  }
  void use_towards(std::uint32_t aim) {
    run(1, {player, {.buttons = sim::kUseButton, .aim = aim, .pressed = sim::kUseButton}});
  }
  [[nodiscard]] const sim::Entity& self() const { return *world.find(player); }
  [[nodiscard]] int health_of(sim::EntityId id) const {
    return sim::appearance_of(world, id).health;
  }
  [[nodiscard]] std::string score() const { return to_json(world.properties(player).get("score")); }

  sim::World& world = game.world();
  sim::EntityId player = join();
};

class BuiltInGame : public testing::TestWithParam<const char*> {};

TEST_P(BuiltInGame, AGemScoresAndGrowsBack) {
  Visit visit{GetParam()};
  const std::vector<sim::Entity> gems = visit.all("gem");
  const sim::Position start = visit.self().position;
  visit.go(gems.at(0).position);
  visit.go(start);
  EXPECT_EQ(visit.score(), "1");
  EXPECT_EQ(visit.all("gem").size(), gems.size() - 1);
  visit.run(21 * 30);
  EXPECT_EQ(visit.all("gem").back().position, gems[0].position);
}

TEST_P(BuiltInGame, ASparrerFightsBackAndGetsUpAgain) {
  Visit visit{GetParam()};
  const sim::Entity sparrer = visit.all("sparrer").at(0);
  visit.go(sparrer.position, 60);
  sim::deal_hit(visit.world, {.attacker = visit.player, .target = sparrer.id, .damage = 1});
  for (int tick = 0; tick < 600 && visit.health_of(visit.player) == 100; ++tick) visit.run(1);
  EXPECT_LT(visit.health_of(visit.player), 100);
  sim::respawn(visit.world, visit.player);
  sim::set_health(visit.world, sparrer.id, 0, visit.player);
  EXPECT_EQ(visit.score(), "3");
  visit.run(6 * 30);
  EXPECT_GT(visit.health_of(sparrer.id), 0);
}

TEST_P(BuiltInGame, ACrowdPlaysWithNoFailureAndARestoredRoomKeepsUp) {
  const auto world = std::make_shared<const HostedWorld>(built_in_world(GetParam()));
  Stage stage{world};
  sim::Random random{5};
  std::vector<sim::PlayerIntent> inputs(8);
  for (sim::PlayerIntent& input : inputs) input.player = stage.join();
  Simulation restored{world, 99, "first", patient_limits(), stage.said};
  for (int tick = 0; tick < 600; ++tick) {
    for (sim::PlayerIntent& input : inputs) {
      if (random.below(10) != 0) continue;
      input.intent.stick = {random.between(-1, 1) * 127, random.between(-1, 1) * 127};
      input.intent.buttons = 1U << random.below(12);
    }
    if (tick == 500) {
      ASSERT_TRUE(restored.restore(stage.game.world().save(), world->script));
    }
    stage.game.tick(inputs);
    if (tick >= 500) restored.tick(inputs);
  }
  EXPECT_EQ(restored.world().hash(), stage.game.world().hash());
  EXPECT_THAT(stage.said.failures, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Worlds, BuiltInGame, testing::Values("caves", "towers", "keep"),
                         [](const auto& row) { return std::string{row.param}; });

TEST(CavesGame, TheSpringLaunchesAndTheSpikesHurt) {
  Visit caves{"caves"};
  const sim::Box spring = caves.all("spring").at(0).box();
  const sim::Size body = caves.self().spec.size;
  caves.go(sim::position_of({spring.left - body.width, spring.bottom - body.height}));
  int highest = INT32_MAX;
  for (int tick = 0; tick < 30; ++tick) {
    caves.run(1, {caves.player, {.stick = {tick < 6 ? 127 : 0, 0}}});
    highest = std::min(highest, caves.place_of(caves.player).y);
  }
  EXPECT_LT(highest, spring.top - 200);
  caves.go(sim::position_of(caves.find_tile("spikes")));
  EXPECT_LT(caves.health_of(caves.player), 100);
}

TEST(CavesGame, AFallOnSpikesAcrossTwoTilesIsOneHit) {
  for (const int drift : {0, 127}) {
    for (int east = 0; east < 24; east += 3) {
      Visit caves{"caves"};
      const sim::Point spikes = caves.find_tile("spikes");
      caves.go(sim::position_of({spikes.x, spikes.y - caves.self().spec.size.height - 2}), east);
      caves.run(6, {caves.player, {.stick = {drift, 0}}});
      EXPECT_EQ(caves.health_of(caves.player), 75) << east << " east, drifting " << drift;
    }
  }
}

TEST(TowersGame, TheSpringLaunchesAndTheLavaBurnsOnlyThoseInIt) {
  Visit towers{"towers"};
  towers.go(towers.all("spring").at(0).position);
  towers.run(6);
  EXPECT_GT(towers.self().position.elevation.floor(), 60);
  sim::Position above = sim::position_of(towers.find_tile("lava"));
  above.elevation = sim::Fixed::from_pixels(50);
  towers.go(above);
  sim::override_move(towers.world, towers.player, {});
  towers.run(30);
  EXPECT_EQ(towers.health_of(towers.player), 100);
  sim::release_move(towers.world, towers.player);
  towers.run(60);
  EXPECT_LT(towers.health_of(towers.player), 100);
}

TEST(KeepGame, TheLeverLowersTheVaultForAWhile) {
  Visit keep{"keep"};
  for (const sim::Entity& sparrer : keep.all("sparrer")) keep.world.despawn(sparrer.id);
  const auto vault_floor = [&] { return keep.world.sector({19})->floor.floor(); };
  keep.go_to_floor({400, -1072});
  keep.use_towards(1);
  keep.run(60);
  EXPECT_EQ(vault_floor(), 0);
  keep.run(11 * 30);
  EXPECT_EQ(vault_floor(), 96);
}

TEST(KeepGame, TheSlimeStingsAndTheExitEndsALap) {
  Visit keep{"keep"};
  keep.go_to_floor({-336, 912});
  ASSERT_EQ(keep.world.sector_of(keep.player), sim::Sector{22});
  keep.run(31);
  EXPECT_EQ(keep.health_of(keep.player), 90);
  const std::string before = keep.score();
  keep.go_to_floor({816, -720});
  keep.use_towards(3 << 14);
  EXPECT_EQ(std::stoi(keep.score()), std::stoi(before) + 5);
  EXPECT_THAT(keep.said.sent, testing::Contains(testing::HasSubstr("Player 1 is out in 1.0 s!")));
  EXPECT_EQ(keep.health_of(keep.player), 100);
}

}  // namespace
}  // namespace sidestep::server
