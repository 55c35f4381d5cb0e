#include "script/shared_state.hpp"
#include "server/scripts/json.hpp"
#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(ScriptLists, AMarkedTableIsSentAsAListEvenWhenEmpty) {
  Stage stage{R"(return {on_start = function(room)
    local emptied, full = table.list{1}, {1, 2}
    table.remove(emptied)
    print(table.list(full) == full, next(table.list()), #full, getmetatable(full))
    room:broadcast('x', {table.list(), {}, emptied, full, table.list{a = 1}})
    room:emit('x', table.list())
  end})"};
  EXPECT_THAT(stage.said.printed, ElementsAre("true nil 2 nil"));
  EXPECT_THAT(stage.said.sent, ElementsAre(R"(all x [[],{},[],[1,2],{"a":1}])"));
  EXPECT_THAT(stage.said.events, ElementsAre("x []"));
}

TEST(ScriptLists, TheMarkSurvivesFreezingStoringAndTimers) {
  Stage stage{R"(local START = {bag = table.list()}
    return {
      on_start = function(room)
        room.data = {frozen = START, emptied = table.list{1}, late = {}}
        room.properties.shown = {table.list(), table.list(START.bag)}
        room:spawn('crate', 0, 0, {data = {table.list()}, properties = {a = table.list()}})
        room:after(0, 'ring', table.list())
      end,
      timers = {ring = function(room, list)
        local d, crate = room.data, room:entity(1)
        table.remove(d.emptied)
        table.list(d.late)
        d.shown, room.properties.late = room.properties.shown, d.late
        room:broadcast('x', {d, list, crate.data, crate.properties})
      end}})"};
  stage.run(2);
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_THAT(stage.said.sent,
              ElementsAre(R"(all x [{"emptied":[],"frozen":{"bag":[]},"late":[],"shown":[[],[]]},)"
                          R"([],[[]],{"a":[]}])"));
  EXPECT_EQ(to_json(script::room_properties(stage.game.world())), R"({"late":[],"shown":[[],[]]})");
}

TEST(ScriptLists, AnEmptyListThatTheScriptWasGivenIsPassedOn) {
  Stage stage{R"(return {on_message = function(room, player, name, value)
    player:send(name, value)
    player.private.kept = value
  end})"};
  const sim::EntityId player = stage.join();
  const std::string json = R"({"list":[],"table":{}})";
  stage.game.tick({}, [&] { stage.game.hear({player, "x", from_json(json)}); });
  EXPECT_THAT(stage.said.sent, ElementsAre("one x " + json));
  EXPECT_EQ(to_json(script::private_state(stage.game.world(), player).get("kept")), json);
}

TEST(ScriptLists, MistakesAreNamed) {
  const std::pair<std::string, const char*> cases[] = {
      {"table.list(1)", "table expected, got number"},
      {"table.list({}, {})", "write table.list{1, 2}"},
      {"table.list(FROZEN)", "are frozen"},
      {"table.list(room:tile(3, 1).properties)", "a tile's or an area's properties"},
  };
  for (const auto& [act, problem] : cases) {
    const Stage stage{"local FROZEN = {} return {on_start = function(room) " + act + " end}"};
    EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr(problem)));
  }
}

}  // namespace
}  // namespace sidestep::server
