#include <gtest/gtest.h>

#include "client/bots/histogram.hpp"
#include "client/bots/referee.hpp"
#include "client/bots/wheel.hpp"
#include "tests/client/scripted_server.hpp"

namespace sidestep::client {
namespace {

using namespace std::chrono_literals;

class BotReferee : public testing::Test {
 protected:
  static v1::ServerPacket shows(std::uint32_t tick, int x,
                                const protocol::Traits& traits = {{24, 24}, true}) {
    v1::ServerPacket packet = test::ScriptedServer::snapshot(tick);
    std::string record;
    protocol::write_entity(0, {1, {{x, 0}}, traits}, record);
    packet.mutable_snapshot()->add_entities()->ParseFromString(record);
    return packet;
  }

  std::uint64_t violations_after(const v1::ServerPacket& packet) {
    const Session::Read read = server.say(packet);
    referee.watch(server.session, read, server.session.take_messages());
    return referee.violations();
  }

  test::ScriptedServer server{Transport::kWebSocket};
  Referee referee;
};

TEST_F(BotReferee, CountsEachSnapshotWithASolidPlayerInAWall) {
  EXPECT_EQ(violations_after(shows(1, 8)), 0U);
  EXPECT_EQ(violations_after(shows(2, 9)), 1U);
  EXPECT_EQ(violations_after(test::ScriptedServer::snapshot(3)), 2U);
  EXPECT_EQ(violations_after(shows(4, 36, {{24, 24}, false})), 2U);
  EXPECT_EQ(violations_after(shows(5, 36, {.size = {24, 24}, .solid = true, .kind = 1})), 2U);
  for (std::uint32_t tick = 6; tick < 1000; ++tick) {
    ASSERT_EQ(violations_after(shows(tick, -1)), tick - 3);
  }
}

TEST_F(BotReferee, KnowsOfContainersLayersBoxesAndLevels) {
  const protocol::Traits solid{{64, 24}, true};
  const auto shown_with = [&](auto change) {
    protocol::Traits traits = solid;
    change(traits);
    const std::uint64_t before = referee.violations();
    return violations_after(shows(server.session.view().tick() + 1, 16, traits)) - before;
  };
  EXPECT_EQ(shown_with([](auto&) {}), 1U);
  EXPECT_EQ(shown_with([](auto& traits) { traits.container = 7; }), 0U);
  EXPECT_EQ(shown_with([](auto& traits) { traits.mask = 2; }), 0U);
  EXPECT_EQ(shown_with([](auto& traits) { traits.boxes = {{0, 0, 16, 9}, {48, 0, 64, 9}}; }), 0U);
  EXPECT_EQ(shown_with([](auto& traits) { traits.boxes = {{0, 0, 16, 9}, {47, 0, 64, 9}}; }), 1U);
  EXPECT_EQ(shown_with([](auto& traits) { traits.level = 1; }), 0U);
  EXPECT_EQ(shown_with([](auto& traits) { traits.level = 2; }), 1U);
}

TEST_F(BotReferee, CountsASnapshotThatDoesNotDecode) {
  v1::ServerPacket packet = test::ScriptedServer::snapshot(1);
  packet.mutable_snapshot()->add_places(0);
  EXPECT_EQ(violations_after(packet), 1U);
}

TEST_F(BotReferee, ExcusesOnlyWhatALateTileChangeExplains) {
  violations_after(shows(1, 36));
  EXPECT_EQ(violations_after(shows(2, 37)), 2U);
  EXPECT_EQ(violations_after(test::ScriptedServer::tile_change(2, 1, 0)), 1U);
  EXPECT_EQ(violations_after(shows(3, 38)), 1U);
  violations_after(test::ScriptedServer::tile_change(4, 2, 1));
  EXPECT_EQ(violations_after(shows(4, 64)), 2U);
}

TEST(BotWheel, SpreadsOneTurnEachOverTheTickWithoutDrift) {
  Wheel wheel{4, 40ms, Time{}};
  for (int turn = 0; turn < 100; ++turn) {
    const Time due{turn * 10ms};
    EXPECT_FALSE(wheel.take(due - 1ns));
    const Wheel::Turn taken = wheel.take(due + 3ms).value();
    EXPECT_EQ(taken.bot, turn % 4U);
    EXPECT_EQ(taken.late, 3ms);
  }
}

TEST(BotWheel, CatchesUpAShortStallAndSkipsALongOne) {
  const auto turns_after = [](Duration stall) {
    Wheel wheel{4, 40ms, Time{}};
    int turns = 0;
    while (wheel.take(Time{stall})) ++turns;
    return turns;
  };
  EXPECT_EQ(turns_after(80ms), 9);
  EXPECT_EQ(turns_after(10s), 1);
}

TEST(BotHistogram, GivesPercentiles) {
  Histogram histogram;
  EXPECT_EQ(histogram.percentile_ms(50), 0);
  for (int i = 1; i <= 99; ++i) histogram.add(i * 1ms);
  histogram.add(1h);
  EXPECT_EQ(histogram.percentile_ms(50), 50);
  EXPECT_EQ(histogram.percentile_ms(99), 99);
  EXPECT_EQ(histogram.percentile_ms(100), 60000);
}

}  // namespace
}  // namespace sidestep::client
