// Predicted scripts under random play, with 150 ms of round trip. client/web/test/predicted.test.ts
// plays the first two in browsers.
#include <gmock/gmock.h>

#include <set>

#include "script/shared_state.hpp"
#include "tests/server/pilot.hpp"
#include "tests/server/predict/flat_player.hpp"
#include "tests/server/worlds/built_in.hpp"
#include "tests/sim/predict/course.hpp"
#include "tests/support/paths.hpp"

namespace sidestep::server {
namespace {

using testing::IsEmpty;

HostedWorld predicted_game(const std::string& folder) {
  const auto file = test::source_dir() / "tests/server/predict" / folder / "game.toml";
  return load_world(config::load_settings({.config = file.string()}, {}).worlds.front(),
                    patient_settings().limits);
}

TEST(ScriptedCourse, NeedsNoCorrectionsIn10000TicksAndTellsOfEachEffectOnce) {
  Rig rig{{predicted_game("course")}, patient_settings()};
  const Guest& watcher = rig.join(client::Transport::kWebSocket, {.profile = {.spectator = true}});
  FlatPlayer player{rig, 150};
  player.play(30);
  player.play_at_random(10'000, 1);
  player.play(60);
  EXPECT_THAT(player.corrections, IsEmpty());
  EXPECT_THAT(player.script_problems, IsEmpty());
  EXPECT_EQ(player.messages, watcher.customs());
  for (const std::string what : {"mud", "ramp 3", "open gate", "shut gate", "boots", "dash",
                                 "cooldown", "double jump", "wind"}) {
    EXPECT_GE(std::ranges::count(player.messages, "felt \"" + what + '"'), 5) << what;
  }
}

TEST(ScriptedCourse, OnABadLinkEachEffectThatHappensIsStillHeard) {
  Rig rig{{predicted_game("course")}, patient_settings()};
  const Guest& watcher = rig.join(client::Transport::kWebSocket, {.profile = {.spectator = true}});
  Pilot pilot{rig, test::kBadLink};
  test::RestlessThumb thumb{2};
  for (int tick = 0; tick < 4000; ++tick) {
    pilot.fly(thumb.next(), tick % 9 < 4     ? sim::kJumpButton
                            : tick % 50 == 5 ? sim::kDodgeButton
                                             : 0U);
  }
  for (int tick = 0; tick < 90; ++tick) pilot.fly({});
  const auto happened = std::ssize(watcher.customs());
  EXPECT_GT(happened, 200);
  // A wrong prediction may add one that never happens.
  EXPECT_GE(std::ssize(pilot.guest.customs()), happened);
  EXPECT_LE(std::ssize(pilot.guest.customs()), happened + pilot.corrections());
  EXPECT_EQ(pilot.pose().shown.x.floor(), pilot.guest.corner().x);
  EXPECT_EQ(pilot.guest.malformed, 0);
}

TEST(ScriptedNumbers, AreTheSameInTheClientAsOnTheServer) {
  Rig rig{{predicted_game("numbers")}, patient_settings()};
  FlatPlayer player{rig, 150};
  player.play(30);
  player.corrections.clear();
  player.play(100);
  EXPECT_THAT(player.corrections, IsEmpty());
  EXPECT_THAT(player.script_problems, IsEmpty());
  const sim::World& world = rig.room_of(player.guest).world();
  const sim::Table& worked =
      *script::private_state(world, (*world.entities().begin()).id).get("worked").table();
  EXPECT_GE(worked.size(), 38);
  for (const auto& [name, has_worked] : worked) {
    EXPECT_EQ(has_worked, sim::Value{true}) << std::get<std::string>(name);
  }
}

class BuiltInRules : public testing::TestWithParam<const char*> {};

TEST_P(BuiltInRules, NeedNoCorrectionsForALonePlayer) {
  HostedWorld world = deserted_world(GetParam());
  ScriptSource only_predicted = blank_script("blank");
  only_predicted.text =
      "local function idle() end return {timers = {melt = idle, raise_vault = idle}}";
  only_predicted.predicted = built_in_world(GetParam()).script->predicted;
  give_script(world, std::move(only_predicted));
  Rig rig{{world}, patient_settings()};
  FlatPlayer player{rig, 150};
  player.play(60);
  player.corrections.clear();
  player.play_at_random(1500, 1);
  EXPECT_EQ(sidestep_client_script_state(player.client()), SIDESTEP_SCRIPT_RUNNING);
  EXPECT_THAT(player.corrections, IsEmpty());
  EXPECT_THAT(player.script_problems, IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Worlds, BuiltInRules,
                         testing::Values("town", "caves", "towers", "keep", "flags", "dungeon"),
                         [](const auto& row) { return std::string{row.param}; });

}  // namespace
}  // namespace sidestep::server
