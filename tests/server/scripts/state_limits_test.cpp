// What the default limits on shared state must have room for.
#include "script/shared_state.hpp"
#include "server/scripts/json.hpp"
#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {
namespace {

TEST(DefaultStateLimits, OneHandlerCanFillATableWith64KibOfSmallEntries) {
  const std::pair<const char*, const char*> fillings[] = {{"32768", "t[i] = i % 10"},
                                                          {"21845", "t[i] = {}"},
                                                          {"10923", "t[i] = {1, 2}"},
                                                          {"8192", "t[i] = {a = 1}"},
                                                          {"7000", "t['k' .. i] = 1"}};
  for (const auto& [count, write] : fillings) {
    const std::string fill = std::string{" for i = 1, "} + count + " do " + write + " end ";
    for (const std::string& code : {"local t = {}" + fill + "room.properties.t = t",
                                    "room.properties.t = {} local t = room.properties.t" + fill}) {
      const Stage stage{"return {on_start = function(room) " + code + " end}"};
      EXPECT_THAT(stage.said.failures, testing::IsEmpty()) << code;
      EXPECT_GE(to_json(script::room_properties(stage.game.world())).size(), 64U << 10) << code;
    }
  }
}

TEST(DefaultStateLimits, OneHandlerCanGiveEightPlayers200ItemsEach) {
  Stage stage{R"(return {on_tick = function(room)
    for _, player in ipairs(room:players()) do
      player.private.bag = table.list()
      for slot = 1, 200 do
        table.insert(player.private.bag, {id = 'sword_' .. slot, name = 'A sword of some renown',
          count = 1, slot = slot, worn = false, stats = {attack = 5, speed = 1.5, weight = 3}})
      end
    end
    print(#room:players()[8].private.bag)
  end})"};
  for (int player = 0; player < 8; ++player) stage.join();
  stage.run(1);
  EXPECT_THAT(stage.said.failures, testing::IsEmpty());
  EXPECT_THAT(stage.said.printed, testing::ElementsAre("200"));
}

}  // namespace
}  // namespace sidestep::server
