#include "sim/world/world_state.hpp"
#include "tests/server/scripts/api_names.hpp"
#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// What `on_start` prints, or why it failed. `e` is a crate at (64, 64).
std::string outcome_of(const std::string& body) {
  Stage stage{
      "return {timers = {ring = print}, on_start = function(room) "
      "local e = room:spawn('crate', 64, 64) " +
      body + " end}"};
  std::string all;
  for (const Lines& lines : {stage.said.printed, stage.said.failures}) {
    for (const std::string& line : lines) all += (all.empty() ? "" : "; ") + line;
  }
  return all;
}

TEST(ScriptApi, MovesAndQueries) {
  const std::pair<const char*, const char*> cases[] = {
      {"print(e:slide(200, 0, 'west')) print(e.x, e.facing)", "blocked 80; 144 west"},
      {"print(e:jump(128, 0)) print(e:jump(-32, 0))", "done 128; blocked 0"},
      {"e:move(128, 0) print(e.x) e:move_to(170, 64) print(e.x)", "192; 192"},
      {"e:slide(0.5, 0) e:slide(0.5, 0) print(e.x)", "65"},
      {"e:jump_to(room:tile(1, 0)) print(e.x, e.y, e.loc, e.step_x)", "40 8 tile 1,0 8"},
      {"e:jump_to(room:landmark('stairs')) print(e.x, e.y, e.level)", "72 72 cellar"},
      {"e:jump_to({x = 1, y = 2}, 'north') print(e.x, e.y, e.facing)", "1 2 north"},
      {"e:step('east') e:step('south', 300) print(e.x, e.y)", "68 74"},
      {"e:step_towards(66, 64) print(e.x) e:step_to(0, 64) print(e.x < 66)", "66; true"},
      {"e:step_away(room:spawn('ghost', 32, 64)) print(e.x, e:step_rand())", "68 done"},
      {"local c = room:spawn('coin', 0, 0) c:move_into(e) print(c.container, e.contents[1])",
       "crate 1 coin 2"},
      {"e.width = 40 e.bound_y = 24 print(#e.locs, e.height, e.bound_x)", "4 16 0"},
      {"e.solid = false print(e:slide(200, 0))", "done 200"},
      {"e.mask = {'air'} print(e:slide(200, 0)) print(e.mask[1], e.layers[1])",
       "done 200; air default"},
      {"e.speed = 100 e.lips = {east = {1, 2}} print(e.speed, e.lips.east[2], e.lips.west[1])",
       "100 2 0"},
      {"e.boxes = {{x = 0, y = 0, width = 4, height = 16}} print(e:slide(200, 0))", "blocked 92"},
      {"local g = room:spawn('ghost', 200, 64) print(e:bounds_dist(g), e:get_dist(g), "
       "e:get_dir(g), e:in_sight(g))",
       "120 4 east false"},
      {"print(table.unpack(e:bounds(0, 'crate'))) print(#e:obounds(1, ''), #e:obounds(0, 'crate'))",
       "crate 1; 5 0"},
      {"print(room:bounds(0, 0, 999, 999, 'ice')[1], room:tiles('wall')[1])", "tile 3,1 tile 5,2"},
      {"print(room:cast_ray(e, 300, 72)) print(room:cast_ray(0, 0, 9, 9))", "tile 5,2 160 72; nil"},
      {"print(room:entity(e.id) == e, room:entity('x'), #room:entities(), #room:entities('coin'))",
       "true nil 1 0"},
      {"local t = room:tile_at(100, 40) print(t.kind, t.properties.grip, t.x, t == room:tile(3, "
       "1))",
       "ice 3 96 true"},
      {"e:jump_to(64, 96) e.bound_x, e.height = 4, 15 print(e.centre_x, e.centre_y) "
       "print(select(2, room:cast_ray(e, e, {ignore = room:spawn('ghost', 0, 0)})))",
       "76 103; 76 103"},
      {"for k, v in pairs(room:tile(3, 1).properties) do print(k, v) end", "grip 3; shine 9"},
      {"local t = e.loc t.kind = 'wall' print(t.solid, t.contents[1]) t:reset() print(t.solid)",
       "true crate 1; false"},
      {"e:jump(0, 64) print(e.areas[1], room:area('shop').contents[1], room:tile(-1, 0))",
       "area shop crate 1 nil"},
      {"print(room:free_place('crate').x, #room:landmarks(), room.name, room.world)",
       "8 2 first stage"},
      {"print(e:despawn(), e:despawn(), e.alive, e.id, e)", "true false false 1 gone 1"},
      {"local c = room:spawn('coin', e, {facing = 'west', data = {a = 1}, properties = {b = e}}) "
       "print(c.x, c.facing, c.data.a, c.properties.b)",
       "64 west 1 1"},
  };
  for (const auto& [body, expected] : cases) {
    EXPECT_THAT(outcome_of(body), testing::StartsWith(expected)) << body;
  }
}

TEST(ScriptApi, MistakesAreNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {"e:despawn() e:slide(1, 0)", "entity 1 has been despawned"},
      {"e:despawn() room:spawn('crate', 0, 0) print(e.x)", "entity 1 has been despawned"},
      {"e.slide(1, 0)", "call it with ':'"},
      {"e:sllide(1, 0)", "did you mean 'slide'?"},
      {"e.mana = 1", "go in .data"},
      {"e.x = 1", "'x' is read-only"},
      {"e:step('eest')", "did you mean 'east'?"},
      {"e:slide(0 / 0, 1)", "expected a number of pixels"},
      {"e:slide(1e300, 1)", "expected a number of pixels"},
      {"e:jump_to('home')", "expected a place"},
      {"e.width = 1000000 e.height = 1000000", "too large"},
      {"e:send('hi')", "only a player"},
      {"room:spawn('crat', 0, 0)", "did you mean 'crate'?"},
      {"room:spawn('player', 0, 0)", "only joining"},
      {"room:spawn('crate', 0, 0, {dat = {}})", "did you mean 'data'?"},
      {"e.loc.kind = 'wal'", "did you mean 'wall'?"},
      {"e.loc.properties.grip = 1", "cannot set 'grip': a tile's or an area's properties"},
      {"e.properties = 1", "properties must be a table"},
      {"e.properties = {story = ('a'):rep(3 << 20)}", "limits.script_state_bytes"},
      {"e:jump_to(room:area('shop'))", "but got Area"},
      {"e.speed = nil", "expected a speed of 0 or more, but got nil"},
      {"e.step_size = -5", "expected a step size of 0 or more, but got -5"},
      {"e.boxes = 5", "expected a list of boxes"},
      {"e.boxes = {0, 0, 8, 8}", "expected a box of"},
      {"e.lips = {east = 3}", "{low, high}"},
      {"room:tile(0, 0, 'celar')", "did you mean 'cellar'?"},
      {"room:cast_ray(e, room:tile(0, 0, 'cellar'))", "on one level"},
      {"room:after(1, 'rin')", "did you mean 'ring'?"},
      {"room:after(1, function() end)", "a function cannot be saved"},
      {"room:after(1, 'ring', {a = {print}})", "the timer's data.a[1] is a function"},
      {"local t = {} t.t = t room:emit('x', t)", "the event.t holds itself"},
      {"room:broadcast('x', '\\xff')", "is not UTF-8"},
      {"room:broadcast('x', ('a'):rep(20000))", "limits.message_bytes"},
      {"room:emit('x', ('a'):rep(20000))", "limits.message_bytes"},
      {"local t = {} for _ = 1, 25 do t = {t, t} end room:emit('x', t)",
       "limits.script_data_bytes"},
      {"e.properties.story = ('a'):rep(3 << 20)", "limits.script_state_bytes"},
  };
  for (const auto& [body, expected] : cases) {
    EXPECT_THAT(outcome_of(body),
                AllOf(testing::StartsWith("rules/game.lua:1: in on_start: "), HasSubstr(expected)))
        << body;
  }
}

TEST(ScriptApi, AnyArgumentsLeaveAWorldThatCanBeRestored) {
  std::string members;
  for (const std::string& name : api_names()) members += '"' + name + "\",";
  const auto world = stage_world("local members = {" + members + R"(}
    local function pick(list) return list[math.random(#list)] end
    local function meddle(room)
      local entity = pick(room:entities())
      local values = {room, entity, pick(room:entities()), entity.loc, room:area('shop'), 0, 1, 2, 5,
        -3, 0.5, 40, 100, 1 << 29, -(1 << 29), math.mininteger, 0 / 0, true, false, '', 'crate',
        'ghost', 'coin', 'wall', 'ice', 'east', 'cellar', 'ring', 'home', {}, {'air'}, print,
        entity.properties, room:landmark('stairs'), {x = 1 << 29, y = 0, width = 1 << 29, height = 1}}
      local owner, mark, name = pick(members):match('(%a+)(.)(.*)')
      local self = ({Room = room, Entity = entity, Tile = entity.loc, Area = values[5]})[owner]
      local arguments = {}
      for at = 1, math.random(0, 4) do arguments[at] = pick(values) end
      local worked = self and pcall(function()
        if mark == ':' then return self[name](self, table.unpack(arguments)) end
        self[name] = arguments[1] or self[name]
      end)
      if worked then print(name) end
    end
    local hooks = {on_entered = meddle, on_exited = meddle, on_bumped = meddle}
    return {timers = {ring = meddle}, tiles = {ice = hooks, outside = hooks}, movers = {ghost = hooks},
      entities = {crate = {may_cross = meddle, on_crossed = meddle, on_uncrossed = meddle}},
      on_tick = function(room)
        room:spawn(pick{'crate', 'ghost'}, math.random(300), math.random(140))
        for _ = 1, 100 do meddle(room) end
      end})");
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    Stage stage{world, patient_limits(), seed};
    stage.join();
    stage.run(30);
    EXPECT_GT(stage.said.printed.size(), 100) << "seed " << seed;
    Stage copy{world};
    EXPECT_TRUE(copy.game.world().restore(stage.game.world().save())) << "seed " << seed;
  }
}

TEST(ScriptApi, EachWalkGoesOnByItself) {
  Stage stage{R"(return {
    on_start = function(room)
      local function ghost(y) return room:spawn('ghost', 64, y) end
      ghost(0):walk('east', 2, 60)
      ghost(0):walk_towards(70, 0)
      room:spawn('crate', 128, 72):walk_to(room:tile(7, 2))
      ghost(128):walk_away({x = 32, y = 128}, 2)
      local idler = ghost(0)
      idler:walk_rand()
      print(idler.walking)
      idler:stop_walking()
      room:after(2, 'look')
    end,
    timers = {look = function(room)
      for _, e in ipairs(room:entities()) do print(e.x, e.y) end
    end}})"};
  stage.run(60);
  EXPECT_THAT(stage.said.printed,
              ElementsAre("true", "124 0", "70 0", "232 72", "128 128", "64 0"));
}

TEST(ScriptApi, APlayerComesWithANameAnIdDataAndInput) {
  Stage stage{R"(return {
    on_join = function(room, player, data)
      print(player.name, player.user_id, data and data.bag[2], #room:players())
      player:send('hello', {you = player, list = {1, 2.5}})
    end,
    on_press = function(_, player, button) print(button, player.input.x, player.input.aim) end,
    on_message = function(room, player, name, value) room:broadcast(name, {player.name, value}) end,
    on_leave = function(room, player) room:emit('left', {name = player.name, x = player.x}) end})"};
  const sim::EntityId player =
      stage.join({.name = "Ab", .user_id = "u7", .data = R"({"bag": ["rope", "lamp"]})"});
  stage.join({.name = "Cd"});
  stage.run(1, {player, {.stick = {-127, 0}, .buttons = 5, .aim = 16384, .pressed = 5}});
  const PlayerMessage message{player, "wave", 3};
  stage.game.leave(player, [&] { stage.game.hear(message); });
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_THAT(stage.said.printed,
              ElementsAre("Ab u7 lamp 1", "Cd nil nil 2", "1 -1 90", "3 -1 90"));
  EXPECT_THAT(stage.said.sent, ElementsAre(R"(one hello {"list":[1,2.5],"you":1})", testing::_,
                                           R"(all wave ["Ab",3])"));
  EXPECT_THAT(stage.said.events, ElementsAre(R"(left {"name":"Ab","x":4})"));
}

TEST(ScriptApi, APlayersSpeedIsTheScriptsToChange) {
  Stage stage{"return {on_join = function(_, player) player.speed = 300 end}"};
  const sim::EntityId player = stage.join();
  stage.run(3, {player, {.stick = {127, 0}}});
  EXPECT_EQ(stage.place_of(player).x, 38);
}

TEST(ScriptApi, PropertiesAreSharedWithReadyMadeBehaviours) {
  Stage stage{R"(return {on_join = function(room, player)
    player.properties.coins, player.properties.hat = 10, {'red'}
    room:spawn('coin', 40, 8)
    player:slide(32, 0)
    for name, value in pairs(player.properties) do print(name, value) end
    player.properties.hat = nil
  end})"};
  const sim::EntityId player = stage.join();
  EXPECT_THAT(stage.said.printed, ElementsAre("coins 11", "hat table"));
  EXPECT_EQ(stage.game.world().properties(player).size(), 1);
}

TEST(ScriptApi, PropertiesCanBeReplacedWhole) {
  EXPECT_EQ(outcome_of("e.properties.old = 1 e.properties = {hp = 3, hat = 'red'} "
                       "for name, value in pairs(e.properties) do print(name, value) end"),
            "hat red; hp 3");
}

TEST(ScriptApi, TimersWaitOutATickWhoseBudgetIsSpent) {
  Stage stage{R"(return {
    on_start = function(room)
      for _ = 1, 5 do room:after(0, 'spin') end
      room:after(0, 'say')
    end,
    timers = {
      spin = function() while true do end end,
      say = function(room) print(room.tick) end}})"};
  stage.run(5);
  EXPECT_EQ(stage.said.failures.size(), 5);
  EXPECT_THAT(stage.said.printed, ElementsAre("2"));
}

TEST(ScriptApi, ThousandsOfTimersEndTogetherAndLeaveNothing) {
  Stage stage{R"(return {
    on_start = function(room)
      room.data.fired = 0
      for number = 1, 6000 do room:after(number % 3 * 0.1, 'count') end
      print(room:cancel(7), room:cancel(7))
      room:after(0.3, 'say')
    end,
    timers = {
      count = function(room) room.data.fired = room.data.fired + 1 end,
      say = function(room) print(room.data.fired) end}})"};
  stage.run(10);
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_THAT(stage.said.printed, ElementsAre("true false", "5999"));
  EXPECT_LT(stage.game.world().host_data().weight(), 2000);
}

TEST(ScriptApi, TimersFireInOrderUntilCancelled) {
  Stage stage{R"(return {
    on_start = function(room)
      room.data.beat = room:every(0.1, 'say', 'beat')
      room:after(0.2, 'stop')
      room:cancel(room:after(0.1, 'say', 'never'))
      room:after(0, 'say', room:spawn('crate', 0, 0))
    end,
    timers = {
      say = function(room, what) print(room.tick, what) end,
      stop = function(room) print(room:cancel(room.data.beat), room:cancel(room.data.beat)) end}})"};
  stage.run(30);
  EXPECT_THAT(stage.said.printed, ElementsAre("1 crate 1", "3 beat", "6 beat", "true false"));
}

TEST(ScriptApi, SpawningStopsAtTheEntityLimit) {
  config::Limits limits = patient_limits();
  limits.entities = 5;
  Stage stage{"return {on_start = function(room) while true do room:spawn('ghost', 99, 0) end end}",
              limits};
  EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr("limits.entities (5)")));
  EXPECT_EQ(stage.game.world().entities().size(), 5);
}

}  // namespace
}  // namespace sidestep::server
