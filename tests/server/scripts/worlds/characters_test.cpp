#include <string>
#include <utility>

#include "sim/characters/controls.hpp"
#include "sim/world/world_state.hpp"
#include "tests/server/scripts/worlds/sets.hpp"

namespace sidestep::server {
namespace {

using sim::WorldKind;
using testing::HasSubstr;

/// Runs `first` at the start and `last` after so many ticks. In both, `e` is an orc at (64, 144),
/// on the map's bottom edge. `handlers` go in the table of orcs.
std::string orc_story(WorldKind kind, const std::string& first, int ticks = 0,
                      const std::string& last = "", const std::string& handlers = "") {
  Stage stage{
      set_of(kind, "return {on_start = function(room) local e = room:spawn('orc', 64, 144) " +
                       first + " end, on_tick = function(room) local e = room:entity(1) " +
                       "if room.tick == " + std::to_string(ticks) + " then " + last +
                       " end end, entities = {orc = {" + handlers + "}}}")};
  stage.run(ticks);
  return all_said(stage);
}

std::string top_down_story(const std::string& first, int ticks = 0, const std::string& last = "",
                           const std::string& handlers = "") {
  return orc_story(WorldKind::kTopDown, first, ticks, last, handlers);
}

TEST(ScriptCharacters, FieldsTellCharactersFromOtherEntities) {
  const std::string show =
      "print(e.is_character, e.move_state, e.action_state, e.action_group, e.stage, e.health, "
      "e.max_health, e.dead, e.move_overridden, e.actions_overridden, e.velocity.x)";
  EXPECT_EQ(top_down_story(show), "true stand idle idle nil 100 100 false false false 0");
  EXPECT_EQ(top_down_story("e = room:spawn('crate', 0, 0) " + show),
            "false nil nil nil nil nil nil false false false 0");
}

TEST(ScriptCharacters, AnIntentDrivesAnNpcUntilItIsReplaced) {
  EXPECT_EQ(top_down_story("e.intent = {x = 1}", 10, "print(e.x, e.move_state, e.velocity.x)"),
            "104 run 120");
  EXPECT_EQ(top_down_story("e.intent = {towards = {x = 64, y = 0}}", 5, "print(e.x, e.y)"),
            "64 124");
  EXPECT_EQ(top_down_story("e.intent = {x = 1} e.intent = nil", 5, "print(e.x)"), "64");
  EXPECT_EQ(top_down_story("e.intent = {aim = -90, block = true} e.intent = e.intent "
                           "print(e.intent.aim, e.intent.block, e:holds('block'), e:holds(1))"),
            "270 true true false");
}

TEST(ScriptCharacters, AnNpcsBlowReachesBothHandlers) {
  EXPECT_EQ(top_down_story("e.intent = {attack = true, aim = room:spawn('orc', 82, 144)}", 30,
                           "print(room:entity(2).health)", R"(
    on_hit = function(_, self, hit) print(self, hit.attacker, hit.ability, hit.outcome) hit.damage = 7 end,
    on_struck = function(_, self, hit) print(self, hit.target, hit.damage, hit.killed) end)"),
            "orc 2 orc 1 attack landed; orc 1 orc 2 7 false; 93");
}

TEST(ScriptCharacters, StateChangesAreToldInOrder) {
  EXPECT_EQ(orc_story(WorldKind::kSideView, "e.intent = {jump = true}", 40, "",
                      "on_move_state = function(_, _, state, was) print(was, state) end"),
            "stand jump; jump fall; fall stand");
  EXPECT_EQ(
      top_down_story("e:enter_state('roll')", 40, "",
                     "on_action_state = function(_, e, state) print(state, e.action_group) end"),
      "roll dodge; idle idle");
}

TEST(ScriptCharacters, OverridesHoldEachTrackUntilTheyEnd) {
  const std::string show = "print(e.x, e.move_overridden)";
  EXPECT_EQ(top_down_story("e:override_move({x = 60}, 0.2)", 20, show), "76 false");
  EXPECT_EQ(top_down_story("e.intent = {x = 1} e:override_move()", 20, show), "64 true");
  EXPECT_EQ(top_down_story("e:override_move({x = 60}) e:release_move()", 20, show), "64 false");
  const std::string block = "e.intent = {block = true} e:override_actions() ";
  EXPECT_EQ(top_down_story(block, 9, "print(e.action_state)"), "idle");
  EXPECT_EQ(top_down_story(block + "e:release_actions()", 9, "print(e.action_state, e.stage)"),
            "block action");
  EXPECT_EQ(top_down_story("e.intent = {x = 1} e:stun(1)", 20, "print(e.x, e.action_state)"),
            "64 stunned");
}

TEST(ScriptCharacters, AScriptsHitIsPutToTheStateAndThenToTheHandler) {
  const std::string hit = "print(e:hit{damage = 30}, e.health)";
  EXPECT_EQ(top_down_story(hit), "landed 70");
  EXPECT_EQ(top_down_story(hit, 0, "", "on_hit = function() return false end"), "refused 100");
  EXPECT_EQ(top_down_story("e:enter_state('roll')", 4, hit), "dodged 100");
  EXPECT_THAT(top_down_story(hit, 0, "", "on_hit = function(_, _, hit) hit.dammage = 0 end"),
              testing::AllOf(HasSubstr("landed 70"), HasSubstr("did you mean 'damage'")));
  EXPECT_EQ(top_down_story("print(e:hit{damage = 1}, e.alive)", 0, "",
                           "on_hit = function(_, e) e:despawn() end"),
            "landed false");
}

TEST(ScriptCharacters, HitsThatCauseHitsComeToAnEnd) {
  EXPECT_EQ(top_down_story("e:hit{damage = 1} print(e.health)", 0, "",
                           "on_hit = function(_, e) e:hit{damage = 1} end"),
            std::to_string(100 - sim::kMaxHitDepth));
  EXPECT_THAT(
      top_down_story("e:hit{}", 0, "", "on_hit = function(_, e) for _ = 1, 9 do e:hit{} end end"),
      HasSubstr("limits.script_instructions"));
}

TEST(ScriptCharacters, DeathHasADefaultThatAHandlerCanReplace) {
  const std::string kill = "e.health = e.health - 500";
  EXPECT_EQ(top_down_story(kill, 40, "print(e)", "on_died = function(_, e) print(e.dead) end"),
            "true; nil");
  EXPECT_EQ(top_down_story(kill, 40, "print(e.dead) e:respawn() print(e.health, e.x)", R"(
    on_died = function() return false end,
    on_respawned = function(_, e) e:jump_to(200, 0) end)"),
            "true; 100 200");
}

TEST(ScriptCharacters, SideViewHasVelocitiesContactsAndPlatforms) {
  const auto story = [](auto... parts) { return orc_story(WorldKind::kSideView, parts...); };
  EXPECT_EQ(story("local c = e.contacts print(c.floor, c.ceiling, c.west, c.grip, c.standing_on)"),
            "true false false 1 nil");
  EXPECT_EQ(story("e.velocity = {x = 30} e.velocity = {up = 400} print(e.velocity.x)", 3,
                  "print(e.y < 120, e.contacts.floor)"),
            "30; true false");
  EXPECT_EQ(story("room:spawn('crate', 0, 144).velocity = {up = 300}", 2,
                  "print(room:entity(2).y < 130)"),
            "true");
  EXPECT_EQ(
      story(
          "local c = room:spawn('crate', 200, 100) e:jump_to(200, 84) "
          "print(c.riders[1], e.contacts.standing_on, c:move_platform(10, 0, 4)) print(e.x, e.y)"),
      "orc 1 crate 2 done 10; 210 80");
}

TEST(ScriptCharacters, EitherSquishHandlerCanSpareTheVictim) {
  const auto health_with = [](const std::string& handlers) {
    return all_said(Stage{set_of(WorldKind::kSideView, R"(return {on_start = function(room)
      local orc = room:spawn('orc', 0, 144)
      room:spawn('crate', 16, 144):move_platform(-1, 0)
      print(orc.dead) end, )" + handlers + "}")});
  };
  EXPECT_EQ(health_with(""), "true");
  EXPECT_EQ(health_with("entities = {crate = {on_squished = function(_, a, b) print(a, b) end}}"),
            "crate 2 orc 1; true");
  EXPECT_EQ(health_with("entities = {crate = {on_squished = function() return false end}}"),
            "false");
  EXPECT_EQ(health_with("movers = {orc = {on_squished = function() return false end}}"), "false");
}

TEST(ScriptCharacters, PlacesHaveElevations) {
  const std::pair<const char*, const char*> cases[] = {
      {"e:jump_to(room:tile(3, 1)) print(e.elevation, e.loc.floor, room.kind)", "16 16 isometric"},
      {"print(room:floor_at(100, 40), room:floor_at(0, 0), room:tile(3, 3).ramp.rise)", "16 0 8"},
      {"e:jump_to{x = 0, y = 0, elevation = 40} print(room:spawn('ghost', e).elevation)", "40"},
      {"room:spawn('ghost', e, {elevation = 16}) print(#e:obounds(0, 'ghost'))", "0"},
      {"e.depth = 17 room:spawn('ghost', e, {elevation = 16}) print(#e:obounds(0, 'ghost'))", "1"},
      {"print(room:cast_ray({x = 0, y = 40, elevation = 8}, {x = 200, y = 40}))", "tile 3,1 96 40"},
      {"print(room:cast_ray({x = 0, y = 40, elevation = 20}, {x = 200, y = 40}))", "nil"},
  };
  for (const auto& [code, said] : cases) {
    EXPECT_EQ(orc_story(WorldKind::kIsometric, code), said) << code;
  }
}

TEST(ScriptCharacters, ButtonsHaveNames) {
  Stage stage{R"(return {on_press = function(_, player, button, name)
    print(button, name, player:holds('use'), player.intent.use) end})"};
  const std::uint32_t buttons = sim::kUseButton | 1U << 20;
  stage.run(1, {stage.join(), {.buttons = buttons, .pressed = buttons}});
  EXPECT_EQ(all_said(stage), "5 use true true; 21 nil true true");
}

TEST(ScriptCharacters, MistakesSayHowToMendThem) {
  const std::pair<const char*, const char*> cases[] = {
      {"room:spawn('crate', 0, 0):stun(1)", "a 'crate' is no character"},
      {"room:spawn('crate', 0, 0).velocity = {x = 1}", "or an entity that falls"},
      {"e.velocity.x = 1", "assign a table"},
      {"e.velocity = {up = 1}", "no up"},
      {"e.velocity = {x = 0/0}", "a speed from"},
      {"e.intent.x = 1", "assign a whole new one"},
      {"e.intent = {atack = true}", "did you mean 'attack'"},
      {"e.intent = {x = 2}", "a tilt from -1 to 1"},
      {"e.intent = {aim = 1/0}", "an aim in degrees"},
      {"e:enter_state('rol')", "did you mean 'roll'"},
      {"e:stun(-1)", "a number of seconds"},
      {"e:hit{damage = 1e99}", "a whole number"},
      {"e:jump_to{x = 0, y = 0, elevation = 1}", "only isometric and sector worlds"},
      {"room:sectors()", "this world has tiles"},
      {"e:despawn() e:respawn()", "has been despawned"},
  };
  for (const auto& [code, said] : cases) EXPECT_THAT(top_down_story(code), HasSubstr(said)) << code;
}

TEST(ScriptCharacters, AQuestionCannotRuleACharacter) {
  for (const std::string change : {"e:stun(1)", "e.health = 1", "e.intent = {}", "e.velocity = {}",
                                   "e:hit{}", "e:respawn()", "e:override_move()"}) {
    EXPECT_THAT(top_down_story("room:spawn('ghost', 0, 0):jump_to(e)", 0, "",
                               "may_cross = function(_, e) " + change + " end"),
                HasSubstr("a question may only read"));
  }
}

TEST(ScriptBudget, PathFindingIsChargedForWhatItLooksAt) {
  config::Limits limits = patient_limits();
  limits.script.instructions = 5000;
  const auto steps_to = [&](const std::string& place) {
    return all_said(
        Stage{"return {on_start = function(room) local e = room:spawn('crate', 0, 64) "
              "for _ = 1, 100 do e:step_to(" +
                  place + ", 0, 1) end end}",
              limits});
  };
  EXPECT_EQ(steps_to("0, 64"), "");
  EXPECT_THAT(steps_to("300, 64"), HasSubstr("limits.script_instructions"));
}

TEST(ScriptBudget, WalksComeOutOfEachTicksBudget) {
  config::Limits limits = patient_limits();
  limits.script.instructions_per_tick = 2000;
  Stage stage{R"(return {
    on_join = function(room) room:spawn('ghost', 0, 64):walk('east') end,
    on_tick = function(room) room.data.tick = room.tick end})",
              limits};
  stage.join();
  stage.run(2);
  EXPECT_EQ(all_said(stage), "");
  sim::World& world = stage.game.world();
  std::vector<sim::EntityId> walkers;
  for (int count = 0; count < 300; ++count) {
    walkers.push_back(world.spawn({.kind = 2}));
    world.walk(walkers.back(), sim::Course::along(sim::Facing::kEast));
  }
  stage.run(1);
  EXPECT_THAT(all_said(stage), HasSubstr("its walks took the script past"));
  EXPECT_EQ(world.room_data().get("tick"), sim::Value{std::int64_t{2}});
  for (const sim::EntityId walker : walkers) world.stop_walking(walker);
  stage.run(1);
  EXPECT_EQ(world.room_data().get("tick"), sim::Value{std::int64_t{4}});
}

}  // namespace
}  // namespace sidestep::server
