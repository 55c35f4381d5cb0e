// Rooms that are large enough for helpers, which run here on real threads.
#include <gtest/gtest.h>

#include <latch>

#include "tests/server/rig.hpp"

namespace sidestep::server {
namespace {

PacketPorts no_ports(Metrics& /*metrics*/) { return {}; }

TEST(HelperPool, DoesEachPartOnceForSeveralRoomsAtATime) {
  HelperPool pool{3, no_ports};
  const auto room = [&] {
    for (std::size_t parts = 0; parts < 200; ++parts) {
      std::vector<int> done(parts);
      pool.share(parts, {}, [&](std::size_t part, const LinkOutputs&) { ++done[part]; });
      EXPECT_EQ(done, std::vector(parts, 1));
    }
  };
  const std::jthread other{room};
  room();
}

TEST(HelperPool, RunsPartsAtTheSameTimeAndPassesOnWhatAHelperThrows) {
  HelperPool pool{1, no_ports};
  std::latch both_are_in{2};
  const auto work = [&](std::size_t part, const LinkOutputs& outputs) {
    if (part < 2) both_are_in.arrive_and_wait();
    if (outputs.metrics == &pool.metrics().front()) throw std::runtime_error{"from a helper"};
  };
  EXPECT_THROW(pool.share(20, {}, work), std::runtime_error);
}

constexpr const char* kBusyScript = R"(return {on_tick = function(room)
    room.properties.tick = room.tick
    room:tile(room.tick % 60, 0).kind = 'wall'
    local first = room:players()[1]
    if first then first.properties.story = ('x'):rep(300) .. room.tick end
  end})";

config::Settings with_room_threads(int count) {
  config::Settings settings = patient_settings();
  settings.server.room_threads = count;
  settings.limits.joins_per_second = 100'000;
  return settings;
}

HostedWorld crowded_field() {
  config::WorldSettings world = field_settings();
  world.max_players = 2000;
  return with_script(host_world(world, open_field(64, 64)), kBusyScript);
}

std::uint64_t sent_by_helpers(const Rig& rig, Transport transport) {
  std::uint64_t sent = 0;
  for (const Metrics& each : rig.helpers->metrics()) sent += each.snapshots_sent[transport].value();
  return sent;
}

class LargeRoom : public testing::TestWithParam<client::Transport> {};

TEST_P(LargeRoom, IsSharedAmongThreadsAndEveryClientIsShownTheTruth) {
  const Transport transport =
      GetParam() == client::Transport::kUdp ? Transport::kUdp : Transport::kWebSocket;
  Rig rig{{crowded_field()}, with_room_threads(3)};
  for (std::size_t count = 0; count < RoomThreads::kFewestShared + 20; ++count) {
    Guest& guest = rig.dial(rig.reserve(), GetParam());
    guest.input = {count % 2 == 0 ? 127 : -127, count % 3 == 0 ? 0 : 127};
    if (count % 5 == 0) guest.session.keep_plain();
  }
  rig.run(12);
  // A helper takes a part only if it wakes in time.
  for (int tick = 0; tick < 2000 && sent_by_helpers(rig, transport) == 0; ++tick) rig.run(1);
  EXPECT_GT(sent_by_helpers(rig, transport), 0);

  const Room& room = rig.room_of(rig.guests.front());
  std::map<std::uint32_t, sim::Point> corners;
  for (const sim::Entity& entity : room.world().entities()) {
    corners[wire_id(&entity)] = {entity.box().left, entity.box().top};
  }
  ASSERT_EQ(corners.size(), rig.guests.size());
  for (const Guest& guest : rig.guests) {
    ASSERT_EQ(guest.session.view().tick(), room.tick());
    ASSERT_EQ(guest.malformed, 0);
    ASSERT_GT(guest.session.last_applied_input(), 0);
    ASSERT_EQ(guest.session.state().room.get("tick"), sim::Value{std::int64_t{room.tick()}});
    for (const protocol::EntityState& shown : guest.session.view().slots()) {
      ASSERT_TRUE(shown.id == 0 || shown.place.corner == corners.at(shown.id));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Transports, LargeRoom,
                         testing::Values(client::Transport::kUdp, client::Transport::kWebSocket),
                         [](auto& row) { return row.index == 0 ? "Udp" : "WebSocket"; });

TEST(RoomThreads, ASlowedRoomComesBackIfItWouldKeepUpWithHelpers) {
  config::Settings settings = with_room_threads(8);
  settings.sessions.timeout_seconds = 600;
  Rig rig{{crowded_field()}, settings};
  for (std::size_t count = 0; count < RoomThreads::kFewestShared; ++count) {
    rig.dial(rig.reserve(), client::Transport::kWebSocket);
  }
  rig.run(3);
  // One long tick sends it to a spare thread. Helpers' threads are real, so none has a part in
  // that.
  rig.threads.work_done = [&] {
    return std::chrono::milliseconds{1} * static_cast<int>(rig.metrics.inputs_applied.value());
  };
  rig.run(1);
  ASSERT_EQ(rig.threads.spare_count(), 1);
  // Six ticks' time alone, and less than one among eight.
  rig.threads.work_done = [&] {
    return std::chrono::microseconds{200} *
           static_cast<int>(rig.metrics.snapshots_sent[Transport::kWebSocket].value());
  };
  const Time start = rig.now;
  for (int turn = 1; turn < 80 && (turn < 20 || rig.lobby.counts().slowed_rooms > 0); ++turn) {
    if (turn % 8 == 0) rig.stall(std::chrono::seconds{5});
    rig.run(1);
  }
  EXPECT_EQ(rig.lobby.counts().slowed_rooms, 0);
  EXPECT_GT(rig.now - start, std::chrono::seconds{30});
}

TEST(RoomThreads, CallNoHelperForASmallRoom) {
  struct Counting final : Helpers {
    void share(std::size_t, const LinkOutputs&, const Work&) override { ++calls; }
    [[nodiscard]] int count() const override { return 1; }
    int calls = 0;
  } helpers;
  const RoomThreads threads{{}, &helpers};
  std::size_t done = 0;
  const auto work = [&](std::size_t first, std::size_t last, const LinkOutputs&) {
    EXPECT_EQ(std::exchange(done, last), first);
  };
  threads.for_each_stretch(RoomThreads::kFewestShared - 1, work);
  EXPECT_EQ(done, RoomThreads::kFewestShared - 1);
  EXPECT_EQ(helpers.calls, 0);
  threads.for_each_stretch(RoomThreads::kFewestShared, work);
  EXPECT_EQ(helpers.calls, 1);
}

}  // namespace
}  // namespace sidestep::server
