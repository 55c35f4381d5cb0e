#include "script/saves.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>
#include <random>

#include "script/shared_state.hpp"
#include "server/scripts/json.hpp"
#include "sim/world/world_state.hpp"
#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Profile holder_of(const std::string& json, const std::string& user_id = "ada") {
  return {.name = user_id,
          .user_id = user_id,
          .holds_save = true,
          .save = *from_exact_json(json).value().table()};
}

/// A room that runs `join` as its player `p` joins with a save.
struct SaveStage : Stage {
  explicit SaveStage(const std::string& join, const std::string& json = "{}",
                     const config::Limits& limits = patient_limits())
      : Stage{saving_world("return {on_join = function(room, p) " + join + " end}"), limits},
        player{Stage::join(holder_of(json))} {}

  [[nodiscard]] std::string save() const {
    return to_exact_json(script::save_of(game.world(), player));
  }

  sim::EntityId player;
};

TEST(PlayerSave, IsLoadedBeforeOnJoinAndChangesAsAnyTableDoes) {
  SaveStage stage{R"(
    p.save.gold = p.save.gold + 1
    table.insert(p.save.bag, 1, {item = 'axe'})
    table.sort(p.save.ranks)
    p.save.quests = table.list()
    p.save[7], p.save['7'], p.save.old = 1.0, 1, nil)",
                  R"({"gold":4,"bag":["rope"],"ranks":[3,1,2],"old":true})"};
  EXPECT_THAT(stage.said.failures, IsEmpty());
  const std::string expected =
      R"({"[7]":1.0,"7":1,"bag":[{"item":"axe"},"rope"],"gold":5,"quests":[],"ranks":[1,2,3]})";
  EXPECT_EQ(stage.save(), expected);
  EXPECT_TRUE(script::private_state(stage.game.world(), stage.player).empty());
  EXPECT_EQ(to_exact_json(stage.game.leave(stage.player)), expected);
  EXPECT_TRUE(script::all_saves(stage.game.world().host_data()).empty());
}

TEST(PlayerSave, MayBeAssignedWhole) {
  const SaveStage stage{"local t = {gold = 1} p.save = t t.gems = 2", R"({"old":1})"};
  EXPECT_EQ(stage.save(), R"({"gems":2,"gold":1})");
  EXPECT_EQ(SaveStage("p.save = {}", R"({"old":1})").save(), "{}");
  EXPECT_THAT(SaveStage{"p.save = nil"}.said.failures,
              ElementsAre(HasSubstr("save must be a table")));
}

TEST(PlayerSave, IsOnlyAPlayersAndOnlyWhereThereAreSaves) {
  EXPECT_THAT(SaveStage{"return room:spawn('crate', 64, 0).save"}.said.failures,
              ElementsAre(HasSubstr("only a player has 'save'")));
  for (const std::string use : {"return p.save", "p.save = {}"}) {
    Stage stage{"return {on_join = function(room, p) " + use + " end}"};
    stage.join();
    EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr("set saves = true in [worlds.stage]")));
  }
}

TEST(PlayerSave, WithNoStoreLastsWhileThePlayerDoes) {
  Stage stage{saving_world(R"(return {
    on_join = function(room, p) print(p.save.ticks) end,
    on_tick = function(room)
      for _, p in ipairs(room:players()) do p.save.ticks = (p.save.ticks or 0) + 1 end
    end})")};
  const sim::EntityId first = stage.join({.user_id = "ada"});
  stage.run(2);
  const sim::EntityId second = stage.join({.user_id = "ada"});
  stage.run(1);
  EXPECT_EQ(to_exact_json(stage.game.leave(first)), R"({"ticks":3})");
  EXPECT_EQ(to_exact_json(stage.game.leave(second)), R"({"ticks":1})");
  EXPECT_THAT(stage.said.printed, ElementsAre("nil", "nil"));
  EXPECT_TRUE(script::all_saves(stage.game.world().host_data()).empty());
}

TEST(PlayerSave, IsThereForTheNoticesOfTheSpawnAndTheDespawn) {
  const auto world = saving_world(R"(
    local function count(room, tile, p) p.save.n = (p.save.n or 0) + 1 end
    return {tiles = {[''] = {on_entered = count, on_exited = count}}})");
  Stage kept{world};
  EXPECT_EQ(to_exact_json(kept.game.leave(kept.join(holder_of(R"({"n":10})")))), R"({"n":12})");
  Stage unkept{world};
  EXPECT_EQ(to_exact_json(unkept.game.leave(unkept.join())), R"({"n":2})");
}

TEST(PlayerSave, OutlastsAnEntityThatItsHostHasDespawned) {
  SaveStage stage{"p.save.gold = 3"};
  // Only a program that embeds the world can do this.
  stage.game.world().despawn(stage.player);
  EXPECT_EQ(to_exact_json(stage.game.leave(stage.player)), R"({"gold":3})");
}

TEST(PlayerSave, ATradeIsInTheWorldThatARoomIsRestoredFrom) {
  const auto world = saving_world(R"(return {on_tick = function(room)
    local a, b = table.unpack(room:players())
    a.save.gold, b.save.gold = a.save.gold - 1, b.save.gold + 1
  end})");
  Stage stage{world};
  stage.join(holder_of(R"({"gold":5})"));
  stage.join(holder_of(R"({"gold":5})", "bob"));
  stage.run(1);
  Stage restored{world};
  ASSERT_TRUE(restored.game.restore(stage.game.world().save(), world->script));
  restored.run(1);
  EXPECT_EQ(to_exact_json(script::all_saves(restored.game.world().host_data())),
            R"({"ada":{"gold":3},"bob":{"gold":7}})");
}

TEST(PlayerSave, AQuestionMayOnlyReadIt) {
  Stage stage{saving_world(R"(return {
    on_join = function(room, p) p:jump_to(room:tile(3, 3)) end,
    tiles = {gate = {may_enter = function(room, tile, p) print(p.save.key) p.save.key = 2 end}}})")};
  stage.join(holder_of(R"({"key":1})"));
  EXPECT_THAT(stage.said.printed, testing::Contains("1"));
  EXPECT_THAT(stage.said.failures, testing::Contains(HasSubstr("a question may only read")));
}

struct UnsavableCase {
  const char* value;
  const char* problem;
};

constexpr UnsavableCase kUnsavables[] = {
    {"0 / 0", "is not a finite number"},
    {"math.huge", "is not a finite number"},
    {"{{-math.huge}}", "[1][1] is not a finite number"},
    {R"('\xff')", "is not UTF-8"},
    {R"('\xed\xa0\x80')", "is not UTF-8"},
    {R"('a\0b')", "has a zero byte"},
    {R"({['a\0'] = 1})", "has a key that is no whole number, or UTF-8 without a zero byte"},
    {R"({['\xff'] = 1})", "has a key that is no whole number, or UTF-8 without a zero byte"},
    {"{[p] = 1}", "has a key that is no whole number"},
    {"p", "is an entity, which means nothing outside this room"},
    {"p.loc", "is a room or a part of the map"},
};

/// Each sets a scene, and gives a function that tries to get its argument into the save.
constexpr const char* kWaysIntoASave[] = {
    "return function(v) p.save.x = v end",
    "return function(v) p.save = {x = v} end",
    "return function(v) p.save.x = {y = {v}} end",
    "return function(v) rawset(p.save, 'x', v) end",
    "p.save.x = {1} return function(v) table.insert(p.save.x, v) end",
    "p.save.x = {1} return function(v) table.insert(p.save.x, 1, v) end",
    "p.save.x = {} return function(v) table.move({v}, 1, 1, 1, p.save.x) end",
    "local t = {{}} p.save.x = t return function(v) t[1].y = v end",
    "p.data.t = {{}} p.save.x = p.data.t return function(v) p.data.t[1].y = v end",
    "p.save.x = {{}} p.data.t = p.save.x return function(v) p.data.t[1].y = v end",
    "p.save = p.data return function(v) p.data.y = v end",
    "p.save.x = {} p.private.t = p.save.x return function(v) p.private.t.y = v end",
    "return function(v) p.data.t = {v} p.save.x = p.data.t end",
    "return function(v) p.data.t = v p.save = p.data end",
};

TEST(PlayerSave, RefusesByEveryWayWhatJsonWouldNotGiveBack) {
  for (const std::string way : kWaysIntoASave) {
    const std::string scene = "local write = (function() " + way + " end)() ";
    const std::string before = SaveStage{scene}.save();
    EXPECT_THAT(SaveStage{scene + "write('sound')"}.save(), HasSubstr("sound")) << way;
    for (const auto& [value, problem] : kUnsavables) {
      SCOPED_TRACE(way + " with " + value);
      const SaveStage stage{scene + "write(" + value + ")"};
      EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr(problem)));
      EXPECT_EQ(stage.save(), before);
    }
  }
}

TEST(PlayerSave, ChecksATableThatHasBeenSomewhereLessStrict) {
  for (const std::string value : {"0 / 0", R"('\0')", R"({['\0'] = 1})"}) {
    for (const std::string way :
         {"p.private.t = {v} p.save.x = p.private.t", "p.private.t = v p.save = p.private",
          "p.properties.t = {v} p.save.x = p.properties.t",
          "local t = {} p.save.x = t p.save.x = nil t.y = v p.save.x = t"}) {
      const SaveStage stage{fmt::format("local v = {} {}", value, way)};
      EXPECT_THAT(stage.said.failures, ElementsAre(testing::ContainsRegex("finite|zero byte")))
          << way;
      EXPECT_EQ(stage.save(), "{}") << way;
    }
  }
}

TEST(PlayerSave, RefusesKeysThatJsonWouldNotGiveBack) {
  for (const std::string key : {R"('a\0')", R"('\xff')", "1.5", "true", "p"}) {
    for (const std::string table : {"p.save.t", "p.data.t"}) {
      const SaveStage stage{
          fmt::format("p.data.t = {{}} p.save.t = p.data.t {}[{}] = 1", table, key)};
      EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr("a key in a save must be"))) << key;
      EXPECT_EQ(stage.save(), R"({"t":{}})");
    }
  }
}

TEST(PlayerSave, NestsAsASharedTableDoes) {
  const SaveStage stage{"local t = p.save for n = 1, 17 do t.t = {} t = t.t print(n) end"};
  EXPECT_EQ(stage.said.printed.back(), "16");
  EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr("is nested more than 16 deep")));
}

TEST(PlayerSave, HasALimitOfItsOwnAndMayAlwaysShrink) {
  config::Limits limits = patient_limits();
  limits.script.save_bytes = 2000;
  const std::string over = R"({"a":")" + std::string(3000, 'x') + R"(","n":1})";
  for (const std::string write :
       {"p.save.b = ('x'):rep(2000)", "p.save = {('x'):rep(2000)}", "p.save.b = ('x'):rep(5e6)",
        "local t = {('x'):rep(1000)} p.save = {t, t}"}) {
    const SaveStage stage{write, "{}", limits};
    EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr("limits.save_bytes (2000)"))) << write;
    EXPECT_EQ(stage.save(), "{}");
  }
  EXPECT_EQ(SaveStage("p.save.n = 2 p.save.a = 'y'", over, limits).save(), R"({"a":"y","n":2})");
}

TEST(PlayerSave, IsApartFromTheRoomsData) {
  config::Limits limits = patient_limits();
  limits.script.data_bytes = 1000;
  const SaveStage stage{R"(
    local function fill(n) while pcall(function() room.data[n + 1] = 1 end) do n = n + 1 end return n end
    local room_for = fill(0)
    p.save.a = table.list()
    p.save = {b = ('x'):rep(5000)}
    p.save.c = ('x'):rep(5000)
    room.data = {}
    print(room_for > 0, fill(0) == room_for, #p.save.b + #p.save.c))",
                        "{}", limits};
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_THAT(stage.said.printed, ElementsAre("true true 10000"));
}

TEST(PlayerSave, AWriteCostsTheSameHoweverMuchIsSaved) {
  sim::Table bag;
  for (std::int64_t place = 1; place <= 10'000; ++place) bag.set(place, place);
  config::Limits limits = patient_limits();
  limits.script.instructions = 2000;
  const SaveStage stage{"p.save.bag = p.save.bag or {} p.save.bag[5] = 0 p.save.gold = 1",
                        R"({"bag":)" + to_exact_json(bag) + "}", limits};
  EXPECT_THAT(stage.said.failures, IsEmpty());
}

/// Makes what a save may hold, with the keys and the numbers that JSON is likeliest to confuse.
class SaveMaker {
 public:
  explicit SaveMaker(std::uint64_t seed) : random_{seed} {}

  sim::Table table(int depth) {
    sim::Table made;
    const bool counts_up = random_() % 3 == 0;
    for (std::uint64_t left = random_() % 5; left > 0; --left) {
      const sim::Key key = counts_up            ? sim::Key{made.length() + 1}
                           : random_() % 2 == 0 ? sim::Key{integer()}
                                                : text();
      made.set(sim::view_of(key), value(depth));
    }
    // JSON keeps the mark as the brackets of an array.
    if (made.is_list() || (made.empty() && counts_up)) made.mark_as_list();
    return made;
  }

 private:
  sim::Value value(int depth) {
    const std::uint64_t sort = random_() % (depth > 0 ? 6 : 4);
    if (sort == 0) return random_() % 2 == 0;
    if (sort == 1) return integer();
    if (sort == 2) return sim::Real::from(real());
    return sort == 3 ? sim::Value{text()} : table(depth - 1);
  }

  std::int64_t integer() {
    constexpr std::int64_t kEdges[] = {0, 1, 2, 7, -7, (1LL << 53) + 1, INT64_MAX, INT64_MIN};
    return random_() % 4 == 0 ? static_cast<std::int64_t>(random_()) : one_of(kEdges);
  }

  double real() {
    constexpr double kEdges[] = {0.0,  -0.0,    1.0,     0.1,      1e15,        0x1p63,
                                 1e22, -0x1p63, DBL_MAX, -DBL_MIN, DBL_TRUE_MIN};
    const double any = sim::Real{random_()}.number();
    return random_() % 2 == 0 && std::isfinite(any) ? any : one_of(kEdges);
  }

  std::string text() {
    constexpr const char* kParts[] = {"[",  "]",  "7",  "-",    "0",      "[7]",    "[1]", "[-7]",
                                      "\"", "\\", "\1", "\x7f", "\u2028", "\uffff", "é",   "😀"};
    std::string made;
    for (std::uint64_t left = random_() % 4; left > 0; --left) made += one_of(kParts);
    return made;
  }

  template <class Item, std::size_t kCount>
  Item one_of(const Item (&items)[kCount]) {
    return items[random_() % kCount];
  }

  std::mt19937_64 random_;
};

TEST(PlayerSave, AnyComesBackFromItsJsonUnchanged) {
  for (std::uint64_t seed = 1; seed <= 3000; ++seed) {
    const sim::Value save = SaveMaker{seed}.table(4);
    const std::string json = to_exact_json(save);
    ASSERT_TRUE(from_exact_json(json) == save) << "seed " << seed << ": " << json;
  }
}

}  // namespace
}  // namespace sidestep::server
