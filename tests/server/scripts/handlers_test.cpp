#include "config/error.hpp"
#include "server/scripts/load_script.hpp"
#include "tests/server/scripts/stage.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string load_fault_of(const std::string& script) {
  try {
    const Stage stage{script};
  } catch (const config::Error& error) {
    return error.what();
  }
  return "it loaded";
}

TEST(ScriptHandlers, ARedirectTakesThreeLines) {
  Stage stage{R"(return { tiles = { ice = {
    on_entered = function(room, tile, mover) mover:slide(100, 0) end,
  } } })"};
  const sim::EntityId player = stage.join();
  stage.game.world().jump_to(player, sim::position_of({104, 8}));
  EXPECT_EQ(stage.game.world().slide(player, sim::pixels(0, 50)).outcome, sim::Outcome::kCancelled);
  EXPECT_EQ(stage.place_of(player), (sim::Point{204, 17}));
}

TEST(ScriptHandlers, EveryNoticeReachesTheThingAndThenTheMover) {
  Stage stage{R"(
    local function log(who, ...)
      local handlers = {}
      for _, name in ipairs{...} do
        handlers['on_' .. name] = function(_, ...) print(who, name, ...) end
      end
      return handlers
    end
    return {
      tiles = {ice = log('ice', 'entered', 'exited'), outside = log('edge', 'bumped')},
      areas = {shop = log('shop', 'entered', 'exited')},
      entities = {ghost = log('ghost', 'crossed', 'uncrossed', 'entered', 'exited'),
                  coin = log('coin', 'picked_up'), plate = log('plate', 'switched')},
      movers = {player = log('own', 'crossed', 'bumped')},
      on_join = function(room, player)
        local ghost = room:spawn('ghost', 40, 40)
        player:jump_to(8, 40)
        player:slide(400, 0)
        player:move_into(ghost)
        player:jump_to(0, 128)
        room:spawn('coin', 0, 0)
        player:jump_to(0, 0)
        room:spawn('plate', 0, 0)
      end})"};
  stage.join();
  stage.run(1);
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_THAT(stage.said.printed,
              ElementsAre("ghost crossed ghost 2 player 1", "own crossed player 1 ghost 2",
                          "ghost uncrossed ghost 2 player 1", "ice entered tile 3,1 player 1",
                          "ice exited tile 3,1 player 1", "edge bumped tile 10,1 player 1 east",
                          "own bumped player 1 tile 10,1 east", "ghost entered ghost 2 player 1",
                          "ghost exited ghost 2 player 1", "shop entered area shop player 1",
                          "shop exited area shop player 1", testing::_, testing::_,
                          "plate switched plate 4 true"));
  EXPECT_THAT(stage.said.printed, testing::Contains("coin picked_up coin 3 player 1"));
}

TEST(ScriptHandlers, QuestionsDecide) {
  Stage stage{R"(return {
    tiles = {gate = {may_enter = function(_, _, mover) return mover.data.key end},
             ice = {may_exit = function(_, _, _, heading) return heading ~= 'north' end}},
    areas = {shop = {may_enter = function() return false end}},
    entities = {crate = {may_cross = function(_, _, _, _, usual) return not usual end,
                         may_uncross = function() return false end,
                         may_enter = function() return false end}},
    on_join = function(room, player)
      player:jump_to(64, 100) print(player:slide(40, 0))
      player.data.key = true print(player:slide(20, 0))
      print(player:slide(0, 99))
      print(player:slide(0, -199))
      local crate = room:spawn('crate', 130, 17)
      print(player:move_into(crate))
      print(player:slide(99, 0))
    end})"};
  stage.join();
  EXPECT_THAT(stage.said.printed, ElementsAre("blocked 16", "done 20", "blocked 12", "blocked 95",
                                              "blocked 0", "blocked 45"));
}

TEST(ScriptHandlers, AQuestionThatFailsOrChangesAnythingRefuses) {
  for (const std::string act :
       {"error('no')", "while true do end", "mover:slide(1, 0)", "mover.data.x = 1",
        "room.data.list[1] = 2", "table.insert(room.data.list, 2)", "rawset(room.data, 1, 1)",
        "select(2, next(room.data))[1] = 2", "room.data = {}", "mover.properties.x = 1",
        "mover.facing = 'west'", "tile.kind = 'ice'", "math.random()", "room:emit('x')"}) {
    Stage stage{
        "return {on_start = function(room) room.data.list = {1} end, tiles = {gate = {"
        "may_enter = function(room, tile, mover) assert(#room.data.list == 1) " +
        act + " return true end}}}"};
    const sim::EntityId player = stage.join();
    const std::uint64_t before = stage.game.world().hash();
    EXPECT_EQ(stage.game.world().jump_to(player, sim::position_of({100, 100})).outcome,
              sim::Outcome::kBlocked)
        << act;
    ASSERT_THAT(stage.said.failures, testing::Not(IsEmpty())) << act;
    EXPECT_THAT(stage.said.failures[0],
                AllOf(HasSubstr("in tiles.gate.may_enter"), testing::Not(HasSubstr("assertion"))));
    EXPECT_EQ(stage.game.world().hash(), before) << act;
  }
}

TEST(ScriptHandlers, TheMoveRecordShowsTheChain) {
  Stage stage{R"(return {
    tiles = {ice = {on_entered = function(_, _, mover) mover:jump_to(100, 100, 'west') end},
             gate = {on_entered = function(room)
               local move, outer = room.move, room.move.interrupted
               print(move.kind, move.depth, move.mover, move.from.x, move.to.y, move.new_facing)
               print(outer.kind, outer.cancelled, outer.to.x, outer.interrupted)
             end}},
    on_start = function(room) room:spawn('crate', 0, 40):slide(200, 0) print(room.move) end})"};
  EXPECT_THAT(stage.said.printed,
              ElementsAre("jump 2 crate 1 81 100 west", "slide true 200 nil", "nil"));
}

TEST(ScriptHandlers, AnEntityCanBeUsedDuringTheNoticesOfItsDespawning) {
  Stage stage{R"(return {
    tiles = {ice = {on_exited = function(_, _, mover)
      mover.speed, mover.facing, mover.data.a, mover.properties.b = 1, 'west', 1, 2
      print(mover.kind, mover.alive, mover:slide(1, 0))
    end}},
    on_start = function(room) room:spawn('crate', 100, 40):despawn() end})"};
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_THAT(stage.said.printed, ElementsAre("crate false refused 0"));
}

TEST(ScriptHandlers, AFailureIsReportedAndTheRoomPlaysOn) {
  Stage stage{R"(local function greet(player)
      return player.data.title .. '!'
    end
    return {on_join = function(_, player) greet(player) end,
            on_tick = function() while true do pcall(error) end end})"};
  const sim::EntityId player = stage.join();
  stage.run(2, {player, {.stick = {127, 0}}});
  EXPECT_EQ(stage.place_of(player).x, 16);
  const auto spent = HasSubstr("game.lua:5: in on_tick: the script went past limits.script_instr");
  EXPECT_THAT(stage.said.failures,
              ElementsAre("rules/game.lua:2: in on_join: attempt to concatenate a nil value (field "
                          "'title') (traceback: game.lua:2 in greet < game.lua:4)",
                          spent, spent));
}

TEST(ScriptHandlers, NestedHandlersShareOneBudgetButNotTheirErrors) {
  Stage stage{R"(return {
    tiles = {ice = {on_entered = function() error('slip') end},
             gate = {on_entered = function() while true do end end}},
    on_start = function(room)
      room:spawn('crate', 100, 40) print('after an error')
      pcall(room.spawn, room, 'crate', 100, 100) print('after the budget')
    end})"};
  EXPECT_THAT(stage.said.printed, ElementsAre("after an error"));
  EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr("slip"), HasSubstr("game.lua:3:")));
}

TEST(ScriptHandlers, ChainsThatFeedThemselvesEnd) {
  Stage stage{R"(return {
    tiles = {ice = {on_entered = function(_, _, mover) mover:jump(0, 64) end},
             gate = {on_entered = function(_, _, mover) mover:jump(0, -64) end}},
    areas = {shop = {on_entered = function(room) room:spawn('ghost', 0, 130) end}},
    on_start = function(room)
      room:spawn('crate', 100, 40) room:spawn('ghost', 0, 130) print('ended')
    end})"};
  EXPECT_THAT(stage.said.printed, ElementsAre("ended"));
  EXPECT_GT(stage.game.world().refusals().moves, 0);
}

TEST(ScriptHandlers, EveryFaultInLoadingIsNamed) {
  EXPECT_EQ(load_fault_of("return {\n on_joim = print,\n tiles = {\n  icee = {},\n"
                          "  wall = {\n on_bumper = print}},\n timers = {x = 1}}"),
            "rules/game.lua:2: there is no handler 'on_joim'; did you mean 'on_join'?\n"
            "rules/game.lua:4: in tiles: there is no kind of tile 'icee'; did you mean 'ice'?\n"
            "rules/game.lua:6: in tiles.wall: there is no handler 'on_bumper'; did you mean "
            "'on_bumped'?\n"
            "rules/game.lua:7: timers.x must be a function, not a number");
  EXPECT_THAT(load_fault_of(""), HasSubstr("must end by returning a table"));
  EXPECT_THAT(load_fault_of("\nreturn {"), HasSubstr("rules/game.lua:2: "));
  EXPECT_THAT(load_fault_of("while true do end"), HasSubstr("limits.script_instructions"));
  EXPECT_THAT(load_fault_of("math.random()"), HasSubstr("while the script loads"));
}

TEST(ScriptHandlers, AScriptReadsTheSameHoweverItWasSaved) {
  const test::TempDir folder;
  const std::string clean =
      "return {on_start = function()\nprint([[caf\xc3\xa9\n]])\nerror()\nend}\n";
  std::string windows;
  for (const char letter : clean) windows += letter == '\n' ? "\r\n" : std::string{letter};
  for (const std::string& bytes : {clean, "\xef\xbb\xbf" + clean, windows}) {
    const Stage stage{read_script(folder.write("my game.LUA", bytes)).text};
    EXPECT_THAT(stage.said.printed, ElementsAre("caf\xc3\xa9\n"));
    EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr("game.lua:4:")));
  }
}

}  // namespace
}  // namespace sidestep::server
