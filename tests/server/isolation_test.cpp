// One worker, a quiet room, and rooms whose work is counted against a fake clock.
#include <gtest/gtest.h>

#include "tests/server/rig.hpp"

namespace sidestep::server {
namespace {

// Each event stands for five milliseconds of work. A message's name says how long each tick takes.
constexpr const char* kWorkingScript = R"(
  local function work(room, ms) for _ = 1, ms // 5 do room:emit('work') end end
  return {
    on_start = function(room) if room.name:find('^heavy') then work(room, 500) end end,
    on_join = function(room, player) work(room, ({heavy = 500, busy = 10})[player.name] or 0) end,
    on_reload = function(room) work(room, 20) end,
    on_message = function(room, player, name)
      room.data.ms = tonumber(name)
      work(room, tonumber(name:match('^once (%d+)') or 0))
      for _ = 1, name == 'flood' and 60 or 0 do player:send('m', ('x'):rep(16000)) end
    end,
    on_tick = function(room) work(room, room.data.ms or room.name:find('^steady') and 5 or 0) end,
  })";

class Isolation : public testing::TestWithParam<client::Transport> {
 protected:
  static std::vector<HostedWorld> worlds() {
    const auto field = open_field(32, 32, sim::Point{100, 100});
    return {host_world(field_settings("quiet"), field),
            with_script(host_world(field_settings("loud"), field), kWorkingScript)};
  }

  Isolation() {
    rig.threads.work_done = [this] {
      return std::chrono::milliseconds{5} * static_cast<int>(rig.metrics.events.value());
    };
  }

  Guest& join_loud(const std::string& room = "loud") {
    return rig.join(GetParam(), {.world = "loud", .room = room});
  }

  /// Runs for so many seconds, and gives how many snapshots a second the quiet room's player got.
  double quiet_rate(int seconds) {
    int snapshots = 0;
    for (int turn = 0; turn < 30 * seconds; ++turn) {
      const std::uint32_t before = quiet.session.view().tick();
      rig.run(1);
      snapshots += quiet.session.view().tick() != before ? 1 : 0;
    }
    return static_cast<double>(snapshots) / seconds;
  }

  bool is_slowed(const Guest& guest) const { return rig.lobby.rooms().at(guest.room).slowed; }

  Rig rig{worlds(), patient_settings()};
  Guest& quiet = rig.join(GetParam(), {.world = "quiet"});
};

TEST_P(Isolation, ARoomThatOverrunsSlowsOnlyItselfAndPlaysOn) {
  for (const char* tick_ms : {"40", "175", "1000"}) {
    Guest& loud = join_loud(tick_ms);
    loud.tell_script(tick_ms);
    quiet_rate(2);
    EXPECT_EQ(quiet_rate(3), 30) << tick_ms;
    EXPECT_TRUE(is_slowed(loud));
    EXPECT_FALSE(is_slowed(quiet));

    const int x = loud.corner().x;
    loud.input = {.stick_x = 127};
    loud.say("still here");
    quiet_rate(4);
    EXPECT_GT(loud.corner().x, x);
    EXPECT_EQ(loud.chats(), std::vector<std::string>{"still here"});
    EXPECT_EQ(loud.malformed, 0);
  }
  EXPECT_EQ(rig.lobby.counts().slowed_rooms, 3);
}

TEST_P(Isolation, WhatCameAtALegalRateDuringALongTickIsAllHeard) {
  Guest& loud = join_loud();
  loud.tell_script("once 500");
  rig.run(30);
  loud.tell_script("once 5000");
  for (int line = 0; line < 60; ++line) {
    rig.run(3);
    loud.say("hello");
  }
  rig.run(30);
  EXPECT_TRUE(is_slowed(loud));
  EXPECT_EQ(loud.refusals(), std::vector<std::string>{});
  EXPECT_EQ(loud.chats().size(), 60);
}

TEST_P(Isolation, ASlowTickIsNotRunAgainToCatchUp) {
  Guest& loud = join_loud();
  loud.tell_script("1000");
  rig.run(60);
  const std::uint32_t tick = rig.room_of(loud).tick();
  rig.run(30);
  EXPECT_EQ(rig.room_of(loud).tick(), tick + 1);
}

TEST_P(Isolation, RoomsThatFillTheWorkerTogetherMakeWay) {
  for (const char* room : {"a", "b", "c", "d"}) join_loud(room).tell_script("15");
  quiet_rate(2);
  EXPECT_EQ(quiet_rate(5), 30);
  EXPECT_FALSE(is_slowed(quiet));
}

TEST_P(Isolation, SoDoManyThatEachCostLittle) {
  std::list<Guest*> loud;
  for (int room = 0; room < 64; ++room) loud.push_back(&join_loud(std::to_string(room)));
  for (Guest* guest : loud) guest->tell_script("5");
  quiet_rate(2);
  EXPECT_EQ(quiet_rate(2), 30);
}

TEST_P(Isolation, ASlowedRoomsMessagesDoNotPileUpWhileItsWorkerIsHeldUp) {
  Guest& loud = rig.join(client::Transport::kWebSocket, {.world = "loud"});
  loud.tell_script("100");
  rig.run(15);
  loud.tell_script("flood");
  rig.run(4);
  loud.reads = false;
  for (int turn = 0; turn < 30; ++turn) {
    rig.stall(std::chrono::milliseconds{34});
    rig.threads.turn_spares();
  }
  rig.run(1);
  EXPECT_LT(loud.socket->queued_bytes(), rig.settings.limits.queued_bytes);
  loud.reads = true;
  rig.run(30);
  EXPECT_EQ(std::ranges::count_if(loud.messages, &v1::ServerMessage::has_custom), 60);
}

TEST_P(Isolation, RoomsThatAllTurnSlowAtOnceDoNotAddUp) {
  std::list<Guest*> loud;
  for (int room = 0; room < 8; ++room) loud.push_back(&join_loud(std::to_string(room)));
  for (Guest* guest : loud) guest->tell_script("900");
  quiet_rate(2);
  EXPECT_EQ(quiet_rate(3), 30);
}

TEST_P(Isolation, NorDoLongTicksHoldUpAYoungerRoom) {
  std::list<Guest*> loud;
  for (int room = 0; room < 20; ++room) loud.push_back(&join_loud(std::to_string(room)));
  const Guest& young = rig.join(GetParam(), {.world = "quiet", .room = "young"});
  for (const char* work : {"once 70", "once 140"}) {
    for (Guest* guest : loud) guest->tell_script(work);
    rig.run(2);
    const std::uint32_t tick = young.session.view().tick();
    rig.run(20);
    EXPECT_GT(young.session.view().tick(), tick + 5) << work;
    rig.run(90);
  }
}

TEST_P(Isolation, ABurstOfJoinsTakesTurnsWithTicks) {
  for (int room = 0; room < 60; ++room) {
    rig.dial(
        rig.reserve({.world = "loud", .room = std::to_string(room), .profile = {.name = "busy"}}),
        GetParam());
  }
  EXPECT_GE(quiet_rate(2), 29);
  EXPECT_TRUE(rig.guests.back().session.welcomed());
}

TEST_P(Isolation, SoDoesAReloadAndItSlowsNoRoom) {
  for (int room = 0; room < 40; ++room) join_loud(std::to_string(room));
  HostedWorlds changed = rig.lobby.worlds();
  changed[1] =
      std::make_shared<HostedWorld>(with_script(*changed[1], kWorkingScript + std::string{" "}));
  rig.lobby.replace_worlds(changed);
  quiet.say("meanwhile");
  rig.run(3);
  EXPECT_EQ(quiet.chats().size(), 1);
  EXPECT_EQ(quiet_rate(2), 30);
  EXPECT_EQ(rig.metrics.events.value(), 40 * 4);
  EXPECT_EQ(rig.metrics.rooms_slowed.value(), 0);
}

TEST_P(Isolation, NobodyIsSentToARoomThatIsBehind) {
  Guest& loud = join_loud("");
  loud.tell_script("200");
  rig.run(5 * 30);
  const Grant elsewhere = rig.reserve({.world = "loud"});
  EXPECT_NE(elsewhere.seat->room->id, loud.room);
  rig.lobby.close_room(elsewhere.seat->room->id, {}, rig.now);
  loud.tell_script("0");
  rig.run(3 * 30);
  EXPECT_EQ(rig.reserve({.world = "loud"}).seat->room->id, loud.room);
}

TEST_P(Isolation, RoomsThatAllCostTheSameAreLateTogether) {
  rig.lobby.close_room(quiet.room, {}, rig.now);
  for (int room = 0; room < 10; ++room) {
    rig.reserve({.world = "loud", .room = "steady-" + std::to_string(room)});
    rig.run(10);
  }
  rig.run(60);
  EXPECT_GT(rig.metrics.tick_overruns.value(), 0);
  EXPECT_EQ(rig.metrics.rooms_slowed.value(), 0);
}

TEST_P(Isolation, AHiccupOrAStalledMachineSlowsNoRoom) {
  Guest& loud = join_loud();
  loud.tell_script("60");
  rig.run(1);
  loud.tell_script("10");
  rig.run(30);
  for (int stall = 0; stall < 10; ++stall) {
    rig.stall(std::chrono::milliseconds{300});
    rig.run(12);
  }
  EXPECT_EQ(rig.metrics.rooms_slowed.value(), 0);
  EXPECT_EQ(rig.threads.spare_count(), 0);
}

TEST_P(Isolation, ARoomThatRecoversComesBackAndARelapseCostsItLonger) {
  Guest& loud = join_loud();
  const auto overrun_for_a_second = [&] {
    loud.tell_script("100");
    rig.run(30);
    loud.tell_script("0");
  };
  overrun_for_a_second();
  std::vector<std::string> said;
  for (int line = 0; line < 32 * 10; ++line) {
    loud.say(said.emplace_back(std::to_string(line)));
    rig.run(3);
  }
  EXPECT_FALSE(is_slowed(loud));
  EXPECT_EQ(rig.threads.spare_count(), 0);
  EXPECT_EQ(loud.chats(), said);
  EXPECT_EQ(loud.session.view().tick(), rig.room_of(loud).tick());

  overrun_for_a_second();
  rig.run(32 * 30);
  EXPECT_TRUE(is_slowed(loud));
}

TEST_P(Isolation, ARoomThatNeverRecoversIsClosed) {
  rig.settings.limits.overrun_seconds = 10;
  Guest& loud = join_loud();
  loud.tell_script("200");
  quiet_rate(9);
  EXPECT_EQ(loud.ending(), "");
  EXPECT_EQ(quiet_rate(4), 30);
  EXPECT_EQ(loud.ending(), "room_failed");
  EXPECT_EQ(rig.lobby.rooms().size(), 1);
  EXPECT_EQ(rig.threads.spare_count(), 0);
}

TEST_P(Isolation, JoinsThatAreSlowDoNotAddUp) {
  join_loud();
  for (int count = 0; count < 10; ++count) {
    rig.dial(rig.reserve({.world = "loud", .room = "loud", .profile = {.name = "heavy"}}),
             GetParam());
  }
  quiet_rate(1);
  EXPECT_EQ(quiet_rate(6), 30);
  EXPECT_EQ(rig.room_of(rig.guests.back()).world().entities().size(), 11);
}

TEST_P(Isolation, OnlyTheFirstRoomOfAWorldThatIsSlowToOpenHoldsTheOthersUp) {
  join_loud("heavy");
  rig.run(15);
  for (const char* room : {"heavy-2", "heavy-3", "heavy-4"}) {
    const Guest& guest = rig.dial(rig.reserve({.world = "loud", .room = room}), GetParam());
    EXPECT_EQ(quiet_rate(1), 30);
    EXPECT_TRUE(guest.session.welcomed());
  }
  rig.run(60);
  EXPECT_EQ(rig.threads.spare_count(), 0);
  EXPECT_EQ(rig.metrics.rooms_slowed.value(), 0);
}

TEST_P(Isolation, ASlowedRoomHearsOfKicksAndDrains) {
  Guest& loud = join_loud();
  const Guest& kicked = join_loud();
  loud.tell_script("100");
  rig.run(30);
  ASSERT_EQ(rig.threads.spare_count(), 1);
  rig.lobby.kick(kicked.player, {DisconnectReason::REASON_KICKED}, rig.now);
  rig.lobby.drain(rig.now + std::chrono::seconds{5}, rig.now);
  rig.run(15);
  EXPECT_EQ(kicked.ending(), "kicked");
  EXPECT_EQ(std::ranges::count_if(loud.messages, &v1::ServerMessage::has_draining), 1);
}

TEST_P(Isolation, WithNoThreadToBeHadARoomStaysWhereItIs) {
  rig.threads.has_threads = false;
  Guest& loud = join_loud();
  loud.tell_script("100");
  rig.run(60);
  EXPECT_EQ(loud.session.view().tick(), rig.room_of(loud).tick());
  EXPECT_LT(quiet_rate(1), 15);
  rig.threads.has_threads = true;
  quiet_rate(10);
  EXPECT_EQ(quiet_rate(1), 30);
}

TEST_P(Isolation, AFloodOfPacketsLosesOnlyItsOwn) {
  std::list<Guest*> flooders;
  for (int count = 0; count < 8; ++count)
    flooders.push_back(&rig.join(client::Transport::kUdp, {.world = "quiet"}));
  Guest& talker = rig.join(GetParam(), {.world = "quiet"});
  for (const std::size_t bytes : {1200, 1}) {
    for (Guest* flooder : flooders) {
      for (int count = 0; count < 250; ++count) rig.inject(*flooder, std::string(bytes, '\xFF'));
    }
  }
  // Its datagram comes last, and is not sent again in time.
  talker.say(std::string(500, 'x'));
  std::vector<std::uint8_t> packet;
  talker.session.write_packet(rig.now, packet);
  rig.inject(talker, {reinterpret_cast<const char*>(packet.data()), packet.size()});
  talker.writes = false;
  rig.run(5);
  EXPECT_GT(rig.metrics.refusals[Cause::kWorkerQueueFull].value(), 0);
  EXPECT_EQ(quiet.chats().size(), 1);
}

INSTANTIATE_TEST_SUITE_P(Transports, Isolation,
                         testing::Values(client::Transport::kUdp, client::Transport::kWebSocket),
                         [](auto& row) { return row.index == 0 ? "Udp" : "WebSocket"; });

TEST(DisconnectNotices, ComeWellBeforeNetcodesOwnDisconnect) {
  Rig rig;
  Guest& guest = rig.join();
  rig.lobby.kick(guest.player, {DisconnectReason::REASON_KICKED}, rig.now);
  rig.run(4);
  EXPECT_EQ(guest.ending(), "kicked");
  EXPECT_EQ(guest.udp->state(), netcode::ClientState::kConnected);
  rig.run(4);
  EXPECT_EQ(guest.udp->state(), netcode::ClientState::kDisconnected);
}

}  // namespace
}  // namespace sidestep::server
