#include <gmock/gmock.h>

#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {
namespace {

TEST(ScriptedWalks, OneToATileEndsThereWithOnArrived) {
  Stage stage{R"(return {
    on_start = function(room) room:spawn('ghost', 0, 64):walk_to(room:tile(2, 2)) end,
    entities = {ghost = {on_arrived = function(room, ghost)
      print(ghost.loc == room:tile(2, 2), ghost.walking)
    end}}})"};
  stage.run(60);
  EXPECT_THAT(stage.said.failures, testing::IsEmpty());
  EXPECT_THAT(stage.said.printed, testing::ElementsAre(testing::MatchesRegex("true.false")));
}

}  // namespace
}  // namespace sidestep::server
