// A predicted script, as the server runs it.

#include <fmt/format.h>

#include "tests/server/scripts/worlds/sets.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::shared_ptr<const ScriptSource> both_scripts(const std::string& predicted,
                                                 const std::string& script = "return {}") {
  return std::make_shared<ScriptSource>(ScriptSource{
      .file = "game.lua",
      .text = script,
      .predicted = std::make_shared<ScriptSource>(ScriptSource{"predicted.lua", predicted})});
}

std::shared_ptr<const HostedWorld> predicted_set(const std::string& predicted,
                                                 const std::string& script = "return {}") {
  HostedWorld world = *set_of(sim::WorldKind::kTopDown, "");
  world.script = both_scripts(predicted, script);
  return std::make_shared<const HostedWorld>(world);
}

std::string pair_fault_of(const std::string& predicted, const std::string& script = "return {}") {
  try {
    const Stage stage{predicted_set(predicted, script)};
  } catch (const config::Error& error) {
    return error.what();
  }
  return "it loaded";
}

sim::PlayerIntent pressing(sim::EntityId player, std::uint32_t button) {
  return {player, {.buttons = button, .pressed = button}};
}

TEST(PredictedScript, GoesFirstAndTheOtherSeesWhatItHasDone) {
  Stage stage{predicted_set(R"(return {
    on_press = function(room, player) player.private.note = 'pressed' print('predicted') end,
    on_player_tick = function(room, player) player.predicted.ticks = (player.predicted.ticks or 0) + 1 end,
    tiles = {ice = {
      may_enter = function() return false end,
      on_entered = function(room) room.properties.order = room.properties.order .. ' predicted' end}}})",
                            R"(return {
    on_press = function(room, player)
      print(player.private.note)
      room.properties.order = 'first'
      player:jump_to(100, 40)
      print(room.properties.order)
    end,
    on_player_tick = function(room, player) print(player.predicted.ticks) end,
    tiles = {ice = {
      may_enter = function(room, tile, mover, heading, usual) return not usual end,
      on_entered = function(room) room.properties.order = room.properties.order .. ' server' end}}})")};
  stage.run(1, pressing(stage.join(), sim::kUseButton));
  EXPECT_EQ(all_said(stage), "predicted; pressed; first predicted server; 1");
}

TEST(PredictedScript, CannotUseWhatOnlyTheServerHasAndIsToldTheLine) {
  for (const auto& [use, problem] : std::initializer_list<std::pair<const char*, const char*>>{
           {"print(player.data.x)", "data"},
           {"room.data.x = 1", "data"},
           {"print(player.save)", "save"},
           {"print(player.user_id)", "user_id"},
           {"room:emit('x')", "emit"},
           {"room:landmarks()", "landmarks"},
           {"player:kick()", "kick"},
           {"room:spawn('ghost', 0, 0, {data = {}})", "data"},
           {"print(room:tile(3, 1).properties.grip)", "properties that clients are sent"},
           {"print(other.private.x)", "private"},
           {"print(other.predicted.x)", "predicted"},
           {"print(other.input)", "input"},
           {"other.private = {x = 1}", "private"},
           {"other.predicted = {x = 1}", "predicted"},
           {"player.team = 'blue'", "team"},
           {"room:tile(3, 1):reset()", "reset"},
           {"print(room:team('blue').properties.x)", "own player's team"},
           {"player.predicted.x = ('x'):rep(200)", "192"}}) {
    Stage stage{predicted_set(fmt::format(R"(return {{on_press = function(room, player)
      local other = room:players()[2] print(room:tile(3, 1).properties.shine, other.name)
      {}
      print('went on') end}})",
                                          use))};
    const sim::EntityId player = stage.join();
    stage.join({.name = "Bo"});
    stage.run(1, pressing(player, sim::kUseButton));
    EXPECT_THAT(stage.said.printed, ElementsAre("9 Bo")) << use;
    EXPECT_THAT(stage.said.failures,
                ElementsAre(AllOf(testing::StartsWith("predicted.lua:3: "), HasSubstr(problem))))
        << use;
  }
}

/// An orc, which no player set off, runs `body` as it spawns.
std::shared_ptr<const HostedWorld> npc_set(const std::string& body) {
  return predicted_set(
      "return {entities = {orc = {on_action_state = function(room, self) " + body + " end}}}",
      "return {on_join = function(room) room:spawn('orc', 200, 40):stun(1) end}");
}

TEST(PredictedScript, WithNoOwnPlayerKnowsNoPlayersSecrets) {
  for (const char* use : {"room:players()[1].private.x", "room:team('blue').properties.x"}) {
    Stage stage{npc_set(fmt::format("print(self.velocity.x) print({})", use))};
    stage.run(1, {stage.join()});
    EXPECT_THAT(stage.said.printed, ElementsAre("0")) << use;
    EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr("a predicted script can use"))) << use;
  }
}

TEST(PredictedScript, WithNoOwnPlayerDrawsNoNumberOfTheRooms) {
  Stage stage{npc_set("print(math.random(0, -1 >> 1))")};
  sim::Random rooms = stage.game.world().save().random;
  stage.run(1, {stage.join()});
  ASSERT_EQ(stage.said.printed.size(), 1);
  for (int draw = 0; draw < 100; ++draw) {
    EXPECT_NE(std::to_string(rooms.below(std::uint64_t{1} << 63)), stage.said.printed[0]);
  }
}

TEST(PredictedScript, IsRefusedForWhatNoClientCouldRun) {
  EXPECT_THAT(pair_fault_of("return {\non_tick = function() end}"),
              HasSubstr("predicted.lua:2: no client can run on_tick"));
  EXPECT_THAT(pair_fault_of("return {timers = {}}"), HasSubstr("no client can run timers"));
  EXPECT_THAT(pair_fault_of("return {}", "return {states = {}}"), HasSubstr("predicted_script"));
  for (const auto& [state, problem] : std::initializer_list<std::pair<const char*, const char*>>{
           {"dash = {track = 'action'}", "needs a handle"},
           {"dash = {track = 'moves', handle = print}", "'move'"},
           {"roll = {track = 'action', handle = print}", "built-in"},
           {"dash = {track = 'move', handle = print, kinds = {'ork'}}", "'orc'"},
           {"dash = {track = 'move', handle = print, cooldown = -1}", "cooldown"}}) {
    EXPECT_THAT(pair_fault_of(fmt::format("return {{states = {{{}}}}}", state)),
                HasSubstr(problem));
  }
}

TEST(PredictedScript, DrawsForEachPlayerApartAndLeavesTheRoomsGeneratorAlone) {
  const auto draws = [](int presses_by_other) {
    Stage stage{
        predicted_set("return {on_press = function(_, p) p.private.n = math.random(1 << 30) end}",
                      "return {on_tick = function(room) print(room:players()[1].private.n, "
                      "math.random(1 << 30)) end}")};
    const std::array players{stage.join(), stage.join()};
    for (int tick = 0; tick < 3; ++tick) {
      const std::array inputs{pressing(players[0], sim::kUseButton),
                              pressing(players[1], tick < presses_by_other ? sim::kUseButton : 0U)};
      stage.game.tick(inputs);
    }
    return stage.said.printed;
  };
  const Lines alone = draws(0);
  EXPECT_NE(alone.at(0).substr(0, 6), alone.at(1).substr(0, 6));
  EXPECT_EQ(alone, draws(3));
}

constexpr const char* kDashScript = R"(return {
  states = {dash = {
    track = 'action', cooldown = 0.5,
    begins = function(room, self) return self:presses('use') end,
    handle = function(room, self, state)
      state.ticks = (state.ticks or 0) + 1
      if state.ticks <= 4 then return state, {velocity = {y = 30 * state.ticks}, dodges = true} end
    end}},
  entities = {player = {on_action_state = function(_, _, state) print(state) end}}})";

TEST(LuaState, BeginsMovesEndsAndCoolsDown) {
  Stage stage{predicted_set(kDashScript)};
  const sim::EntityId player = stage.join();
  const int top = stage.place_of(player).y;
  for (int tick = 0; tick < 14; tick += 2) {
    stage.run(1, pressing(player, sim::kUseButton));
    stage.run(1, {player});
  }
  EXPECT_EQ(stage.place_of(player).y, top + 1 + 2 + 3 + 4);
  EXPECT_EQ(all_said(stage), "dash; idle");
  stage.run(2, {player});
  stage.run(1, pressing(player, sim::kUseButton));
  EXPECT_EQ(all_said(stage), "dash; idle; dash");
}

TEST(LuaState, IsSavedWithTheWorldInTheMiddle) {
  Stage first{predicted_set(kDashScript)};
  const sim::EntityId player = first.join();
  first.run(1, pressing(player, sim::kUseButton));
  first.run(1, {player});
  Stage second{predicted_set("return {}")};
  ASSERT_TRUE(second.game.restore(first.game.world().save(), first.game.script()));
  for (Stage* stage : {&first, &second}) stage->run(5, {player});
  EXPECT_EQ(second.game.world().hash(), first.game.world().hash());
  EXPECT_EQ(all_said(second), "idle");
}

TEST(LuaState, EndsIfAReloadTakesItAway) {
  Stage stage{predicted_set(kDashScript)};
  const sim::EntityId player = stage.join();
  stage.run(1, pressing(player, sim::kUseButton));
  const sim::Point place = stage.place_of(player);
  stage.game.reload(both_scripts(
      "return {}", "return {on_tick = function(room) print(room:players()[1].action_state) end}"));
  stage.run(1, {player});
  EXPECT_EQ(all_said(stage), "dash; idle");
  EXPECT_EQ(stage.place_of(player), place);
}

TEST(LuaState, MayOnlyReadAndKeepLittle) {
  for (const auto& [body, problem] : std::initializer_list<std::pair<const char*, const char*>>{
           {"self:slide(1, 0) return {}", "may only read"},
           {"self.predicted.x = 1 return {}", "may only read"},
           {"return {math.random()}", "may only read"},
           {"return {('x'):rep(70)}", "64 bytes"},
           {"return {}, {velocty = {}}", "velocity"}}) {
    Stage stage{predicted_set(
        fmt::format("return {{states = {{s = {{track = 'move', begins = function() return true end,"
                    "handle = function(room, self) {} end}}}}}}",
                    body))};
    stage.run(1, {stage.join()});
    EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr(problem))) << body;
  }
}

TEST(LuaState, OfAnNpcStrikesOnce) {
  Stage stage{predicted_set(R"(return {states = {bite = {
    track = 'action', group = 'attack', kinds = {'orc'},
    handle = function(room, self, state)
      if not state.done then return {done = true}, {strike = {reach = 24, damage = 7}} end
    end}}})",
                            R"(return {
    on_join = function(room, player)
      room:spawn('orc', player.x + 20, player.y, {facing = 'west'}):enter_state('bite')
    end,
    on_tick = function(room) print(room:players()[1].health, room:entities('orc')[1].action_group) end})")};
  stage.run(2, {stage.join()});
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_THAT(stage.said.printed, ElementsAre("93 attack", "93 idle"));
}

}  // namespace
}  // namespace sidestep::server
