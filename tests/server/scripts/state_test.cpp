#include "config/error.hpp"
#include "server/scripts/json.hpp"
#include "sim/world/world_state.hpp"
#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(ScriptState, DataKeepsItsTypesAndItsThings) {
  Stage stage{R"(return {
    on_start = function(room)
      local crate, gone = room:spawn('crate', 0, 0), room:spawn('ghost', 0, 0)
      local list = {}
      room.data = {list = list, whole = 1, real = 1.0, bytes = '\1\0\255', fake = '\0012 0 0 1',
                   [crate] = crate.loc, gone = gone}
      table.insert(list, 'late')
      crate.data.area = room:area('shop')
      gone:despawn()
    end,
    on_tick = function(room)
      local d, crate = room.data, room:entity(1)
      print(d.list[1], d.whole, d.real, d.bytes == '\1\0\255', type(d.fake), d[crate], d.gone,
            crate.data.area)
    end})"};
  stage.run(2);
  const std::string line = "late 1 1.0 true string tile 0,0 gone 2 area shop";
  EXPECT_THAT(stage.said.printed, ElementsAre(line, line));
}

TEST(ScriptState, AllThatIsSavedHasOneLimit) {
  config::Limits limits = patient_limits();
  limits.script.data_bytes = 20000;
  for (const std::string grow : {"room.data[room.tick] = text", "room:after(999, 'never', text)",
                                 "room:spawn('ghost', 0, 0).data.text = text",
                                 "room:spawn('ghost', 0, 0).properties.text = text"}) {
    Stage stage{
        "return {timers = {never = print}, on_tick = function(room) "
        "local text = ('a'):rep(200) " +
            grow + " end}",
        limits};
    stage.run(20);
    EXPECT_THAT(stage.said.failures, IsEmpty()) << grow;
    stage.run(80);
    EXPECT_THAT(stage.said.failures, testing::Contains(HasSubstr("limits.script_data_bytes")))
        << grow;
  }
}

TEST(ScriptState, NothingLastsOutsideData) {
  Stage stage{R"(local count, seen = 0, {}
    return {on_tick = function() count = count + 1 print(count) end,
            on_join = function(_, player) seen[player.name] = true end,
            on_leave = function() total = 1 end})"};
  stage.game.leave(stage.join());
  stage.run(2);
  EXPECT_THAT(stage.said.printed, IsEmpty());
  const auto counted = HasSubstr(":2: in on_tick: cannot set 'count'");
  EXPECT_THAT(stage.said.failures,
              ElementsAre(HasSubstr(":3: in on_join: cannot set 'Player 1'"),
                          HasSubstr(":4: in on_leave: cannot set 'total'"), counted, counted));
}

TEST(ScriptState, AnOuterLocalIsRefusedWhereItIsAssigned) {
  for (const std::string act :
       {"paid = true", "paid = truth()", "pcall(function() paid = true end)",
        "xpcall(pay, function() while true do end end)", "pay()"}) {
    Stage stage{
        "local paid, limit = false, 1.5 local function truth()\n return true end\n"
        "local function pay() paid = 'yes' end return {on_tick = function(room) print(paid) " +
        act + "\n room.data.gold = limit end}"};
    stage.run(2);
    const auto refused = HasSubstr("game.lua:3: in on_tick: cannot set 'paid'");
    EXPECT_THAT(stage.said.failures, ElementsAre(refused, refused)) << act;
    EXPECT_THAT(stage.said.printed, ElementsAre("false", "false")) << act;
    EXPECT_TRUE(stage.game.world().room_data().empty()) << act;
  }
}

TEST(ScriptState, LocalsMayChangeWhileLoadingAndWithinAHandler) {
  Stage stage{R"(
    local function counter() local n = 0 return function() n = n + 1 return n end end
    local next_id = counter()
    local first, second = next_id(), next_id()
    return {on_reload = next_id,
            on_tick = function() local own = counter() own() print(first, second, own()) end})"};
  stage.run(1);
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_THAT(stage.said.printed, ElementsAre("1 2 2"));
}

TEST(ScriptState, NoTimerIsCutShortByThoseBeforeIt) {
  Stage stage{R"(return {
    on_start = function(room) for i = 1, 40 do room:after(0, 'work', i) end end,
    timers = {work = function(room, i) for _ = 1, 7000 do end room.data[i] = true end}})",
              {.script = {.instructions = 10000, .instructions_per_tick = 50000, .seconds = 600}}};
  stage.run(10);
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_EQ(stage.game.world().room_data().length(), 40);
}

TEST(ScriptState, TimersThatWereSavedWithNoQueueStillFire) {
  Stage stage{"return {timers = {say = function(_, data) print(data) end}}"};
  sim::Table timers;
  timers.set(1, false);
  for (const auto& [id, due] : {std::pair{2, 3}, {3, 2}}) {
    timers.set(id, from_json(R"({"handler": "say", "period": 0, "due": )" + std::to_string(due) +
                             R"(, "data": )" + std::to_string(id) + '}'));
  }
  sim::Table& host = stage.game.world().host_data();
  host = *from_json(R"({"timers_set": 3, "timers_next_due": 2, "timers_ended": 1})").table();
  host.set("timers", timers);
  stage.run(5);
  EXPECT_THAT(stage.said.printed, ElementsAre("3", "2"));
  EXPECT_EQ(to_json(host), R"({"timers_set":3})");
}

TEST(ScriptState, AReloadKeepsDataAndTimersAndABrokenOneChangesNothing) {
  Stage stage{R"(return {timers = {ring = print, old = print},
    tiles = {ice = {may_enter = function() return false end}},
    on_start = function(room) room.data.n = 7 room:after(0.1, 'ring', 'x') room:every(0.1, 'old') end,
    on_tick = function() print('old') end})"};
  const sim::EntityId player = stage.join();
  EXPECT_THROW(stage.reload("return {on_tik = print}"), config::Error);
  stage.run(1);
  stage.reload(R"(return {on_start = error,
    on_reload = function(room) print(room.data.n, room:players()[1].name) end,
    timers = {ring = function(_, data) print('new', data) end}})");
  stage.run(9);
  EXPECT_THAT(stage.said.printed, ElementsAre("old", "7 Player 1", "new x"));
  EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr("no longer has timers.old")));
  EXPECT_EQ(stage.game.world().jump_to(player, sim::position_of({100, 40})).outcome,
            sim::Outcome::kDone);
}

TEST(ScriptState, ARoomRestoredAtAnyTickGoesOnTheSame) {
  const auto world = stage_world(R"(return {
    on_start = function(room) room.data.seen = {} room:every(0.2, 'hatch') end,
    timers = {
      hatch = function(room)
        local ghost = room:spawn('ghost', math.random(300), math.random(140))
        ghost:walk_to(room:players()[1])
        room:after(math.random() * 2, 'vanish', ghost)
      end,
      vanish = function(room, ghost) room.data.seen[ghost] = nil ghost:despawn() end},
    entities = {player = {on_crossed = function(room, player, ghost)
      room.data.seen[ghost] = room.time
      room.data.alias = room.data.seen
      player.properties.last = player.name .. ghost.id
    end}},
    on_tick = function(room)
      for ghost in pairs(room.data.alias or {}) do room.data.sum = (room.data.sum or 1) * 3 ~ ghost.id end
      if room.tick % 16 == 0 then while true do room.data.spins = (room.data.spins or 0) + 1 end end
    end})");
  config::Limits limits = patient_limits();
  limits.script.instructions = 20000;
  Stage original{world, limits};
  const sim::EntityId player = original.join();
  for (int tick = 0; tick < 100; ++tick) {
    Transcript said;
    Simulation restored{world, 99, "first", limits, said};
    ASSERT_TRUE(restored.restore(original.game.world().save(), world->script));
    const sim::PlayerIntent input{player, {.stick = {tick % 40 < 20 ? 127 : -127, 60}}};
    restored.tick({&input, 1});
    original.run(1, input);
    ASSERT_EQ(restored.world().hash(), original.game.world().hash()) << "tick " << tick;
  }
  EXPECT_THAT(original.said.failures, testing::Each(HasSubstr("limits.script_instructions")));
  EXPECT_FALSE(original.game.world().room_data().get("sum").is_nil());
}

}  // namespace
}  // namespace sidestep::server
