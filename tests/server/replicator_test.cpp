#include <gmock/gmock.h>

#include <list>

#include "protocol/proto/game.pb.h"
#include "server/sessions/replicator.hpp"

namespace sidestep::server {
namespace {

/// Takes all that it is given at once.
struct ListeningLink final : ClientLink {
  explicit ListeningLink(bool is_it) : reliable{is_it} {}

  [[nodiscard]] bool is_reliable() const override { return reliable; }
  std::optional<DisconnectNotice> receive(const ClientPacket&, Time,
                                          std::vector<std::string>&) override {
    return std::nullopt;
  }
  bool queue(std::string_view message) override {
    return messages.emplace_back().ParseFromString(std::string{message});
  }
  [[nodiscard]] std::size_t queued_bytes() const override { return 0; }
  [[nodiscard]] std::uint64_t delivered_bytes() const override { return 0; }
  std::size_t snapshot_budget(Time) override { return kMaxPayloadBytes - kFieldBytes; }
  void send(std::string_view snapshot, std::uint32_t, const LinkOutputs&, Time) override {
    EXPECT_TRUE(packet.ParseFromString(std::string{snapshot}));
  }

  bool reliable;
  std::vector<v1::ServerMessage> messages;
  v1::ServerPacket packet;  ///< The last.
};

/// There is no world here at all.
class CapturedRoom : public testing::Test {
 protected:
  ListeningLink& join(bool reliable) {
    auto link = std::make_unique<ListeningLink>(reliable);
    ListeningLink& heard = *link;
    Recipient& recipient = recipients.emplace_back();
    recipient.view = {.own = "bc", .camera = {.area = {0, 0, 100, 100}}};
    recipient.session.emplace(ConnectionId{recipients.size()}, std::move(link), 30, services);
    replicator.add(recipient);
    replicator.greet(recipient, 0, {.tick = frame.tick()});
    return heard;
  }

  void publish() {
    frame.begin(frame.tick() + 1);
    frame.put(0, 7, {{10, 10}}, {.size = {8, 8}});
    frame.end();
    replicator.publish({.tick = frame.tick(), .frame = &frame}, {}, {});
  }

  config::Limits limits;
  Metrics metrics;
  Mailbox<Report> reports;
  WorkerServices services{limits, metrics, reports};
  protocol::Frame frame;
  std::list<Recipient> recipients;
  Replicator replicator{limits};
};

TEST_F(CapturedRoom, OnlyAnUnreliableLinkIsSentAgainWhatItHasNotAcknowledged) {
  const ListeningLink& reliable = join(true);
  const ListeningLink& unreliable = join(false);
  publish();
  EXPECT_EQ(reliable.packet.snapshot().own(), "bc");
  EXPECT_EQ(reliable.packet.snapshot().entities_size(), 1);
  publish();
  EXPECT_EQ(reliable.packet.snapshot().entities_size(), 0);
  EXPECT_EQ(unreliable.packet.snapshot().entities_size(), 1);
}

TEST_F(CapturedRoom, ANewcomerIsSentEachChangedTileAsItWasLastCaptured) {
  replicator.announce({.tiles = {{{-1, 2}, 5}, {{-2, 2}, 6}}});
  replicator.announce({.tiles = {{{-1, 2}, 9}}});
  const ListeningLink& link = join(true);
  publish();
  ASSERT_EQ(link.messages.size(), 2);
  EXPECT_THAT(link.messages[1].tile_changes().columns(), testing::ElementsAre(-2, -1));
  EXPECT_THAT(link.messages[1].tile_changes().kinds(), testing::ElementsAre(6, 9));
}

TEST(ServerMessages, AreTheBytesThatProtobufWrites) {
  v1::ServerMessage expected;
  const auto expect = [&](const SharedMessage& message) {
    EXPECT_EQ(*message, expected.SerializeAsString()) << expected.body_case();
  };
  expected.mutable_welcome();
  expect(welcome_message(0, 0));

  v1::Chat& chat = *expected.mutable_chat();
  chat.set_text("hi");
  chat.set_name("Ada");
  chat.set_entity(3);
  expect(chat_message("Ada", 3, "hi"));

  expected.mutable_custom()->set_name("ping");
  expected.mutable_custom()->mutable_value();
  expect(custom_message("ping", {}));

  expected.mutable_refusal()->set_code("room_full");
  expected.mutable_refusal()->set_message("no");
  expect(refusal_message({Cause::kRoomFull, "no"}));

  v1::Hit& hit = *expected.mutable_hit();
  hit.set_tick(3);
  hit.set_attacker(1);
  hit.set_target(2);
  hit.set_outcome(v1::Hit::OUTCOME_BLOCKED);
  hit.set_damage(300);
  hit.set_killed(true);
  expect(
      hit_message({.outcome = sim::HitOutcome::kBlocked, .damage = 300, .killed = true}, 1, 2, 3));

  v1::TileChanges& tiles = *expected.mutable_tile_changes();
  tiles.set_tick(4);
  tiles.add_columns(-1);
  tiles.add_rows(300);
  tiles.add_kinds(0);
  tiles.set_level(2);
  expect(tile_change_messages(std::vector<sim::Tile>{{{-1, 300}, 0, 2}}, 4).at(0));

  v1::SpentLines& lines = *expected.mutable_spent_lines();
  lines.set_tick(4);
  lines.set_level(1);
  lines.add_lines(200);
  expect(spent_line_messages(std::vector<sim::Line>{{200, 1}}, {}, 4).at(0));
}

}  // namespace

}  // namespace sidestep::server
