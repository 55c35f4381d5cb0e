#include "script/shared_state.hpp"
#include "sim/world/world_state.hpp"
#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(ScriptTeams, ATeamHasItsPlayersOldestFirstAndSendsOnlyToThem) {
  Stage stage{R"(return {
    on_join = function(_, player) player.team = player.name:match('%a+') end,
    on_tick = function(room)
      room:spawn('crate', 99, 99).team = 'red'
      local red = room:team('red')
      print(red, red.name, red.type, red == room:team('red'), table.unpack(red.players))
      red:send('plan', {at = 1})
      red.players[1].team = nil
      print(#red.players, #room:team('green').players)
      room:team('green'):send('plan')
    end})"};
  const sim::EntityId leaver = stage.join({.name = "red0"});
  const sim::EntityId first = stage.join({.name = "red1"});
  const sim::EntityId blue = stage.join({.name = "blue"});
  stage.game.leave(leaver);
  stage.join({.name = "red2"});
  stage.run(1);
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_THAT(stage.said.printed, ElementsAre("team red red team true player 2 player 4", "1 0"));
  EXPECT_THAT(stage.said.sent, ElementsAre(R"(one plan {"at":1})", R"(one plan {"at":1})"));
  EXPECT_EQ(script::team_of(stage.game.world(), first), "");
  EXPECT_EQ(script::team_of(stage.game.world(), blue), "blue");
}

TEST(ScriptTeams, WhatIsSpawnedHasItsTeamFromTheFirstNotice) {
  Stage stage{R"(return {
    on_start = function(room)
      print(room:spawn('crate', 100, 40, {team = 'red'}).team)
      print(room:spawn('crate', 100, 40, {team = 'turncoat'}).team)
      print(room:spawn('crate', 100, 40, {team = 'doomed'}), room:spawn('crate', 0, 0).team)
    end,
    tiles = {ice = {on_entered = function(room, _, crate)
      print(crate.team, room:spawn('ghost', 0, 0).team, room:spawn('ghost', 0, 0, {team = 'x'}).team)
      if crate.team == 'turncoat' then crate.team = nil end
      if crate.team == 'doomed' then crate:despawn() end
    end}}})"};
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_THAT(stage.said.printed,
              ElementsAre("red nil x", "red", "turncoat nil x", "nil", "doomed nil x", "nil nil"));
}

TEST(ScriptTeams, AsKeysTheyComeInAnOrderThatOnlyTheirNamesDecide) {
  const auto order_after = [](const std::string& names) {
    const Stage stage{
        "return {on_start = function(room) local t = {} for _, name in ipairs{" + names +
        "} do t[room:team(name)] = name end "
        "for team, name in pairs(t) do assert(team.name == name) print(name) end end}"};
    return stage.said.printed;
  };
  EXPECT_THAT(order_after("'red', 'blue', 'b'"), ElementsAre("b", "blue", "red"));
  EXPECT_THAT(order_after("'squadron 1', 'squadron 2', 'squadron 3'"),
              AllOf(testing::SizeIs(3), order_after("'squadron 3', 'squadron 2', 'squadron 1'")));
}

TEST(ScriptTeams, EachKeepsItsPropertiesWhicheverIsAskedForFirst) {
  Stage stage{R"(return {on_tick = function(room)
    local names = room.tick % 2 == 0 and {'red', 'blue'} or {'blue', 'red'}
    for _, name in ipairs(names) do
      local properties = room:team(name).properties
      properties.n = (properties.n or 0) + #name
    end
  end})"};
  stage.run(4);
  EXPECT_EQ(script::team_properties(stage.game.world(), "red").get("n"), 12);
  EXPECT_EQ(script::team_properties(stage.game.world(), "blue").get("n"), 16);
}

TEST(ScriptTeams, WhatIsEmptiedLeavesNothingInTheWorld) {
  Stage stage{R"(return {on_tick = function(room)
    local p, value = room:players()[1], room.tick == 1 and 'red' or nil
    p.team, p.private.a, room.properties.a, room:team('red').properties.a = value, value, value, value
  end})"};
  const sim::EntityId player = stage.join();
  const sim::World& world = stage.game.world();
  const sim::Table before = world.host_data();
  bool was_filled = false;
  for (int tick = 0; tick < 3; ++tick) {
    stage.run(1);
    was_filled = was_filled || world.host_data() != before;
  }
  EXPECT_TRUE(was_filled);
  EXPECT_EQ(world.host_data(), before);
  EXPECT_TRUE(world.host_data(player).empty());
}

TEST(ScriptTeams, NamesCountTowardsTheLimitOnData) {
  for (const std::string grow :
       {"room:team(name).properties.a = 1", "room:team(name).properties = table.list()",
        "table.list(room:team(name).properties)", "room:spawn('ghost', 0, 0).team = name",
        "room:spawn('ghost', 0, 0, {team = name})"}) {
    Stage stage{
        "return {on_start = function(room) for i = 1, 100 do "
        "local name = ('a'):rep(60) .. i " +
            grow + " end end}",
        {.script = {.data_bytes = 5000, .seconds = 600}}};
    EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr("limits.script_data_bytes"))) << grow;
    sim::World& world = stage.game.world();
    EXPECT_THAT(script::weight_of_room_and_teams(world) + world.weigh_entity_tables(),
                AllOf(testing::Gt(4500U), testing::Le(5000U)))
        << grow;
  }
}

TEST(ScriptTeams, MistakesAreNamed) {
  const std::pair<std::string, const char*> cases[] = {
      {"e.team = ''", "from 1 to 64 bytes of UTF-8"},
      {"e.team = ('a'):rep(64) room:team(e.team .. 'a')", "from 1 to 64 bytes of UTF-8"},
      {"room:spawn('crate', 0, 0, {team = '\\xff'})", "option 'team': a team's name must be"},
      {"e.team = 1", "expected a team's name, but got 1"},
      {"e.team = room:team('red')", "expected a team's name, but got Team"},
      {"room:team(e.team)", "expected a team's name, but got nil"},
      {"room:team('red').name = 'blue'", "'name' is read-only"},
      {"room:team('red').send('x')", "call it with ':'"},
      {"room:team('red'):send('x', print)", "the message is a function"},
      {"room:broadcast('x', {room:team('red')})", "the message[1] is a team; use its name"},
  };
  for (const auto& [act, problem] : cases) {
    const Stage stage{"return {on_start = function(room) local e = room:spawn('crate', 0, 0) " +
                      act + " end}"};
    EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr(problem)));
  }
}

}  // namespace
}  // namespace sidestep::server
