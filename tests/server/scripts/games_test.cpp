#include "config/settings/load_settings.hpp"
#include "server/scripts/json.hpp"
#include "tests/server/scripts/stage.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::server {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::shared_ptr<const HostedWorld> first_world_of(const config::ServeFlags& flags) {
  auto world = std::make_shared<const HostedWorld>(
      load_world(config::load_settings(flags, {}).worlds.at(0), patient_limits()));
  EXPECT_THAT(world->warnings, IsEmpty());
  return world;
}

/// A stage with one player, on a map of 32-pixel tiles.
struct Playing : Stage {
  explicit Playing(std::shared_ptr<const HostedWorld> hosted) : Stage{std::move(hosted)} {}

  void go(int column, int row) { go(player, column, row); }
  void go(sim::EntityId who, int column, int row) {
    const sim::Position place = sim::position_of({column * 32 + 4, row * 32 + 4});
    EXPECT_EQ(game.world().jump_to(who, place).outcome, sim::Outcome::kDone)
        << column << ',' << row;
  }
  void hold(int x, int y, int ticks) { run(ticks, {player, {.stick = {x * 127, y * 127}}}); }
  [[nodiscard]] std::string shown(std::string_view name) const {
    return to_json(game.world().properties(player).get(name));
  }
  [[nodiscard]] std::vector<sim::EntityId> all(std::string_view kind) const {
    std::vector<sim::EntityId> found;
    for (const sim::Entity& entity : game.world().entities()) {
      if (game.world().game().entity_kinds[entity.spec.kind].name == kind)
        found.push_back(entity.id);
    }
    return found;
  }

  sim::EntityId player = join();
};

std::string tutorial_code(const std::string& language) {
  const std::string whole = test::read_file(test::source_dir() / "docs/tutorial.md");
  const std::string page = whole.substr(0, whole.find("## 6. Test it"));
  const std::string opening = "```" + language + '\n';
  std::string code;
  for (std::size_t at = 0; (at = page.find(opening, at)) != page.npos;) {
    at += opening.size();
    code += page.substr(at, page.find("```", at) - at);
  }
  return code;
}

std::shared_ptr<const HostedWorld> tutorial_world() {
  const test::TempDir folder;
  folder.write("hunt.tmx", test::read_file(test::source_dir() / "docs/tutorial/hunt.tmx"));
  const std::string scripts = tutorial_code("lua");
  const std::size_t second = scripts.find("---@type Script");
  folder.write("predicted.lua", scripts.substr(0, second));
  folder.write("hunt.lua", scripts.substr(second));
  return first_world_of({.config = folder.write("hunt.toml", tutorial_code("toml")).string()});
}

TEST(Tutorial, ThreeEggsWin) {
  Playing hunt{tutorial_world()};
  hunt.run(1);
  EXPECT_EQ(hunt.all("egg").size(), 3);
  for (const sim::Cell nest : {sim::Cell{18, 1}, {18, 9}, {12, 5}}) {
    EXPECT_THAT(hunt.said.events, IsEmpty());
    hunt.go(nest.column, nest.row);
    hunt.go(1, 5);
  }
  EXPECT_THAT(hunt.said.events, ElementsAre(R"(hunt_won {"name":"Player 1"})"));
  EXPECT_THAT(hunt.said.sent, Contains(R"(all winner "Player 1 wins!")"));
  EXPECT_EQ(hunt.shown("eggs"), "0");
  hunt.run(91);
  EXPECT_EQ(hunt.all("egg").size(), 3);
  EXPECT_THAT(hunt.said.failures, IsEmpty());
}

TEST(Tutorial, TheRampTheMudAndTheWolfWork) {
  Playing hunt{tutorial_world()};
  hunt.go(4, 5);
  hunt.hold(1, 0, 2);
  EXPECT_EQ(hunt.place_of(hunt.player).x, 137 + 96);
  hunt.go(9, 3);
  hunt.hold(1, 0, 6);
  EXPECT_NEAR(hunt.place_of(hunt.player).x, 9 * 32 + 4 + 10, 1);
  hunt.go(12, 5);
  hunt.run(90);
  EXPECT_THAT(hunt.said.sent, Contains(R"(one hint "Gulp!")"));
  EXPECT_EQ(hunt.game.world().jump_to(hunt.all("wolf").at(0), sim::position_of({40, 140})).outcome,
            sim::Outcome::kBlocked);
  EXPECT_THAT(hunt.said.failures, IsEmpty());
}

TEST(StarterGame, FiveCoinsWinAndAreMintedAgain) {
  Playing starter{
      first_world_of({.config = (test::source_dir() / "config/starter/game.toml").string()})};
  starter.run(1);
  for (const sim::Cell mint : {sim::Cell{2, 1}, {13, 1}, {4, 5}, {13, 7}}) {
    starter.go(mint.column, mint.row);
  }
  EXPECT_EQ(starter.shown("coins"), "4");
  starter.go(2, 9);
  EXPECT_THAT(starter.said.sent, Contains(R"(all winner "Player 1 wins!")"));
  starter.go(1, 5);
  starter.run(121);
  EXPECT_EQ(starter.all("coin").size(), 6);
  EXPECT_THAT(starter.said.failures, IsEmpty());
}

TEST(TownGame, CoinsAreBankedAndTheRoundIsWon) {
  Playing town{first_world_of({})};
  const std::size_t coins = town.all("coin").size();
  town.go(13, 5);
  town.go(25, 5);
  EXPECT_EQ(town.shown("coins"), "2");
  town.go(19, 8);
  town.hold(0, -1, 20);
  EXPECT_EQ(town.shown("coins") + ' ' + town.shown("score"), "0 2");
  town.run(120 * 30);
  EXPECT_EQ(town.all("coin").size(), coins);
  EXPECT_THAT(town.said.events,
              ElementsAre(R"(round_ended {"podium":[{"name":"Player 1","score":2}]})"));
  EXPECT_THAT(town.said.failures, IsEmpty());
}

TEST(TownGame, ACrateOnThePlateOpensTheVaultAndTheTurnstileLeadsOut) {
  Playing town{first_world_of({})};
  town.go(12, 20);
  town.hold(-1, 0, 20);
  EXPECT_EQ(town.place_of(town.player).x, 12 * 32);
  town.go(14, 15);
  town.hold(-1, 0, 20);
  town.go(7, 16);
  town.hold(0, 1, 30);
  town.hold(-1, 0, 15);
  EXPECT_EQ(town.shown("coins"), "5");
  town.hold(1, 0, 60);
  EXPECT_GT(town.place_of(town.player).x, 12 * 32);
  EXPECT_THAT(town.said.failures, IsEmpty());
}

TEST(TownGame, ASnowballStealsACoin) {
  Playing town{first_world_of({})};
  const sim::EntityId other = town.join();
  town.go(other, 13, 5);
  town.go(13, 2);
  town.hold(0, 1, 1);
  town.run(1, {town.player, {.buttons = 1, .pressed = 1}});
  town.run(15);
  EXPECT_EQ(town.shown("coins"), "1");
  EXPECT_THAT(town.all("snowball"), IsEmpty());
  EXPECT_THAT(town.said.failures, IsEmpty());
}

void play_with_a_crowd(Stage& town, int ticks) {
  sim::Random random{5};
  std::vector<sim::PlayerIntent> inputs(100);
  for (sim::PlayerIntent& input : inputs) input.player = town.join();
  for (int tick = 0; tick < ticks; ++tick) {
    for (sim::PlayerIntent& input : inputs) {
      input.intent.pressed = random.below(100) == 0 ? 1 : 0;
      if (random.below(30) == 0)
        input.intent.stick = {random.between(-1, 1) * 127, random.between(-1, 1) * 127};
    }
    town.game.tick(inputs);
    if (tick % 100 != 0) continue;
    town.game.leave(inputs.front().player);
    inputs.erase(inputs.begin());
    inputs.push_back({town.join()});
  }
}

TEST(TownGame, ACrowdPlaysAWholeRoundWithNoFailure) {
  Stage town{first_world_of({})};
  play_with_a_crowd(town, 120 * 30);
  EXPECT_THAT(town.said.failures, IsEmpty());
  EXPECT_THAT(town.said.events, ElementsAre(HasSubstr("round_ended")));
  EXPECT_EQ(town.game.world().refusals(), sim::Refusals{});
}

// The test runs itself again, as a child that only prints its hash.
TEST(TownGame, TwoProcessesReachTheSameWorld) {
  Stage town{first_world_of({})};
  play_with_a_crowd(town, 200);
  town.reload(R"(return {timers = {melt = print, regrow = print}, on_tick = function(room)
    local names, order = {}, {}
    for _, player in ipairs(room:players()) do names['id ' .. player.id] = player end
    for _, player in pairs(names) do order[#order + 1] = player end
    table.sort(order, function(a, b) return a.x // 400 < b.x // 400 end)
    for _, player in ipairs(order) do player:slide(math.random(-4, 4), math.random() * 4) end
    room.data.text = tostring(order) .. next(names)
  end})");
  town.run(50);
  EXPECT_THAT(town.said.failures, IsEmpty());
  const std::string hash = "hash " + std::to_string(town.game.world().hash()) + '\n';
  if (std::getenv("TEST_IS_CHILD") != nullptr) {
    std::cout << hash;
    return;
  }
  const test::Finished child = test::run({std::filesystem::read_symlink("/proc/self/exe").string(),
                                          "--gtest_filter=TownGame.TwoProcessesReachTheSameWorld"},
                                         {"TEST_IS_CHILD=1"});
  EXPECT_THAT(child.out, HasSubstr(hash));
}

}  // namespace
}  // namespace sidestep::server
