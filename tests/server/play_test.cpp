// Play through the whole server, by hand-turned time and a pretend network.
#include <gtest/gtest.h>

#include <random>

#include "tests/server/rig.hpp"

namespace sidestep::server {
namespace {

using client::Transport::kUdp;
using client::Transport::kWebSocket;
using Texts = std::vector<std::string>;

/// Everything that overlaps the guest's view is in it, nothing far outside is, and all is exact.
void expect_true_view(const Guest& guest, const sim::World& world) {
  ASSERT_NE(guest.session.self(), nullptr);
  const sim::Size view = guest.session.world().view;
  const sim::Box area = sim::box_at(
      {guest.corner().x + (24 - view.width) / 2, guest.corner().y + (24 - view.height) / 2}, view);
  const int slack = protocol::kViewHysteresis;
  const sim::Box kept{area.left - slack, area.top - slack, area.right + slack, area.bottom + slack};
  std::ptrdiff_t seen = 0;
  for (const sim::Entity& entity : world.entities()) {
    const protocol::EntityState* shown = guest.session.view().find(wire_id(&entity));
    if (shown == nullptr) {
      EXPECT_FALSE(sim::overlaps(entity.box(), area)) << "entity " << wire_id(&entity);
      continue;
    }
    ++seen;
    EXPECT_TRUE(sim::overlaps(entity.box(), kept));
    EXPECT_EQ(shown->box(), entity.box());
    EXPECT_EQ(static_cast<int>(shown->place.facing), static_cast<int>(entity.motion.facing));
  }
  EXPECT_EQ(std::ranges::count_if(guest.session.view().slots(), [](auto& e) { return e.id != 0; }),
            seen);
}

class OverABadLink : public testing::TestWithParam<int> {};

TEST_P(OverABadLink, EveryViewConvergesOnTheServers) {
  std::mt19937 random{static_cast<unsigned>(GetParam())};
  Rig rig{{host_world(field_settings(), open_field(20, 20))}, {}, random()};
  for (int count = 0; count < 16; ++count) rig.join(kUdp, {}, test::kBadLink);
  rig.join(kWebSocket);

  // How often the first guest saw each entity come into view.
  std::map<std::uint32_t, int> entrances;
  std::set<std::uint32_t> in_view;
  for (int round = 0; round < 4; ++round) {
    for (int tick = 0; tick < 300; ++tick) {
      for (Guest& guest : rig.guests) {
        if (random() % 40 != 0) continue;
        guest.input = {static_cast<int>(random() % 255) - 127,
                       static_cast<int>(random() % 255) - 127};
      }
      rig.run(1);
      std::set<std::uint32_t> shown;
      for (const auto& entity : rig.guests.front().session.view().slots()) {
        if (entity.id == 0) continue;
        ASSERT_TRUE(shown.insert(entity.id).second) << "an entity is in two slots";
        entrances[entity.id] += in_view.contains(entity.id) ? 0 : 1;
      }
      in_view = shown;
    }
    // Somebody goes and somebody comes. The link stays as bad while the world stands still.
    rig.lobby.kick(std::next(rig.guests.begin())->player, {DisconnectReason::REASON_KICKED},
                   rig.now);
    rig.guests.erase(std::next(rig.guests.begin()));
    for (Guest& guest : rig.guests) guest.input = {};
    rig.join(kUdp, {}, test::kBadLink);
    rig.run(45);
    for (const Guest& guest : rig.guests) {
      ASSERT_EQ(guest.ending(), "");
      EXPECT_EQ(guest.malformed, 0);
      expect_true_view(guest, rig.room_of(guest).world());
    }
  }
  EXPECT_GT(std::ranges::count_if(entrances, [](auto& entry) { return entry.second > 1; }), 2);
  EXPECT_GT(rig.metrics.snapshots_lost.value(),
            rig.metrics.snapshots_sent[Transport::kUdp].value() / 5);
  EXPECT_GT(rig.metrics.datagrams_dropped[netcode::Drop::kReplayed].value(), 0);
}

TEST_P(OverABadLink, ChatArrivesOnceAndInOrder) {
  Rig rig{
      {host_world(field_settings(), open_field(20, 20))}, {}, static_cast<unsigned>(GetParam())};
  Guest& speaker = rig.join(kUdp, {}, test::kBadLink);
  const Guest& listener = rig.join(kUdp, {}, test::kBadLink);
  const Guest& browser = rig.join(kWebSocket);
  Texts said;
  for (int line = 0; line < 15; ++line) {
    said.push_back(std::to_string(line) + std::string(line * 70, 'x'));
    speaker.say(said.back());
    rig.run(2);
  }
  rig.run(150);
  EXPECT_EQ(speaker.chats(), said);
  EXPECT_EQ(listener.chats(), said);
  EXPECT_EQ(browser.chats(), said);
}

TEST_P(OverABadLink, TileChangesReachThoseHereAndThoseWhoComeLater) {
  // Far more than one payload holds.
  const HostedWorld field =
      with_script(host_world(field_settings(), open_field(64, 64, sim::Point{100, 100})),
                  R"(return {on_message = function(room)
           for at = 0, 64 * 40 - 1 do room:tile(at % 64, 20 + at // 64).kind = 'wall' end
         end})");
  Rig rig{{field}, patient_settings(), static_cast<unsigned>(GetParam())};
  rig.join(kUdp, {}, test::kBadLink);
  rig.join(kWebSocket).tell_script("build");
  rig.run(5);
  rig.join(kUdp, {}, test::kBadLink);
  rig.join(kWebSocket);
  rig.run(120);
  for (const Guest& guest : rig.guests) {
    const sim::TileMap& map = guest.session.map();
    EXPECT_EQ(std::ranges::count(map.cells, 1), 64 * 40);
    EXPECT_TRUE(map.kind_at({63, 59}).solid);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, OverABadLink, testing::Range(1, 4),
                         testing::PrintToStringParamName());

class OnEitherTransport : public testing::TestWithParam<client::Transport> {};

TEST_P(OnEitherTransport, SendingInputsTenTimesTooFastMovesNoFaster) {
  Rig rig;
  Guest& honest = rig.join(GetParam(), {.room = "a"});
  Guest& hasty = rig.join(GetParam(), {.room = "b"});
  hasty.inputs_per_tick = 10;
  honest.input = hasty.input = {.stick_x = 1'000'000};
  rig.run(10);
  const int honest_from = honest.corner().x;
  const int hasty_from = hasty.corner().x;
  rig.run(100);
  EXPECT_EQ(honest.corner().x - honest_from, 400);
  EXPECT_EQ(hasty.corner().x - hasty_from, 400);
  EXPECT_GE(rig.metrics.inputs_dropped.value(), 900);
}

TEST_P(OnEitherTransport, ASnapshotHasWhatIsNeededToPredictTheNext) {
  HostedWorld field = host_world(field_settings(), open_field(64, 64, sim::Point{1024, 1024}));
  Rig rig{{field}};
  Guest& guest = rig.join(GetParam());
  guest.input = {100, -70};
  rig.run(7);
  guest.inputs_per_tick = 0;
  rig.run(10);
  const sim::Entity& own = *rig.room_of(guest).world().entities().begin();
  EXPECT_EQ(guest.session.self()->box(), own.box());
  EXPECT_EQ(guest.session.last_applied_input(), rig.metrics.inputs_applied.value());
  EXPECT_EQ(rig.metrics.inputs_late.value(), 3);
}

TEST_P(OnEitherTransport, AMalformedPacketIsCountedAndNobodyElseNotices) {
  Rig rig;
  Guest& sender = rig.join(GetParam());
  const Guest& other = rig.join(GetParam());
  v1::ClientPacket crowded;
  for (int count = 0; count < 33; ++count) crowded.add_inputs();
  rig.inject(sender, "\xFF\xFF\xFF");
  rig.inject(sender, crowded.SerializeAsString());
  const std::uint32_t tick = other.session.view().tick();
  rig.run(5);
  EXPECT_EQ(rig.metrics.refusals[Cause::kMalformedPacket].value(), 2);
  EXPECT_EQ(sender.refusals(), Texts{"malformed_packet"});
  EXPECT_EQ(sender.ending(), "");
  EXPECT_EQ(other.refusals(), Texts{});
  EXPECT_EQ(other.session.view().tick(), tick + 5);
}

TEST_P(OnEitherTransport, ASpectatorSeesPlayersAndIsNotSeen) {
  Rig rig;
  const Guest& player = rig.join(GetParam(), {.profile = {.name = "walker"}});
  Guest& spectator = rig.join(GetParam(), {.profile = {.spectator = true}});
  EXPECT_EQ(spectator.session.self(), nullptr);
  EXPECT_EQ(rig.room_of(player).world().entities().size(), 1);
  const std::uint32_t id = player.session.self()->id;
  ASSERT_NE(spectator.session.view().find(id), nullptr);
  EXPECT_EQ(spectator.session.view().find(id)->traits.name, "walker");
  spectator.input = {.stick_x = 127};
  rig.run(30);
  EXPECT_EQ(spectator.session.view().find(id), nullptr) << "the camera has moved away";
}

TEST_P(OnEitherTransport, ARoomThatFailsIsClosedAndNoOther) {
  Rig rig{{host_world(field_settings(), open_field(8, 8)),
           host_world(field_settings("brittle"), open_field(8, 8))}};
  Guest& culprit = rig.join(kUdp, {.world = "brittle"});
  const Guest& unlucky = rig.join(GetParam(), {.world = "brittle"});
  const Guest& other = rig.join(GetParam());
  const std::uint32_t tick = other.session.view().tick();
  culprit.breaks_its_room = true;
  rig.run(5);
  EXPECT_EQ(unlucky.ending(), "room_failed");
  EXPECT_EQ(rig.find(unlucky.room), nullptr);
  EXPECT_EQ(rig.metrics.rooms_failed.value(), 1);
  EXPECT_EQ(other.session.view().tick(), tick + 5);
}

INSTANTIATE_TEST_SUITE_P(Transports, OnEitherTransport, testing::Values(kUdp, kWebSocket),
                         [](auto& row) { return row.param == kUdp ? "Udp" : "WebSocket"; });

TEST(Ticks, ALateRoomCatchesUpALittleAndDropsTheRest) {
  Rig rig;
  const Guest& guest = rig.join();
  const std::uint32_t tick = rig.room_of(guest).tick();
  rig.stall(std::chrono::seconds{1});
  rig.run(1);
  EXPECT_EQ(rig.room_of(guest).tick(), tick + TickSchedule::kMostCatchUp);
  EXPECT_EQ(rig.metrics.ticks_dropped.value(), 31 - TickSchedule::kMostCatchUp);
  EXPECT_GT(rig.metrics.tick_overruns.value(), 0);
}

TEST(Ticks, DoNotDriftInAYear) {
  for (const int rate : {1, 30, 60, 97}) {
    const Time start{std::chrono::nanoseconds{123'456'789'012}};
    TickSchedule schedule{rate, start};
    const Time first = schedule.next();
    EXPECT_GT(first, start);
    EXPECT_EQ(schedule.take(first - Duration{1}).ticks, 0);
    const std::chrono::seconds year = std::chrono::days{365};
    const TickSchedule::Due due = schedule.take(first + year - Duration{1});
    EXPECT_EQ(due.ticks + due.dropped, year.count() * rate);
    EXPECT_EQ(schedule.next(), first + year);
  }
}

TEST(Ticks, SnapshotsCanGoOutLessOften) {
  config::WorldSettings settings = field_settings();
  settings.ticks_per_snapshot = 3;
  Rig rig{{host_world(settings, open_field(8, 8))}};
  rig.join();
  const std::uint64_t before = rig.metrics.snapshots_sent[Transport::kUdp].value();
  rig.run(30);
  EXPECT_EQ(rig.metrics.snapshots_sent[Transport::kUdp].value() - before, 10);
}

TEST(Ticks, TheRoundTripIsMeasured) {
  Rig rig;
  rig.join(kUdp, {}, {.delay = std::chrono::milliseconds{60}});
  rig.run(300);
  const Histogram& trips = rig.metrics.round_trip;
  std::uint64_t count = 0;
  for (const Counter& bucket : trips.buckets) count += bucket.value();
  ASSERT_GE(count, 9);
  // Each way takes two whole ticks here.
  EXPECT_NEAR(static_cast<double>(trips.sum_nanoseconds.value()) / static_cast<double>(count),
              133e6, 2e6);
}

}  // namespace
}  // namespace sidestep::server
