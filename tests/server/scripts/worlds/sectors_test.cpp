#include <string>
#include <utility>

#include "config/error.hpp"
#include "tests/server/scripts/worlds/sets.hpp"

namespace sidestep::server {
namespace {

using testing::HasSubstr;

/// Runs `first` at the start and `last` after so many ticks. `e` is an orc at (200, 100).
std::string sector_story(const std::string& first, const std::string& handlers = "", int ticks = 0,
                         const std::string& last = "") {
  Stage stage{set_of(sim::WorldKind::kSectors,
                     "return {on_start = function(room) local e = room:spawn('orc', 200, 100) " +
                         first + " end, on_tick = function(room) local e = room:entity(1) " +
                         "if room.tick == " + std::to_string(ticks) + " then " + last +
                         " end end, " + handlers + "}")};
  stage.run(ticks);
  return all_said(stage);
}

TEST(ScriptSectors, LinesAndSectorsAreThings) {
  const std::pair<const char*, const char*> cases[] = {
      {"local l = room:line(2) print(l, l.type, l.tag, l.x1, l.y1, l.x2, l.y2, l.front, l.back)",
       "line 2 line 9 256 0 256 256 sector 0 sector 1"},
      {"local s = room:sector(1) print(s.kind, s.special, s.tag, s.floor, s.ceiling, s.moving)",
       "sector 7 3 16 100 false"},
      {"print(room:line(7), room:sector(2), room:line(0).back, room:sector_at(-9, 9))",
       "nil nil nil nil"},
      {"print(#room:lines(), room:lines{special = 11}[1], room:sectors{tag = 3, special = 7}[1])",
       "7 line 0 sector 1"},
      {"print(#e.sector.lines, e.sector.neighbours[1], e.sector.contents[1])", "4 sector 1 orc 1"},
      {"print(room:sector_at(300, 9) == room:sector(1), room:floor_at(300, 9))", "true 16"},
      {"e:jump_to(room:sector(1)) print(e.x, e.y, e.elevation)", "376 120 16"},
      {"e:jump_to(10.5, 20.25) print(e.x, e.y)", "10.5 20.25"},
      {"print(e:bounds(50, 'line')[1], #e:bounds(50, 'sector'))", "line 2 2"},
      {"print((room:cast_ray(e, {x = 208, y = 999})))", "line 3"},
      {"e.width = 20 print(e.height)", "20"},
      {"print(e.contacts.west) e:jump_to(0.5, 99) print(e.contacts.west, e.contacts.east)",
       "false; true false"},
  };
  for (const auto& [code, said] : cases) EXPECT_EQ(sector_story(code), said) << code;
}

TEST(ScriptSectors, WhatFallsKeepsTheVelocityThatANoticeGivesIt) {
  EXPECT_EQ(
      sector_story("room:spawn('crate', {x = 236, y = 30, elevation = 40}).velocity = {x = 300}",
                   R"(lines = {by_tag = {[9] = {on_crossed = function(_, _, mover)
                              mover.velocity = {x = -300} end}}})",
                   8, "print(room:entity(2).velocity.x < 0)"),
      "true");
}

TEST(ScriptSectors, TheyCanBeKeptInData) {
  EXPECT_EQ(sector_story("room.data[room:line(2)] = room:sector(1)", "", 1,
                         "print(room.data[room:line(2)].floor)"),
            "16");
}

TEST(ScriptSectors, NoticesGoBySpecialOrByTag) {
  EXPECT_EQ(sector_story("e:slide(100, 0) e:slide(-100, 0)", R"(
    lines = {by_tag = {[9] = {on_crossed = function(_, line, mover) print(line, mover) end}}},
    sectors = {
      by_special = {[7] = {on_entered = function() print('special') end,
                           on_exited = function(_, sector) print('out of', sector) end}},
      by_tag = {[3] = {on_entered = function(_, sector) print('into', sector) end}}})"),
            "line 2 orc 1; into sector 1; line 2 orc 1; out of sector 1");
}

TEST(ScriptSectors, AQuestionMakesAWall) {
  EXPECT_THAT(sector_story("print((e:slide(100, 0)), e.sector)", R"(
    lines = {by_tag = {[9] = {may_cross = function() return false end,
                              on_bumped = function(_, line) print('bump', line) end}}})"),
              testing::AllOf(HasSubstr("bump line 2"), HasSubstr("blocked sector 0")));
}

TEST(ScriptSectors, UsingAnExitIsToldToTheLineAndThenToTheRoom) {
  Stage stage{set_of(sim::WorldKind::kSectors, R"(return {
    lines = {by_special = {[11] = {on_used = function(_, line, user) print(line, user) end}}},
    on_level_exit = function(_, line, player, secret) print('exit', line, player, secret) end,
    on_join = function(_, player) player:jump_to(20, 100, 'west') end})")};
  stage.run(1, {stage.join(), {.buttons = sim::kUseButton, .pressed = sim::kUseButton}});
  EXPECT_EQ(all_said(stage), "line 0 player 1; exit line 0 player 1 false");
}

TEST(ScriptSectors, FloorsMoveAndCarry) {
  const std::string show = "print(e.sector.floor, e.elevation, e.sector.moving)";
  EXPECT_EQ(sector_story("e.sector:move_floor(40, 60)", "", 5, show), "10 10 true");
  EXPECT_EQ(sector_story("e.sector:move_floor(40)", "", 1, show), "40 40 false");
  EXPECT_EQ(
      sector_story("room:sector(1):move_ceiling(50, 900)", "", 5, "print(room:sector(1).ceiling)"),
      "50");
}

TEST(ScriptSectors, SpecialsCanBeTriggeredAndNeedTheirKeys) {
  EXPECT_EQ(sector_story("print(room:trigger(23, 3), room:trigger(23, 4), room:trigger(9999, 3))",
                         "", 30, "print(room:sector(1).floor)"),
            "true false false; 0");
  EXPECT_EQ(sector_story("print(room:line(1):trigger(e)) e.properties.blue_key = true "
                         "print(room:line(1):trigger(e))",
                         "", 30, "print(room:sector(1).ceiling)"),
            "false; true; 124");
}

TEST(ScriptSectors, CallsForTilesAreErrors) {
  for (const char* code : {"room:tile(0, 0)", "room:tile_at(0, 0)", "room:tiles('')",
                           "print(e.loc)", "print(e.locs)", "print(e.step_x)", "print(e.step_y)"}) {
    EXPECT_THAT(sector_story(code), HasSubstr("this world has sectors, not tiles")) << code;
  }
  EXPECT_THAT(sector_story("e.tile_mover = true"), HasSubstr("a body is one square"));
  EXPECT_THAT(sector_story("e.sector:move_floor(1e6)"), HasSubstr("a height from"));
}

TEST(ScriptSectors, HandlersThatCouldNeverRunAreRefused) {
  const auto fault_of = [](sim::WorldKind kind, const std::string& handlers) -> std::string {
    try {
      const Stage stage{set_of(kind, "return {" + handlers + "}")};
    } catch (const config::Error& error) {
      return error.what();
    }
    return "";
  };
  const std::pair<const char*, const char*> cases[] = {
      {"tiles = {}", "this world has no tiles"},
      {"lines = {by_tags = {}}", "did you mean 'by_tag'"},
      {"lines = {by_tag = {[8] = {}}}", "none of the lines has tag 8"},
      {"lines = {by_tag = {door = {}}}", "each key must be a number"},
      {"sectors = {by_tag = {[3] = {on_used = print}}}",
       "in sectors.by_tag[3]: there is no handler"},
  };
  for (const auto& [handlers, fault] : cases) {
    EXPECT_THAT(fault_of(sim::WorldKind::kSectors, handlers), HasSubstr(fault));
  }
  EXPECT_EQ(fault_of(sim::WorldKind::kSectors, "lines = {by_special = {[97] = {}}}"), "");
  EXPECT_THAT(fault_of(sim::WorldKind::kTopDown, "lines = {}"), HasSubstr("has tiles, not lines"));
}

}  // namespace
}  // namespace sidestep::server
