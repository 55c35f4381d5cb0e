#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {
namespace {

TEST(ScriptProperties, APrivateOneReachesTheScriptAndAReloadButNoClient) {
  const auto with_code = [](const char* code) {
    const auto stage = stage_world(
        "return {on_start = function(room) print(room:area('shop').properties.code) end}");
    sim::Game game = *stage->data.game;
    game.areas[1].properties.set("code", code);
    HostedWorld world = host_game(stage->settings, std::move(game));
    world.script = stage->script;
    return std::make_shared<const HostedWorld>(std::move(world));
  };
  const auto world = with_code("swordfish");
  EXPECT_THAT(Stage{world}.said.printed, testing::ElementsAre("swordfish"));
  EXPECT_EQ(world->encoded, with_code("marlin")->encoded);
  EXPECT_FALSE(same_world(*world, *with_code("marlin")));
  EXPECT_TRUE(same_world(*world, *with_code("swordfish")));
}

}  // namespace
}  // namespace sidestep::server
