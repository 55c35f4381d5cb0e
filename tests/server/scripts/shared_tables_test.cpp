#include "protocol/values/value_codec.hpp"
#include "script/api/values.hpp"
#include "script/shared_state.hpp"
#include "server/scripts/json.hpp"
#include "sim/world/world_state.hpp"
#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

static_assert(script::kMaxSharedDepth <= protocol::kMaxWireDepth);

/// A room that runs `join` as its player `p` joins, and then `tick` in each tick, on line 2. Both
/// have `o[k]`, which is the shared table that the test is for.
struct SharedStage : Stage {
  SharedStage(const std::string& which, const std::string& join, const std::string& tick = "",
              const config::Limits& limits = patient_limits())
      : Stage{"local function place(room, p) return " + which +
                  " end return {on_join = function(room, p) local o, k = place(room, p) " + join +
                  " end,\non_tick = function(room) local p = room:players()[1] "
                  "local o, k = place(room, p) " +
                  tick + " end}",
              limits},
        player{Stage::join()} {}

  /// The four tables, of which a test fills one.
  [[nodiscard]] sim::Table table() const {
    const sim::World& world = game.world();
    for (const sim::Table* each :
         {&script::room_properties(world), &script::team_properties(world, "red"),
          &script::private_state(world, player)}) {
      if (!each->empty()) return *each;
    }
    return world.properties(player);
  }

  sim::EntityId player;
};

constexpr const char* kRoomTable = "room, 'properties'";
constexpr const char* kEntityTable = "p, 'properties'";

class SharedTable : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(All, SharedTable,
                         testing::Values(kRoomTable, "room:team('red'), 'properties'",
                                         "p, 'private'", kEntityTable));

/// Those that can share a table with another place.
class LinkedSharedTable : public SharedTable {};
INSTANTIATE_TEST_SUITE_P(All, LinkedSharedTable,
                         testing::Values(kRoomTable, "room:team('red'), 'properties'",
                                         "p, 'private'"));

TEST(SharedTables, EachIsKeptWhereItsReaderLooks) {
  const SharedStage stage{kRoomTable,
                          "room.properties.a, room:team('red').properties.b = 1, 2 "
                          "room:team('blue').properties.c, p.private.d, p.properties.e = 3, 4, 5"};
  const sim::World& world = stage.game.world();
  EXPECT_EQ(to_json(script::room_properties(world)), R"({"a":1})");
  EXPECT_EQ(to_json(script::team_properties(world, "red")), R"({"b":2})");
  EXPECT_EQ(to_json(script::team_properties(world, "blue")), R"({"c":3})");
  EXPECT_EQ(to_json(script::team_properties(world, "")), "{}");
  EXPECT_EQ(to_json(script::private_state(world, stage.player)), R"({"d":4})");
  EXPECT_EQ(to_json(world.properties(stage.player)), R"({"e":5})");
}

TEST_P(SharedTable, IsAPlainNestedTable) {
  SharedStage stage{GetParam(), "o[k] = {bag = {{count = 1}}} o[k].list = {3, 1, 2}", R"(
    local s = o[k]
    s.bag[1].count = 2
    table.insert(s.list, 1, 9) table.sort(s.list)
    print(type(s), s == o[k], table.remove(s.list), #s.list, table.concat(s.list), table.unpack(s.list))
    for key, value in pairs(s) do print(key, type(value), (next(s, key))) end
    for _, n in ipairs(s.list) do s.sum = (s.sum or 0) + n end)"};
  stage.run(1);
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_THAT(stage.said.printed,
              ElementsAre("table true 9 3 123 1 2 3", "bag table list", "list table nil"));
  EXPECT_EQ(to_json(stage.table()), R"({"bag":[{"count":2}],"list":[1,2,3],"sum":6})");
}

TEST_P(LinkedSharedTable, ATableThatIsStoredIsStillTheScriptsOwnAndMayBeInDataToo) {
  SharedStage stage{GetParam(), R"(
    local whole, t = {}, {inner = {}}
    o[k] = whole
    whole.x, whole.y, room.data.t = t, t, t
    t.n, t.inner.m = 1, 2
    print(o[k] == whole, o[k].x == room.data.t))",
                    "o[k].x.n = 5"};
  stage.run(1);
  EXPECT_THAT(stage.said.printed, ElementsAre("true true"));
  EXPECT_EQ(to_json(stage.table()), R"({"x":{"inner":{"m":2},"n":5},"y":{"inner":{"m":2},"n":1}})");
  EXPECT_EQ(to_json(stage.game.world().room_data()), R"({"t":{"inner":{"m":2},"n":1}})");
}

TEST_P(SharedTable, AnEntityBecomesItsIdAndTextIsNotEscaped) {
  SharedStage stage{GetParam(), R"(
    o[k].t = {who = p, [p] = {n = 1}, ['\1a'] = '\0012 0 0 1'}
    o[k].t[p].n = o[k].t[p.id].n + 1
    print(o[k].t[p] == o[k].t[p.id], o[k].t.who, type(o[k].t['\1a'])))"};
  EXPECT_THAT(stage.said.printed, ElementsAre("true 1 string"));
  EXPECT_EQ(to_json(stage.table()), R"({"t":{"1":{"n":2},"\u0001a":"\u00012 0 0 1","who":1}})");
}

TEST_P(LinkedSharedTable, DataKeepsTheEntitiesAndTextOfATableThatIsInBoth) {
  SharedStage stage{GetParam(), R"(
    room.data.t = {who = p}
    o[k].outer = {t = room.data.t, ['\1'] = {'\1'}}
    room.data.t[p] = {p, '\1b'}
    room.data.t[p.id] = nil
    room.data.outer = o[k].outer
    table.insert(o[k].outer['\1'], 1, p))",
                    "local d = room.data print(d.t.who, d.t[p][1], #d.t[p][2], d.outer.t.who, "
                    "d.outer['\\1'][1], #d.outer['\\1'][2])"};
  stage.run(1);
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_THAT(stage.said.printed, ElementsAre("player 1 player 1 2 player 1 player 1 1"));
  EXPECT_EQ(to_json(stage.table()),
            R"({"outer":{"\u0001":[1,"\u0001"],"t":{"1":[1,"\u0001b"],"who":1}}})");
}

TEST_P(SharedTable, WhatClientsCannotHaveFailsAtItsLineAndChangesNothing) {
  const std::pair<const char*, const char*> cases[] = {
      {"s.bad = {run = print}", "cannot set 'bad': bad.run is a function"},
      {"s.list[2] = '\\xff'", "2 is not UTF-8"},
      {"s['\\xff'] = 1", "a whole number, a UTF-8 string or an entity"},
      {"s.list[p.loc] = 1", "a whole number, a UTF-8 string or an entity"},
      {"s.list[1.5] = 1", "a whole number, a UTF-8 string or an entity"},
      {"s.at = p.loc", "at is a room or a part of the map"},
      {"s.team = room:team('red')", "team is a team; use its name"},
      {"s.t = {[p] = 1, [p.id] = 2}", "both an entity and its id"},
      {"s.list.up = {s}", "up holds itself"},
      {"local t = {} for i = 1, 15 do t = {t} end s.list.t = t", "more than 16 deep"},
      {"local t = {} for i = 1, 17 do t = {t = t} end o[k] = t", "more than 17 deep"},
      {"o[k] = 1", "must be a table"},
      {"o[k] = {a = {p.loc}}", ".a[1] is a room or a part of the map"},
      {"table.insert(s.list, 1, ('a'):rep(3 << 20))", "limits.script_state_bytes (3145728)"},
      {"o[k] = {text = ('a'):rep(3 << 20)}", "limits.script_state_bytes (3145728)"},
  };
  const std::pair<const char*, const char*> cases_in_data_too[] = {
      {"room.data.list[2] = p.loc", "2 is a room or a part of the map"},
      {"room.data.list[p.loc] = 1", "a whole number, a UTF-8 string or an entity"},
      {"room.data.list['\\xff'] = 1", "a whole number, a UTF-8 string or an entity"},
      {"room.data.list[p] = 2", "both an entity and its id"},
      {"room.data.list.up = {s}", "up holds itself"},
      {"room.data.list[2] = ('a'):rep(3 << 20)", "limits.script_state_bytes"},
  };
  const auto check = [](const std::string& write, const char* problem) {
    SharedStage stage{GetParam(), "o[k].list, room.data.list = {1}, {1}",
                      "local s = o[k] " + write + " print('went on')"};
    stage.run(1);
    EXPECT_THAT(stage.said.failures,
                ElementsAre(AllOf(HasSubstr("game.lua:2: in on_tick"), HasSubstr(problem))));
    EXPECT_THAT(stage.said.printed, IsEmpty()) << write;
    EXPECT_EQ(to_json(stage.table()), R"({"list":[1]})") << write;
    EXPECT_EQ(to_json(stage.game.world().room_data()), R"({"list":[1]})") << write;
  };
  for (const auto& [write, problem] : cases) check(write, problem);
  if (GetParam() == std::string_view{kEntityTable}) return;
  for (const auto& [write, problem] : cases_in_data_too) {
    check(std::string{"room.data.list = s.list "} + write, problem);
  }
}

TEST_P(SharedTable, MayNestSixteenDeep) {
  const SharedStage stage{GetParam(),
                          "local t = {} for i = 1, 15 do t = {t} end o[k] = {a = t} o[k].b = t"};
  EXPECT_EQ(stage.table().get("a").depth(), 16);
  EXPECT_EQ(stage.table().get("b").depth(), 16);
}

TEST_P(SharedTable, TheLimitCountsEveryCopyAndIsExact) {
  for (const std::string also : {"", "room.data.t = t"}) {
    const SharedStage stage{GetParam(),
                            "o[k].a = {} local t = o[k].a o[k].b = t " + also +
                                " for size = 1000, 0, -1 do "
                                "if pcall(rawset, t, 1, ('a'):rep(size)) then break end end",
                            "",
                            {.script = {.state_bytes = 2000, .seconds = 600}}};
    EXPECT_EQ(stage.table().weight(), 2000U) << also;
  }
}

TEST_P(SharedTable, OneThatIsOverItsLimitMayShrinkButNotGrow) {
  const SharedStage large{GetParam(), "o[k].list = {'c', ('b'):rep(3000), 'a', 'dd'}", R"(
    local list = o[k].list
    table.sort(list) table.remove(list, 1) list[3] = 'd'
    print(pcall(table.insert, list, 1) or #list, list[2], list[3])
    o[k] = {list = {list[1]}})"};
  Transcript said;
  Simulation game{stage_world(large.game.script()->text),
                  1,
                  "first",
                  {.script = {.data_bytes = 3500, .state_bytes = 100, .seconds = 600}},
                  said};
  ASSERT_TRUE(game.restore(large.game.world().save(), large.game.script()));
  game.tick({});
  EXPECT_THAT(said.failures, IsEmpty());
  EXPECT_THAT(said.printed, ElementsAre("3 c d"));
}

TEST_P(SharedTable, CountsTowardsTheLimitOnData) {
  SharedStage stage{GetParam(),
                    "o[k].text = ('a'):rep(6000)",
                    "local text = ('b'):rep(6000) print((pcall(rawset, room.data, 1, text))) "
                    "o[k].text = nil room.data[1] = text o[k].text = text",
                    {.script = {.data_bytes = 10000, .seconds = 600}}};
  stage.run(1);
  EXPECT_THAT(stage.said.printed, ElementsAre("false"));
  EXPECT_THAT(stage.said.failures,
              ElementsAre(AllOf(HasSubstr("'text'"), HasSubstr("limits.script_data_bytes"))));
}

TEST_P(SharedTable, AQuestionMayOnlyRead) {
  for (const std::string act :
       {"o[k].n = 2", "o[k].list[1] = 2", "o[k] = {}", "table.list(o[k].list)", "p.team = 'red'"}) {
    Stage stage{"local function place(room, p) return " + std::string{GetParam()} + R"( end
      return {on_join = function(room, p) local o, k = place(room, p) o[k].list = {1} end,
        tiles = {gate = {may_enter = function(room, _, p)
          local o, k = place(room, p) print(o[k].list[1]) )" +
                act + " return true end}}}"};
    const sim::EntityId player = stage.join();
    const std::uint64_t before = stage.game.world().hash();
    stage.game.world().jump_to(player, sim::position_of({100, 100}));
    EXPECT_THAT(stage.said.printed, testing::Contains("1")) << act;
    EXPECT_THAT(stage.said.failures, testing::Contains(HasSubstr("may only read"))) << act;
    EXPECT_EQ(stage.game.world().hash(), before) << act;
  }
}

TEST_P(SharedTable, AWriteCostsTheSameHoweverLargeItIs) {
  const auto writes_among = [](const std::string& size) {
    SharedStage stage{GetParam(),
                      "o[k].bag = {} for i = 1, " + size + " do o[k].bag[i] = {count = 0} end",
                      "while true do local item = o[k].bag[3] item.count = item.count + 1 end",
                      {.script = {.instructions = 200'000, .seconds = 600}}};
    stage.run(1);
    return *stage.table().get("bag").table()->get(3).table()->get("count").integer();
  };
  const std::int64_t among_few = writes_among("5");
  EXPECT_GT(among_few, 1000);
  EXPECT_EQ(writes_among("2000"), among_few);
}

TEST(SharedTables, AnEntitysStampMovesOnlyWhenSomethingIsChanged) {
  SharedStage stage{kRoomTable, "p.private.t, p.properties.n = {n = 0}, 0",
                    "p.private.t.n, p.properties.n = room.tick // 2, 0"};
  const sim::World& world = stage.game.world();
  for (int tick = 0; tick < 6; ++tick) {
    const std::uint64_t stamp = world.properties_stamp(stage.player);
    const sim::Table before = stage.table();
    stage.run(1);
    EXPECT_EQ(world.properties_stamp(stage.player) != stamp, stage.table() != before) << tick;
  }
  EXPECT_GT(*stage.table().get("t").table()->get("n").integer(), 1);
}

TEST(SharedTables, AnEntitysPropertiesHaveNamesAndOnlyAPlayerHasPrivate) {
  const std::pair<const char*, const char*> cases[] = {
      {"p.properties[1] = 1", "a property's name must be a string"},
      {"p.properties = {1}", "a property's name must be a string"},
      {"room:spawn('crate', 0, 0, {properties = {1}})", "a property's name must be a string"},
      {"room:spawn('crate', 0, 0, {properties = {a = ('a'):rep(3 << 20)}})", "script_state_bytes"},
      {"print(room:spawn('crate', 0, 0).private)", "only a player has 'private'"},
      {"room:spawn('crate', 0, 0).private = {}", "only a player has 'private'"},
  };
  for (const auto& [act, problem] : cases) {
    EXPECT_THAT((SharedStage{kEntityTable, act}).said.failures, ElementsAre(HasSubstr(problem)));
  }
}

TEST(SharedTables, ASpectatorMayBeInDataButNotWhereClientsLook) {
  SharedStage stage{kRoomTable, "", R"(
    local d = room.data
    d.seen = {[d.watcher] = d.watcher}
    print(d.watcher, next(d.seen) == d.watcher, d.seen[d.watcher] == d.watcher)
    print(select(2, pcall(rawset, room.properties, 'a', d.watcher)))
    print(select(2, pcall(room.broadcast, room, 'x', {d.watcher}))))"};
  const script::lua::Handle spectator{static_cast<int>(script::lua::Class::kSpectator), 5};
  stage.game.world().room_data().set("watcher", script::lua::saved_thing(spectator));
  stage.run(1);
  EXPECT_THAT(stage.said.printed,
              ElementsAre("spectator 5 true true", HasSubstr("a is a spectator"),
                          HasSubstr("the message[1] is a spectator")));
}

/// `take()` has the player pick up a coin.
constexpr const char* kTakeCoin = "local function take() room:spawn('coin', p) end ";

TEST(SharedTables, WhatABehaviourChangesIsSeenAtOnceAndIsNotUndone) {
  const std::pair<const char*, const char*> cases[] = {
      {"s.seen = s.coins", R"({"bag":{},"coins":1,"seen":1})"},
      {"s.hat = 1", R"({"bag":{},"coins":1,"hat":1})"},
      {"bag.n = 1", R"({"bag":{"n":1},"coins":1})"},
      {"table.list(bag)", R"({"bag":[],"coins":1})"},
      {"s.coins = nil", R"({"bag":{}})"},
      {"for key in pairs(s) do bag[#bag + 1] = key end", R"({"bag":["bag","coins"],"coins":1})"},
      {"room.data.copy = s s.seen = room.data.copy.coins", R"({"bag":{},"coins":1,"seen":1})"},
      {"p.properties = {} p.properties.was = s.coins", R"({"was":1})"},
      {"p.properties = s take() s.seen = s.coins", R"({"bag":{},"coins":2,"seen":2})"},
      {"s.coins = bag take() bag.n = 1 s.seen = s.coins", R"({"bag":{"n":1},"coins":1,"seen":1})"},
  };
  for (const auto& [act, expected] : cases) {
    const SharedStage stage{
        kEntityTable, std::string{kTakeCoin} +
                          "local s = p.properties s.bag = {} local bag = s.bag take() " + act};
    EXPECT_THAT(stage.said.failures, IsEmpty()) << act;
    EXPECT_EQ(to_json(stage.table()), expected) << act;
  }
}

TEST(SharedTables, AnEntitysPropertiesShareNoTableWithAnythingElse) {
  const std::pair<const char*, const char*> cases[] = {
      {"local t = {n = 1} p.properties = t t.n = 2 c.properties = t", R"({"n":1})"},
      {"local t = {n = 1} p.properties.t = t t.n = 2 c.properties.t = t", R"({"t":{"n":1}})"},
      {"p.properties.t = {} local t = {1} p.properties.t[1] = t t[1] = 2", R"({"t":[[1]]})"},
      {"local t = {who = c} p.properties.t = t assert(t.who == c)", R"({"t":{"who":2}})"},
      {"d.t = {n = 1} p.properties.t = d.t d.t.n, d.t.at = 2, p.loc", R"({"t":{"n":1}})"},
      {"p.properties.t = {n = 1} d.t = p.properties.t d.t.n = 2", R"({"t":{"n":1}})"},
      {"p.properties.t = {n = 1} d.t = {p.properties.t} d.t[1].n = 2", R"({"t":{"n":1}})"},
      {"p.properties.t = {n = 1} p.private = p.properties.t p.private.n = 2", R"({"t":{"n":1}})"},
      {"p.properties.t = {n = 1} c.properties.t = p.properties.t c.properties.t.n = 2",
       R"({"t":{"n":1}})"},
      {"p.properties.n = 1 c.properties, d.t = p.properties, p.properties c.properties.n, d.t.n = "
       "2, 3",
       R"({"n":1})"},
      {"local s = p.properties s.t = {} local t = s.t s.u, s.t = t, nil t.n = 1",
       R"({"u":{"n":1}})"},
  };
  for (const auto& [act, expected] : cases) {
    const SharedStage stage{
        kEntityTable, std::string{"local c, d = room:spawn('crate', 99, 99), room.data "} + act};
    EXPECT_THAT(stage.said.failures, IsEmpty()) << act;
    EXPECT_EQ(to_json(stage.game.world().properties(stage.player)), expected) << act;
  }
}

// Each step is taken on one of the world's tables, and on a plain twin of it.
constexpr const char* kRandomSharedChanges = R"(
  local function twin_of(t, known, of_entity)
    local twin = {}
    known[#known + 1] = {t, twin, of_entity}
    for k, v in pairs(t) do twin[k] = type(v) == 'table' and twin_of(v, known, of_entity) or v end
    return twin
  end
  local function rank(v) return type(v) == 'number' and v or 0 end
  local function less(a, b) return rank(a) < rank(b) end
  local function show(t, depth) -- A table that was never stored may hold itself.
    if type(t) ~= 'table' or depth == 0 then return tostring(t) end
    local parts = {}
    for k, v in pairs(t) do parts[#parts + 1] = k .. '=' .. show(v, depth - 1) end
    return '{' .. table.concat(parts, ',') .. '}'
  end
  local KEYS = {'a', 'coins', '\1', '\1\1'}
  return {on_tick = function(room)
    local p, known, twins = room:players()[1], {}, {}
    local places = {{p, 'properties'}, {room, 'properties'}, {room:team('red'), 'properties'},
                    {p, 'private'}, {room, 'data'}}
    for i, place in ipairs(places) do twins[i] = twin_of(place[1][place[2]], known, i == 1) end
    for step = 1, 30 do
      local t, twin, of_entity = table.unpack(known[math.random(#known)])
      local what, choice, value, same = math.random(10), math.random(5), step, step
      local from_entity = false
      if choice == 1 then value = {{}, n = step} same = twin_of(value, known, false) end
      if choice == 2 then value, same, from_entity = table.unpack(known[math.random(2, #known)]) end
      if choice == 3 then value, same = '\1' .. step, '\1' .. step end
      local key, at, root = KEYS[math.random(#KEYS)], math.random(#t + 1), math.random(2, 5)
      if from_entity and not of_entity then -- One that was never stored would take it uncopied.
        t, twin, at = places[root][1][places[root][2]], twins[root], 1
      end
      local function twin_for(stored, in_entity)
        if type(value) ~= 'table' or in_entity == from_entity then return same end
        assert(stored ~= value)
        return twin_of(stored, known, in_entity)
      end
      if what <= 2 and pcall(rawset, t, key, value) then twin[key] = twin_for(t[key], of_entity) end
      if what == 3 then t[key], twin[key] = nil, nil end
      if what == 4 and pcall(table.insert, t, at, value) then
        table.insert(twin, at, twin_for(t[at], of_entity))
      end
      if what == 5 or what == 6 then table.remove(t, at) table.remove(twin, at) end
      if what == 7 then table.sort(t, less) table.sort(twin, less) end
      if what == 8 and pcall(function() places[root][1][places[root][2]] = value end) then
        twins[root] = twin_for(places[root][1][places[root][2]], false)
      end
      if what == 9 then
        room:spawn('coin', p)
        twins[1].coins = rank(twins[1].coins) + 1
      end
    end
    for _, pair in ipairs(known) do assert(show(pair[1], 2) == show(pair[2], 2)) end
    room:broadcast('twins', {table.unpack(twins, 1, 4)})
  end})";

TEST(SharedTables, RandomChangesMatchThoseToPlainTablesAcrossRestores) {
  const auto world = stage_world(kRandomSharedChanges);
  const config::Limits limits{.message_bytes = 1 << 20,
                              .script = {.data_bytes = 20000, .state_bytes = 4000, .seconds = 600}};
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Stage stage{world, limits, seed};
    const sim::EntityId player = stage.join();
    const sim::World& now = stage.game.world();
    std::size_t heaviest = 0;
    for (int tick = 0; tick < 60; ++tick) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", tick " << tick);
      Transcript said;
      Simulation restored{world, 99, "first", limits, said};
      ASSERT_TRUE(restored.restore(now.save(), world->script));
      restored.tick({});
      stage.run(1);
      ASSERT_THAT(stage.said.failures, IsEmpty());
      ASSERT_EQ(restored.world().hash(), now.hash());

      sim::Table all;
      for (const sim::Table& table :
           {now.properties(player), script::room_properties(now),
            script::team_properties(now, "red"), script::private_state(now, player)}) {
        all.set(all.length() + 1, table);
        heaviest = std::max(heaviest, table.weight());
      }
      ASSERT_EQ(stage.said.sent.back(), "all twins " + to_json(all));
    }
    EXPECT_THAT(heaviest, AllOf(testing::Gt(2000U), testing::Le(4000U))) << "seed " << seed;
  }
}

}  // namespace
}  // namespace sidestep::server
