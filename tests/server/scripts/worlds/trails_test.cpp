// A script decides whether its world keeps trails, which are hashed.
#include "sim/world/world_state.hpp"
#include "tests/server/scripts/worlds/sets.hpp"

namespace sidestep::server {
namespace {

/// Each tick casts a ray with the option that `name` gives. A crate is always on the move.
std::string script_with_ray(const std::string& name) {
  return R"(return {
    on_start = function(room) room:spawn('crate', 0, 144):walk('east', 1, 30) end,
    on_tick = function(room)
      local player = room:players()[1]
      room:cast_ray(player, room:entities('crate')[1], {[)" +
         name + "] = player}) end}";
}

TEST(ScriptTrails, ARestoredRoomKeepsStepThroughReloadsThatGainAndLoseThem) {
  const std::string scripts[] = {script_with_ray("'ignore'"), script_with_ray("'as_seen_by'"),
                                 script_with_ray("'as_seen' .. '_by'")};
  for (const std::string& first : scripts) {
    for (const std::string& second : scripts) {
      const auto world = set_of(sim::WorldKind::kTopDown, first);
      Stage live{world};
      const sim::PlayerIntent input{live.join(), {.stick = {0, 127}, .shown_tick = 1}};
      for (int tick = 0; tick < 8; ++tick) {
        Transcript said;
        Simulation restored{world, 99, "first", patient_limits(), said};
        ASSERT_TRUE(restored.restore(live.game.world().save(), live.game.script()));
        if (tick == 4) {
          live.reload(second);
          restored.reload(live.game.script());
        }
        live.run(1, input);
        restored.tick({&input, 1});
        ASSERT_EQ(restored.world().hash(), live.game.world().hash()) << first << second << tick;
      }
      EXPECT_EQ(all_said(live), "");
    }
  }
}

TEST(ScriptTrails, AQuestionDoesNotStartThem) {
  Stage stage{set_of(sim::WorldKind::kTopDown, R"(return {tiles = {gate = {
    may_enter = function(room, gate, player)
      room:cast_ray(player, gate, {['as_seen' .. '_by'] = player})
      print('asked')
    end}}})")};
  const sim::EntityId player = stage.join();
  const std::uint64_t before = stage.game.world().hash();
  stage.game.world().jump_to(player, sim::position_of({100, 100}));
  EXPECT_THAT(stage.said.printed, testing::Contains("asked"));
  EXPECT_EQ(stage.game.world().hash(), before);
}

}  // namespace
}  // namespace sidestep::server
