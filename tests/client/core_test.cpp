// The client core's history, and the whole of it through its C interface.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <tuple>

#include "client/core/history.hpp"
#include "client/core/plane_history.hpp"
#include "client/core/sidestep_core.h"
#include "tests/client/scripted_server.hpp"

namespace sidestep::client {
namespace {

using testing::ElementsAre;
using Changes = std::vector<v1::Snapshot>;

constexpr double kCoreTickMs = 40;

/// Puts entity 1 in slot 9, with whatever `edit` sets.
v1::Snapshot put(const std::function<void(v1::Entity&)>& edit = [](v1::Entity&) {}) {
  v1::Snapshot snapshot;
  v1::Entity& entity = *snapshot.add_entities();
  entity.set_slot(9);
  entity.set_id(1);
  entity.set_width(16);
  entity.set_height(16);
  edit(entity);
  return snapshot;
}

v1::Snapshot step_to(int x, std::uint32_t flags = 0) {
  v1::Snapshot snapshot;
  snapshot.set_moved(std::string{0, 2});
  snapshot.add_places(static_cast<std::uint32_t>(8192 + x) | 8192U << 14 | flags);
  return snapshot;
}

v1::Snapshot posed(const std::vector<std::uint32_t>& stances,
                   const std::vector<std::uint32_t>& states = {}) {
  v1::Snapshot snapshot = step_to(0, 1U << 31);
  snapshot.mutable_stances()->Add(stances.begin(), stances.end());
  snapshot.mutable_states()->Add(states.begin(), states.end());
  return snapshot;
}

v1::Snapshot removal() {
  v1::Snapshot snapshot;
  snapshot.add_removed(9);
  return snapshot;
}

/// They are at ticks 1, 2 and so on.
History history_of(const Changes& changes) {
  test::ScriptedServer server{Transport::kWebSocket};
  History history{30};
  for (const v1::Snapshot& change : changes) {
    v1::ServerPacket packet = test::ScriptedServer::snapshot(server.session.view().tick() + 1);
    packet.mutable_snapshot()->MergeFrom(change);
    EXPECT_EQ(server.say(packet), Session::Read::kSnapshot);
    history.add(server.session.view());
  }
  return history;
}

std::vector<std::optional<double>> xs_at(const History& history, const std::vector<double>& ticks) {
  std::vector<std::optional<double>> xs;
  for (const double tick : ticks) {
    const std::vector<ShownEntity> shown = history.at(tick).entities;
    xs.push_back(shown.empty() ? std::nullopt : std::optional{shown[0].at.x});
  }
  return xs;
}

TEST(History, ShowsAnEntityBetweenItsSnapshotsAndAtRestWhereNoneMentionsIt) {
  const History history = history_of({put(), {}, step_to(-4), {}, removal()});
  EXPECT_THAT(xs_at(history, {0, 1.5, 2.25, 3, 4, 5}), ElementsAre(0, 0, -1, -4, -4, std::nullopt));
}

TEST(History, InterpolatesElevationAndKeepsStatesUntilOthersAreSent) {
  constexpr std::uint32_t kAimSouth = 64 << 1;
  constexpr std::uint32_t kDownThree = 5 << 9;
  constexpr std::uint32_t kUpFive = 10 << 9;
  constexpr std::uint32_t kJumpingAttack = 2 | 1 << 5 | 1 << 10 | 80 << 12;
  const History history = history_of({put([](v1::Entity& it) { it.set_health(100); }),
                                      posed({1 | kAimSouth | kDownThree}, {kJumpingAttack}),
                                      posed({kUpFive}), step_to(1)});
  const auto shown = [&](double tick) {
    const ShownEntity entity = history.at(tick).entities.at(0);
    return std::tuple{entity.at.elevation, entity.aim, entity.status};
  };
  const protocol::Status attacking{2, 1, sim::AbilityStage::kBuildUp, 80};
  EXPECT_EQ(shown(1), std::tuple(0.0, 0.0, protocol::Status{.health = 100}));
  EXPECT_EQ(shown(2), std::tuple(-3.0, std::numbers::pi / 2, attacking));
  EXPECT_EQ(shown(2.5), std::tuple(1.0, 0.0, attacking));
  EXPECT_EQ(shown(4), std::tuple(5.0, 0.0, attacking));
}

TEST(History, NeverInterpolatesAJump) {
  const v1::Snapshot jump = put([](v1::Entity& it) {
    it.set_x(8);
    it.set_jumps(1);
  });
  EXPECT_THAT(xs_at(history_of({put(), jump}), {1, 1.1, 2}), ElementsAre(0, 8, 8));
}

TEST(History, GlidesATileMoverForItsOwnNumberOfTicks) {
  const History history =
      history_of({put([](v1::Entity& it) { it.set_glide_ticks(4); }), step_to(32), {}, {}, {}, {}});
  EXPECT_THAT(xs_at(history, {1, 2, 3.5, 5, 6}), ElementsAre(0, 8, 20, 32, 32));
}

/// A triangle, and to its east a square that is a shut door. They meet at x = 64.
sim::Game room_and_door() {
  const sim::SectorMap map{.lines = {{{0, -64}, {64, 0}, 0},
                                     {{64, 0}, {64, -64}, 0, 1},
                                     {{64, -64}, {0, -64}, 0},
                                     {{64, 0}, {128, 0}, 1},
                                     {{128, 0}, {128, -64}, 1},
                                     {{128, -64}, {64, -64}, 1}},
                           .sectors = {{0, 128}, {0, 0}}};
  return {.levels = {sim::sector_level("rooms", std::make_shared<sim::SectorMap>(map))},
          .kind = sim::WorldKind::kSectors};
}

TEST(PlaneHistory, GoesOnFromOneReportStopsAtItsEndAndTurnsAtTheNext) {
  PlaneHistory history;
  const auto hear_door = [&](std::uint32_t tick, int ceiling, int to) {
    const auto fixed = sim::Fixed::from_pixels;
    history.add(room_and_door(), {1, 0},
                {tick, {{}, fixed(ceiling)}, true, fixed(to).raw, fixed(2).raw});
  };
  hear_door(10, 2, 7);
  hear_door(20, 5, 0);
  std::vector<double> ceilings;
  for (const double tick : {8.0, 9.5, 10.0, 11.25, 13.0, 19.0, 20.0, 21.5, 99.0}) {
    ceilings.push_back(history.at(0, tick).at(1).ceiling);
  }
  EXPECT_THAT(ceilings, ElementsAre(0, 1, 2, 4.5, 7, 7, 5, 2, 0));
}

const std::uint8_t* data_of(const std::string& bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

/// A client of the C interface, whose snapshots all arrive on time.
struct FlatClient {
  explicit FlatClient(const sim::Game& game = *test::ScriptedServer::game(),
                      std::uint32_t options = 0) {
    const std::string world =
        protocol::encode_world({std::make_shared<sim::Game>(game), 25, {640, 480}});
    self = sidestep_client_new(data_of(world), static_cast<std::uint32_t>(world.size()), options);
  }
  FlatClient(FlatClient&&) = delete;
  ~FlatClient() { sidestep_client_delete(self); }

  void say(const v1::ServerPacket& packet) {
    const std::string bytes = packet.SerializeAsString();
    sidestep_client_receive(self, data_of(bytes), static_cast<std::uint32_t>(bytes.size()), now());
  }

  void show(const v1::Snapshot& change = {}) {
    v1::ServerPacket packet = test::ScriptedServer::snapshot(++tick);
    packet.mutable_snapshot()->MergeFrom(change);
    say(packet);
  }

  std::uint32_t send(const std::string& bytes) {
    return sidestep_client_send(self, data_of(bytes), static_cast<std::uint32_t>(bytes.size()));
  }

  /// Empty if it has nothing to say.
  v1::ClientPacket hear(double later_ms = 0) {
    v1::ClientPacket heard;
    if (const SidestepPacket* packet = sidestep_client_next_packet(self, now() + later_ms)) {
      EXPECT_TRUE(heard.ParseFromArray(packet->data, static_cast<int>(packet->size)));
    }
    return heard;
  }

  /// The types of those that are waiting.
  std::vector<int> events() {
    std::vector<int> types;
    while (const SidestepEvent* event = sidestep_client_next_event(self)) {
      types.push_back(static_cast<int>(event->type));
      code = event->code;
    }
    return types;
  }

  [[nodiscard]] double now() const { return tick * kCoreTickMs + paused_ms; }

  SidestepClient* self = nullptr;
  std::uint32_t tick = 0;
  double paused_ms = 0;
  std::string code;  ///< Of the last event.
};

TEST(ClientCore, RefusesNonsenseFromAServerByName) {
  v1::Snapshot no_move;
  no_move.add_places(1);
  v1::Snapshot no_sector;
  no_sector.add_sectors()->set_sector(2);
  const Changes stories[] = {{put(), posed({})},
                             {put(), posed({1})},
                             {put(), posed({0, 0})},
                             {put(), posed({0}, {0})},
                             {step_to(1)},
                             {put([](v1::Entity& it) { it.set_slot(2048); })},
                             {put([](v1::Entity& it) { it.set_kind(1); })},
                             {no_move},
                             {no_sector}};
  for (const Changes& story : stories) {
    FlatClient client{room_and_door()};
    for (const v1::Snapshot& change : story) client.show(change);
    client.events();
    EXPECT_EQ(client.code, "protocol_error") << "story " << &story - stories;
    client.show();
    EXPECT_THAT(client.events(), ElementsAre());
    EXPECT_EQ(client.hear().ByteSizeLong(), 0U);
    EXPECT_LE(sidestep_client_frame(client.self, client.now())->entity_count, 1U);
  }
  EXPECT_EQ(sidestep_client_new(nullptr, 0, 0), nullptr);
}

TEST(ClientCore, AnInputClaimsTheTickOfTheFrameThatIsOnScreen) {
  FlatClient client{room_and_door()};
  const auto claimed = [&] { return client.hear().inputs().rbegin()->shown_tick(); };
  while (client.tick < 10) client.show();
  const double drawn = std::round(sidestep_client_frame(client.self, client.now())->tick);
  while (client.tick < 14) client.show();
  EXPECT_EQ(claimed(), drawn);
  while (client.tick < 30) client.show();
  EXPECT_EQ(claimed(), drawn + 20) << "with nothing drawn for long, it goes by the clock";
}

TEST(ClientCore, GivesTheUrlOfAMove) {
  FlatClient client;
  v1::ServerPacket packet;
  packet.mutable_disconnect()->set_reason(v1::Disconnect::REASON_MOVED);
  packet.mutable_disconnect()->set_url("https://two.example");
  client.say(packet);
  const SidestepEvent* event = sidestep_client_next_event(client.self);
  ASSERT_NE(event, nullptr);
  EXPECT_STREQ(event->code, "moved");
  EXPECT_STREQ(event->url, "https://two.example");
}

v1::ServerPacket pause_packet(bool paused) {
  v1::ServerPacket packet;
  packet.add_messages()->mutable_pause()->set_paused(paused);
  return packet;
}

TEST(ClientCore, SendsNoInputWhilePausedAndSetsItsClockAfreshAfterwards) {
  FlatClient client;
  while (client.tick < 10) client.show();
  const std::uint32_t sequence = client.hear().inputs().rbegin()->sequence();
  const double delay = sidestep_client_stats(client.self)->interpolation_ms;

  client.say(pause_packet(true));
  EXPECT_EQ(sidestep_client_is_paused(client.self), 1U);
  for (; client.paused_ms < 1000; client.paused_ms += kCoreTickMs) {
    sidestep_client_set_input(client.self, 1, 0, sim::kJumpButton, NAN, client.now());
    EXPECT_EQ(client.hear().inputs_size(), 0);
    EXPECT_EQ(sidestep_client_server_tick(client.self, client.now()), 10);
  }

  client.say(pause_packet(false));
  while (client.tick < 15) client.show();
  EXPECT_EQ(client.hear().inputs().at(0).sequence(), sequence + 1);
  EXPECT_EQ(sidestep_client_stats(client.self)->interpolation_ms, delay);
  EXPECT_NEAR(sidestep_client_frame(client.self, client.now())->tick, 15 - delay / kCoreTickMs,
              0.01);
}

TEST(ClientCore, TellsWhatHappensInOrder) {
  FlatClient client;
  v1::ServerPacket first = test::ScriptedServer::tile_change(1, 1, 0);
  *first.mutable_snapshot() = put();
  first.mutable_snapshot()->set_tick(++client.tick);
  client.say(first);
  const SidestepEvent* event = sidestep_client_next_event(client.self);
  EXPECT_EQ(std::string(event->data, event->data + event->size),
            first.messages(0).SerializeAsString());
  event = sidestep_client_next_event(client.self);
  ASSERT_EQ(event->tile_count, 1U);
  EXPECT_EQ(std::tuple(event->tiles->column, event->tiles->row, event->tiles->kind),
            std::tuple(1, 0, 0U));
  EXPECT_THAT(client.events(), ElementsAre(SIDESTEP_EVENT_APPEAR, SIDESTEP_EVENT_SNAPSHOT));

  client.show(posed({1}, {50 << 12}));
  EXPECT_THAT(client.events(), ElementsAre(SIDESTEP_EVENT_SNAPSHOT)) << "health is no state";
  client.show(posed({1}, {2}));
  EXPECT_THAT(client.events(), ElementsAre(SIDESTEP_EVENT_STATE, SIDESTEP_EVENT_SNAPSHOT));
  client.show(removal());
  v1::ServerPacket last;
  last.mutable_disconnect()->set_reason(v1::Disconnect::REASON_KICKED);
  client.say(last);
  EXPECT_THAT(client.events(),
              ElementsAre(SIDESTEP_EVENT_VANISH, SIDESTEP_EVENT_SNAPSHOT, SIDESTEP_EVENT_END));
  EXPECT_EQ(client.code, "kicked");
}

TEST(ClientCore, TellsOnlyWhatHasChangedAfterASilenceLongerThanItsHistory) {
  FlatClient client;
  client.show(put());
  client.events();
  client.tick += 1000;
  client.show();
  EXPECT_THAT(client.events(), ElementsAre(SIDESTEP_EVENT_SNAPSHOT));
  client.tick += 1000;
  client.show(removal());
  EXPECT_THAT(client.events(), ElementsAre(SIDESTEP_EVENT_VANISH, SIDESTEP_EVENT_SNAPSHOT));
}

TEST(ClientCore, AFrameKeepsTheRecordThatTheEntityHadThen) {
  FlatClient client;
  const auto name_of = [](const SidestepEntity* entity) {
    v1::Entity record;
    record.ParseFromArray(entity->record, static_cast<int>(entity->record_size));
    return record.name();
  };
  client.show(put([](v1::Entity& it) { it.set_name("Al"); }));
  const std::uint32_t revision = sidestep_client_view(client.self)->entities->revision;
  client.show(step_to(4));
  client.show();
  const SidestepEntity moved = *sidestep_client_view(client.self)->entities;
  EXPECT_EQ(std::tuple(moved.x, moved.revision, moved.changed_tick), std::tuple(4.0, revision, 2U));

  client.show(put([](v1::Entity& it) { it.set_name("Bo"); }));
  const SidestepEntity* renamed = sidestep_client_view(client.self)->entities;
  EXPECT_NE(renamed->revision, revision);
  EXPECT_EQ(name_of(renamed), "Bo");
  EXPECT_EQ(name_of(sidestep_client_frame(client.self, client.now())->entities), "Al");
}

TEST(ClientCore, SendsAPressAtOnceAndAMessageInAFrameOfItsOwn) {
  FlatClient client;
  EXPECT_EQ(sidestep_client_input_due(client.self), HUGE_VAL);
  v1::Snapshot steady;
  steady.set_input_depth(1);
  client.show(steady);
  EXPECT_EQ(client.hear().inputs_size(), 2);
  EXPECT_EQ(sidestep_client_input_due(client.self), client.now() + kCoreTickMs);
  EXPECT_EQ(client.hear(5).inputs_size(), 0);
  sidestep_client_set_input(client.self, 0, 0, 1, NAN, client.now() + 5);

  v1::ClientMessage message;
  message.mutable_chat()->set_text(std::string(65524, 'x'));
  EXPECT_EQ(client.send(message.SerializeAsString() + '.'), SIDESTEP_SENT_TOO_LARGE);
  EXPECT_EQ(client.send(message.SerializeAsString()), SIDESTEP_SENT_OK);
  EXPECT_EQ(client.hear(5).ByteSizeLong(), 65536U);
  EXPECT_EQ(client.hear(5).inputs().at(0).buttons(), 1U);
}

TEST(ClientCore, MeasuresTheRoundTripAndLateInputsAndAcknowledgesOverUdp) {
  FlatClient client{*test::ScriptedServer::game(), SIDESTEP_OPTION_UDP};
  client.show();
  EXPECT_EQ(client.hear().acked_tick(), 1U);
  v1::Snapshot stuck;
  stuck.set_last_input(2);
  for (int repeat = 0; repeat < 3; ++repeat) client.show(stuck);
  const SidestepStats& stats = *sidestep_client_stats(client.self);
  EXPECT_EQ(stats.round_trip_ms, kCoreTickMs);
  EXPECT_EQ(stats.late_inputs, 2U);
  EXPECT_EQ(stats.snapshots, 4U);
  EXPECT_DOUBLE_EQ(sidestep_client_server_tick(client.self, client.now()), 4.5);
}

}  // namespace
}  // namespace sidestep::client
