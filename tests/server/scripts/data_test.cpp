#include <set>

#include "server/scripts/json.hpp"
#include "sim/world/world_state.hpp"
#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// What `on_start` prints, and then `on_tick`. Both have `d`, which is `room.data`.
Lines data_story(const std::string& start, const std::string& tick = "") {
  Stage stage{"return {on_start = function(room) local d = room.data " + start +
              " end, on_tick = function(room) local d = room.data " + tick + " end}"};
  stage.run(1);
  EXPECT_THAT(stage.said.failures, IsEmpty()) << start;
  return stage.said.printed;
}

TEST(ScriptData, ATableThatIsStoredIsStillTheScriptsOwn) {
  EXPECT_THAT(data_story("local t = {inner = {}} local inner = t.inner d.x, d.y = t, t "
                         "t.n = 1 inner.n = 2 print(d.x == t, d.x == d.y, d.y.inner == inner)",
                         "d.x.n = 5 print(d.x.n, d.x.inner.n, d.y.n, d.y.inner.n, type(d.x))"),
              ElementsAre("true true true", "5 2 1 2 table"));
}

TEST(ScriptData, ATableOutlivesItsPlace) {
  EXPECT_THAT(
      data_story("d.bag = {gold = 1} room:spawn('crate', 0, 0, {data = {hp = 3}})",
                 "local bag, e = d.bag, room:entity(1) local own = e.data "
                 "d.bag = nil e:despawn() bag.gold = bag.gold + own.hp own.hp = 0 "
                 "print(d.bag) d.kept = bag room.data = {old = d} print(room.data.old.kept.gold)"),
      ElementsAre("nil", "4"));
}

TEST(ScriptData, TheLibraryTakesItForATable) {
  EXPECT_THAT(
      data_story("d.list, d.at = {3, 1, 2}, {x = 40, y = 8} d.options = {facing = 'west'}", R"(
        local l = d.list
        table.insert(l, 4) table.insert(l, 1, 9) table.sort(l)
        print(table.remove(l, 1), table.remove(l), #l, rawlen(l), table.concat(l, ','), table.unpack(l))
        table.move(l, 1, 3, 2) rawset(l, 5.0, 7)
        for i, v in ipairs(l) do d.sum = (d.sum or 0) + i * v end
        print(d.sum, rawget(l, 5), l[true], l[1.5], l['1'], getmetatable(l), next(l, 4))
        print(room:spawn('crate', d.at, d.options).facing))"),
      ElementsAre("1 9 3 3 2,3,4 2 3 4", "66 7 nil nil nil nil 5 7", "west"));
}

TEST(ScriptData, AnInsertThatFillsAHoleGoesWhereItIsTold) {
  EXPECT_THAT(data_story("d.q = {'a', 'b', 'c', 'd'} d.q[3] = nil table.insert(d.q, 1, 'new')",
                         "print(table.concat(d.q, ','))"),
              ElementsAre("new,a,b,d"));
}

TEST(ScriptData, KeysComeInTheOrderOfAnyOtherTable) {
  const std::string fill =
      "for i = 1, 12 do t[room:entity(i)] = 1 end t[room:tile(2, 1)], t[room:tile(9, 0)] = 1, 1 "
      "t.b, t[''], t['\\1x'], t['\\2'], t[10], t[-1] = 1, 1, 1, 1, 1, 1 ";
  const std::string show =
      "local text, key = '', next(t) for k in pairs(t) do assert(k == key) key = next(t, k) "
      "text = text .. tostring(k) .. ';' t[k] = nil end "
      "print(text, next(t))";
  const Lines lines = data_story("for i = 1, 12 do room:spawn('ghost', 0, 0) end local t = d " +
                                     fill + "t = {} " + fill + show,
                                 "local t = d " + show);
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_EQ(lines[1], lines[0]);
}

TEST(ScriptData, ALoopDoesNotMeetWhatItAdds) {
  EXPECT_THAT(data_story("d.a, d.b, d.c = 1, 2, 3",
                         "for k in pairs(d) do d[k .. 'x'], d.b = 0, nil print(k) end"),
              ElementsAre("a", "c"));
}

TEST(ScriptData, AMetatableWorksUntilTheTickEnds) {
  const std::string bag =
      "local Bag = {__len = function() return 7 end} Bag.__index = Bag "
      "function Bag:add(n) self.gold = (self.gold or 0) + n end ";
  EXPECT_THAT(
      data_story(bag + "d.bag = setmetatable({}, Bag) d.bag:add(2) print(#d.bag, "
                       "getmetatable(d.bag) == Bag)",
                 bag + "print(d.bag.add) setmetatable(d.bag, Bag):add(3) print(d.bag.gold) "
                       "setmetatable(d, {__newindex = function(t, k, v) rawset(t, k, 2 * v) end}) "
                       "d.n = 4 print(d.n) d.n = 4 print(d.n)"),
      ElementsAre("7 true", "nil", "5", "8", "4"));
}

TEST(ScriptData, ItCanBeSentAndAFrozenTableIsCopied) {
  Stage stage{R"(local START = {bag = {'rope'}}
    return {on_start = function(room)
      room.data.x = START
      room.data.x.bag[2] = room:spawn('crate', 0, 0)
      room:broadcast('all', {data = room.data, start = START})
    end})"};
  EXPECT_THAT(stage.said.sent,
              ElementsAre(R"(all all {"data":{"x":{"bag":["rope",1]}},"start":{"bag":["rope"]}})"));
}

// Each step is taken on the data and on a plain twin of it.
TEST(ScriptData, RandomChangesMatchThoseToPlainTables) {
  Stage stage{R"(
    local function twin_of(t, known)
      local twin = {}
      known[#known + 1] = {t, twin}
      for k, v in pairs(t) do twin[k] = type(v) == 'table' and twin_of(v, known) or v end
      return twin
    end
    local function rank(v) return type(v) == 'table' and 0 or v end
    local function less(a, b) return rank(a) < rank(b) end
    return {on_tick = function(room)
      local known = {}
      local whole = twin_of(room.data, known)
      for step = 1, 30 do
        local t, twin = table.unpack(known[math.random(#known)])
        local what, choice, value, same = math.random(8), math.random(4), step, step
        if choice == 1 then value = {{}, n = step} same = twin_of(value, known) end
        if choice == 2 and #known < 60 then value, same = table.unpack(known[math.random(#known)]) end
        local key, at = 'k' .. math.random(3), math.random(#t + 1)
        if what <= 2 and pcall(rawset, t, key, value) then twin[key] = same end
        if what == 3 then t[key], twin[key] = nil, nil end
        if what == 4 and pcall(table.insert, t, at, value) then table.insert(twin, at, same) end
        if what == 5 or what == 6 then table.remove(t, at) table.remove(twin, at) end
        if what == 7 then table.sort(t, less) table.sort(twin, less) end
      end
      if #known > 80 then room.data, whole = {}, {} end
      room:broadcast('twin', whole)
    end})",
              {.message_bytes = 1 << 20, .script = {.data_bytes = 1 << 18, .seconds = 600}}};
  std::size_t heaviest = 0;
  for (int tick = 0; tick < 150; ++tick) {
    stage.run(1);
    ASSERT_THAT(stage.said.failures, IsEmpty()) << "tick " << tick;
    const sim::Table& data = stage.game.world().room_data();
    ASSERT_EQ(stage.said.sent.back(), "all twin " + to_json(data)) << "tick " << tick;
    heaviest = std::max(heaviest, data.weight());
  }
  EXPECT_GT(heaviest, 5000U);
}

TEST(ScriptData, WhatCannotBeSavedFailsAtItsLineAndChangesNothing) {
  const std::pair<const char*, const char*> cases[] = {
      {"d.bad = {run = print, kept = true}", "cannot set 'bad': bad.run is a function"},
      {"d.list[2] = print", "cannot set '2': 2 is a function"},
      {"table.insert(d.list, 1, print)", "is a function"},
      {"local t = {} t.t = t d.t = t", "t.t holds itself"},
      {"d.list.up = {d}", "up holds itself"},
      {"d[1.5] = 1", "must be a whole number"},
      {"d[true] = 1", "must be a whole number"},
      {"d.t = {[{}] = 1}", "has a key that"},
      {"local t = {} for i = 1, 30 do t = {t} end d.list.t = t", "more than 32 deep"},
      {"d.p = {room:team('red')}", "p[1] is a team; use its name"},
      {"d[room:team('red')] = 1", "a team cannot be stored; use its name"},
      {"room.data = {print}", "data[1] is a function"},
      {"room:entity(1).data.f = print", "is a function"},
      {"d.text = ('a'):rep(1 << 22)", "limits.script_data_bytes"},
  };
  for (const auto& [write, problem] : cases) {
    Stage stage{std::string{"return {on_start = function(room) room.data.list = {1} "
                            "room:spawn('crate', 0, 0) end, on_tick = function(room)\n"
                            "local d = room.data "} +
                write + "\nprint('went on') end}"};
    stage.run(1);
    EXPECT_THAT(stage.said.failures,
                ElementsAre(AllOf(HasSubstr("game.lua:2: in on_tick"), HasSubstr(problem))));
    EXPECT_THAT(stage.said.printed, IsEmpty()) << write;
    EXPECT_EQ(to_json(stage.game.world().room_data()), R"({"list":[1]})") << write;
  }
}

config::Limits small_data_limits() { return {.script = {.data_bytes = 20000, .seconds = 600}}; }

TEST(ScriptData, ARewardThatCannotBeNotedIsNotPaid) {
  Stage stage{R"(return {on_tick = function(room)
      local player, mark = room:players()[1], 'reward' .. room.tick // 2
      if room.data[mark] then return end
      room.data[mark] = ('a'):rep(3000)
      player.properties.gold = (player.properties.gold or 0) + 1
      room:emit('paid')
    end})",
              small_data_limits()};
  const sim::EntityId player = stage.join();
  stage.run(30);
  const std::size_t noted = stage.game.world().room_data().size();
  EXPECT_EQ(noted, 6U);
  EXPECT_EQ(stage.said.events.size(), noted);
  EXPECT_EQ(stage.game.world().properties(player).get("gold"), 6);
  EXPECT_THAT(
      stage.said.failures,
      AllOf(testing::Not(IsEmpty()),
            testing::Each(AllOf(HasSubstr("game.lua:4:"), HasSubstr("limits.script_data_bytes")))));
}

TEST(ScriptData, TheLimitCountsEveryCopyAndIsExact) {
  Stage stage{R"(return {on_start = function(room)
      local t = {}
      room.data.a, room.data.b, room:spawn('ghost', 0, 0).data = t, t, t
      for size = 7000, 0, -1 do
        if pcall(rawset, t, 1, ('a'):rep(size)) then break end
      end
    end})",
              {.script = {.instructions = 1 << 22, .data_bytes = 20000, .seconds = 600}}};
  const sim::World& world = stage.game.world();
  const std::size_t weight = world.room_data().weight() + world.save().tables.at(0).data.weight();
  EXPECT_THAT(weight, AllOf(testing::Le(20000U), testing::Gt(19997U)));
}

TEST(ScriptData, AFullRoomMayRearrangeAndGetsBackWhatItFrees) {
  Stage stage{R"(return {timers = {never = print}, on_start = function(room)
      local list = {'b', ('c'):rep(2000), 'a', ('d'):rep(3000)}
      local text = ('x'):rep(2000)
      local e, timer = room:spawn('ghost', 0, 0, {data = {text}}), room:after(99, 'never', text)
      room.data.list = list
      local function fill()
        local added = 0
        while pcall(table.insert, room.data, true) do added = added + 1 end
        return added > 20
      end
      print(fill(), fill())
      table.sort(list)
      print(table.remove(list, 1), list[1], #list[3], fill())
      e:despawn() print(fill())
      room:cancel(timer) print(fill())
    end})",
              small_data_limits()};
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_THAT(stage.said.printed, ElementsAre("true false", "a b 3000 false", "true", "true"));
}

/// The addresses of all its entries, at any depth. One that is copied gets another.
void add_addresses(const sim::Table& table, std::set<const void*>& addresses) {
  for (const sim::Table::Entry& entry : table) {
    addresses.insert(&entry);
    if (entry.value.table() != nullptr) add_addresses(*entry.value.table(), addresses);
  }
}

std::set<const void*> addresses_in(const sim::WorldState& state) {
  std::set<const void*> addresses;
  add_addresses(state.room_data, addresses);
  add_addresses(state.host_data, addresses);
  for (const sim::EntityTables& tables : state.tables) add_addresses(tables.data, addresses);
  return addresses;
}

struct TickCost {
  std::int64_t spins = 0;  ///< How far the rest of the handler's budget went.
  std::int64_t entries_copied = 0;
};

/// Of a tick just after a checkpoint, with `size` keys in each table, and as many timers.
TickCost cost_among(int size, const std::string& change) {
  const auto world = stage_world(R"(return {timers = {ring = function() end},
    on_start = function(room)
      local e, d = room:spawn('ghost', 0, 0), room.data
      d.list, d.deep = {}, {scores = {}}
      for i = 1, )" + std::to_string(size) +
                                 R"( do
        d['k' .. i], d.list[i], d.deep.scores[i], e.data[i] = i, i, {n = i}, i
        room:after(100 + i, 'ring')
      end
      room:every(0, 'ring', d.list)
    end,
    on_tick = function(room)
      local e, d = room:entity(1), room.data
      )" + change + R"(
      while true do d.spins = (d.spins or 0) + 1 end
    end})");
  const Stage filled{world,
                     {.script = {1 << 30, 1 << 30, 1 << 30, 1 << 30, 1 << 30, 1 << 30, 600}}};
  const sim::WorldState before = filled.game.world().save();
  Transcript said;
  Simulation game{
      world, 1, "first", {.script = {10000, 10000, 1 << 18, 1 << 30, 1 << 30, 1 << 30, 600}}, said};
  EXPECT_TRUE(game.restore(before, world->script));
  game.tick({});
  game.tick({});

  const std::int64_t* spins = game.world().room_data().get("spins").integer();
  TickCost cost{.spins = spins != nullptr ? *spins : 0};
  const std::set<const void*> old = addresses_in(before);
  for (const void* address : addresses_in(game.world().save())) {
    cost.entries_copied += old.contains(address) ? 0 : 1;
  }
  return cost;
}

TEST(ScriptData, ATickPaysForWhatItChanges) {
  const std::string change = R"(
    d.k50, d.added, d.k60 = d.k50 + 1, room.tick, nil
    d.deep.scores[50].n = room.tick
    e.data[50], e.data.added = room.tick, {}
    table.insert(d.list, #d.list) table.remove(d.list)
    d.moved, d.deep.scores = d.deep.scores, nil
    d.deep.scores, d.moved = d.moved, nil
    for _ in pairs(d.list) do break end
    room:cancel(room:after(5, 'ring', next(e.data))))";
  const TickCost few = cost_among(100, change);
  const TickCost many = cost_among(5000, change);
  EXPECT_GT(few.spins, 1000);
  EXPECT_EQ(many.spins, few.spins);
  EXPECT_LT(many.entries_copied, 400);
}

}  // namespace
}  // namespace sidestep::server
