// Rays as a player saw things, a character's most health, cooldowns and paces, from Lua.
#include "tests/server/scripts/worlds/sets.hpp"

namespace sidestep::server {
namespace {

/// What a script says that runs `code` at the start, on line 2. `e` is an orc, and `c` a crate.
std::string said_of_fighter(const std::string& code) {
  return all_said(
      Stage{set_of(sim::WorldKind::kTopDown,
                   "return {on_start = function(room) local e, c = room:spawn('orc', 64, 144), "
                   "room:spawn('crate', 0, 144)\n" +
                       code + " end}")});
}

TEST(ScriptCombat, MaxHealthIsWritableAndHealthFollowsIt) {
  EXPECT_EQ(said_of_fighter("e.max_health = 250 print(e.health, e.max_health) "
                            "e.health = 999 print(e.health) e.max_health = 30 print(e.health) "
                            "e.health = 0 e:respawn() print(e.health, e.max_health)"),
            "100 250; 250; 30; 30 30");
}

TEST(ScriptCombat, CooldownsAreReadAndSetInSeconds) {
  EXPECT_EQ(said_of_fighter("print(e:cooldown('roll')) e:set_cooldown('roll', 1.5) "
                            "print(e:cooldown('roll'), e:cooldown('shoot')) "
                            "e:set_cooldown('roll', 0) print(e:cooldown('roll'))"),
            "0; 1.5 0; 0");
}

TEST(ScriptCombat, ATileAndContactsHaveAPace) {
  EXPECT_EQ(said_of_fighter("print(e.loc.pace, e.contacts.pace)"), "1 1");
}

TEST(ScriptCombat, BadValuesAreErrorsAtTheirLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"e.max_health = 0", "a whole number from 1 to 1000000"},
      {"e.max_health = 1000001", "a whole number from 1 to 1000000"},
      {"e.max_health = 2.5", "a whole number from 1 to 1000000"},
      {"e.max_health = nil", "a whole number from 1 to 1000000"},
      {"c.max_health = 5", "a 'crate' is no character"},
      {"c:cooldown('roll')", "a 'crate' is no character"},
      {"e:cooldown('rol')", "did you mean 'roll'?"},
      {"e:set_cooldown('roll', -1)", "a number of seconds from 0"},
      {"e:set_cooldown('roll')", "a number of seconds from 0"},
      {"room:cast_ray(e, c, {as_seen_by = 1})", "as_seen_by"}};
  for (const auto& [code, problem] : cases) {
    EXPECT_THAT(said_of_fighter(code),
                testing::AllOf(testing::HasSubstr("game.lua:2:"), testing::HasSubstr(problem)));
  }
}

/// An orc is east of the player until tick 40 has been shown, and is then out of the way.
constexpr const char* kVanishingOrc = R"(
  local function look(room, when)
    local player, orc = room:players()[1], room:entities("orc")[1]
    local east = {x = player.x + 100, y = player.y + 8}
    local seen = {as_seen_by = player}
    print(when, room:cast_ray(player, east, seen) == orc, room:cast_ray(player, east) == orc,
          select(2, room:cast_ray(player, orc, seen)) - player.x)
  end
  return {
    on_join = function(room, player) room:spawn("orc", player.x + 40, player.y) end,
    on_message = function(room) look(room, "message") end,
    on_press = function(room) look(room, "press") end,
    on_leave = function(room) look(room, "leave") end,
    timers = {look = function(room) look(room, "timer") end},
    on_tick = function(room)
      if room.tick == 41 then
        local orc = room:entities("orc")[1]
        orc:jump_to({x = orc.x + 80, y = orc.y})
      end
      if room.tick == 44 then room:after(1 / 30, "look") end
      if room.tick == 45 then look(room, "tick") end
    end})";

TEST(ScriptCombat, EveryHandlerSeesWhatThePlayerSawInEveryKindOfWorld) {
  using enum sim::WorldKind;
  for (const sim::WorldKind kind : {kTopDown, kSideView, kIsometric, kSectors}) {
    Stage stage{set_of(kind, kVanishingOrc)};
    const sim::EntityId player = stage.join();
    stage.run(44);
    const sim::PlayerIntent input{player, {.pressed = 1U << 10, .shown_tick = 40}};
    stage.game.tick({&input, 1}, [&] { stage.game.hear({.player = player, .name = "look"}); });
    stage.game.leave(player, {});
    EXPECT_EQ(all_said(stage),
              "message true false 40; press true false 40; timer true false 40; "
              "tick true false 40; leave true false 40")
        << static_cast<int>(kind);
  }
}

}  // namespace
}  // namespace sidestep::server
