#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {
namespace {

/// How often one handler's budget lets it do `act`. `e` is a ghost, at the top left.
std::int64_t repeats_of(const std::string& prepare, const std::string& act, int players = 0) {
  Stage stage{"return {on_start = function(room) local e = room:spawn('ghost', 0, 0) " + prepare +
                  " end, on_tick = function(room) local e, text = room:entity(1), room.data.text "
                  "while true do " +
                  act + " room.data.n = (room.data.n or 0) + 1 end end}",
              {.script = {.instructions = 100'000, .seconds = 600}}};
  for (int player = 0; player < players; ++player) stage.join();
  stage.run(1);
  EXPECT_THAT(stage.said.failures, testing::ElementsAre(testing::HasSubstr("script_instructions")))
      << act;
  const std::int64_t* count = stage.game.world().room_data().get("n").integer();
  return count != nullptr ? *count : 0;
}

TEST(ScriptCosts, WorkInACrowdCostsMore) {
  const std::string crowd = "for i = 1, 150 do room:spawn('ghost', 0, 0) end";
  for (const char* act :
       {"e:slide(1, 0) e:slide(-1, 0)", "e:jump(64, 0) e:jump(-64, 0)", "e:move_to(0, 0)",
        "e:step('east') e:step('west')", "room:spawn('ghost', 0, 0):despawn()", "e.width = 12",
        "e.loc.kind = 'ice'"}) {
    EXPECT_GT(repeats_of("", act), 2 * repeats_of(crowd, act)) << act;
  }
}

TEST(ScriptCosts, AThousandOnOneSpotFitTheDefaultLimits) {
  Stage stage{R"(return {on_start = function(room)
                for _ = 1, 1000 do room:spawn('crate', 32, 32).speed = 60 end
              end})",
              {.script = {.seconds = 600}}};
  EXPECT_THAT(stage.said.failures, testing::IsEmpty());
  EXPECT_GE(stage.game.world().entities().size(), 1000);
}

TEST(ScriptCosts, ALargeBodyCostsMore) {
  for (const char* act : {"local _ = e.areas", "e:jump(1, 0) e:jump(-1, 0)",
                          "local _ = room:area('shop').contents"}) {
    EXPECT_GT(2 * repeats_of("", act),
              3 * repeats_of("e.mask, e.width, e.height = {}, 300, 150", act))
        << act;
  }
}

TEST(ScriptCosts, WhatLeavesTheRoomCostsItsSize) {
  const std::string small = "room.data.text = 'a'";
  const std::string large = "room.data.text = ('a'):rep(2000)";
  for (const char* act : {"print(text)", "room:emit('x', text)"}) {
    EXPECT_GT(repeats_of(small, act), 5 * repeats_of(large, act)) << act;
  }
  const std::string broadcast = "room:broadcast('x', text)";
  EXPECT_GT(repeats_of(large, broadcast, 1), 2 * repeats_of(large, broadcast, 30));
}

TEST(ScriptCosts, ASearchInVainCostsMore) {
  const std::string search = "room:free_place('crate')";
  const std::string full = "e.mask, e.width, e.height, e.solid = {}, 320, 160, true";
  EXPECT_GT(2 * repeats_of("", search), 3 * repeats_of(full, search));
}

}  // namespace
}  // namespace sidestep::server
