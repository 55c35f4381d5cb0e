#include "client/native/session.hpp"

#include <gtest/gtest.h>

#include "protocol/netcode/packet.hpp"
#include "protocol/snapshots/snapshot_builder.hpp"
#include "tests/client/scripted_server.hpp"

namespace sidestep::client {
namespace {

using namespace std::chrono_literals;
using protocol::reliable::Status;
using test::ScriptedServer;
using Sequences = std::vector<std::uint32_t>;

Sequences sequences_in(const v1::ClientPacket& packet) {
  Sequences sequences;
  for (const v1::Input& input : packet.inputs()) sequences.push_back(input.sequence());
  return sequences;
}

v1::ClientMessage chat_of(std::size_t size) {
  v1::ClientMessage message;
  message.mutable_chat()->set_text(std::string(size, 'x'));
  return message;
}

TEST(ClientSession, RepeatsRecentUnacknowledgedInputsOverUdp) {
  ScriptedServer server{Transport::kUdp};
  for (int stick = 1; stick <= 10; ++stick) {
    server.session.add_input({.stick_x = stick});
    server.hear();
  }
  EXPECT_EQ(sequences_in(server.hear()), (Sequences{3, 4, 5, 6, 7, 8, 9, 10}));

  v1::ServerPacket packet = ScriptedServer::snapshot(40);
  packet.mutable_snapshot()->set_last_input(9);
  EXPECT_EQ(server.say(packet), Session::Read::kSnapshot);
  EXPECT_EQ(server.say(packet), Session::Read::kOther);
  server.now += 7ms;
  server.session.add_input({.stick_x = 999});
  const v1::ClientPacket heard = server.hear();
  ASSERT_EQ(sequences_in(heard), (Sequences{10, 11}));
  EXPECT_EQ(heard.inputs(0).stick_x(), 10);
  EXPECT_EQ(heard.inputs(1).stick_x(), 127);
  EXPECT_EQ(heard.inputs(1).shown_tick(), 40U);
  EXPECT_EQ(heard.acked_tick(), 40U);
  EXPECT_EQ(heard.ack_delay_ms(), 7U);
}

TEST(ClientSession, SendsEachInputOnceOverWebSocket) {
  ScriptedServer server{Transport::kWebSocket};
  server.session.add_input({});
  server.session.add_input({});
  EXPECT_EQ(sequences_in(server.hear()), (Sequences{1, 2}));
  EXPECT_FALSE(server.session.has_news(server.now));
  server.session.add_input({});
  EXPECT_EQ(sequences_in(server.hear()), Sequences{3});
  EXPECT_TRUE(server.session.has_news(server.now + 1s));
}

TEST(ClientSession, TheFullestPacketFitsOnePayload) {
  ScriptedServer server{Transport::kUdp};
  ASSERT_EQ(server.session.send(chat_of(5000)), Status::kOk);
  for (int i = 0; i < 200; ++i) server.session.add_input({-127, -127, ~0U, 65535, ~0U});
  const v1::ClientPacket heard = server.hear();
  EXPECT_LE(heard.ByteSizeLong(), protocol::netcode::kMaxPayloadBytes);
  ASSERT_EQ(heard.inputs_size(), 32);
  EXPECT_EQ(heard.inputs(31).sequence(), 200U);
  EXPECT_EQ(heard.reliable().fragments_size(), 1);
}

TEST(ClientSession, ASpectatorAcknowledgesWithoutInputs) {
  ScriptedServer server{Transport::kUdp};
  server.now += 1s;
  EXPECT_FALSE(server.session.has_news(server.now));
  server.say(ScriptedServer::snapshot(5));
  ASSERT_TRUE(server.session.has_news(server.now));
  EXPECT_EQ(server.hear().acked_tick(), 5U);
  EXPECT_FALSE(server.session.has_news(server.now + 1s));
}

TEST(ClientSession, PacesInputsByTheServersBuffer) {
  ScriptedServer server{Transport::kUdp};
  std::uint32_t tick = 0;
  const auto interval_at_depth = [&](std::uint32_t depth) {
    for (int i = 0; i < 40; ++i) {
      v1::ServerPacket packet = ScriptedServer::snapshot(++tick);
      packet.mutable_snapshot()->set_input_depth(depth);
      server.say(packet);
    }
    return server.session.input_interval();
  };
  EXPECT_GT(interval_at_depth(4), 50ms);
  EXPECT_EQ(interval_at_depth(1), 50ms);
  EXPECT_LT(interval_at_depth(0), 50ms);
}

TEST(ClientSession, ChangesItsOwnMapWhenTheTickComes) {
  ScriptedServer server{Transport::kWebSocket};
  const auto wall_stands = [&] { return server.session.map().kind_at({1, 0}).solid; };
  server.say(ScriptedServer::tile_change(7, 1, 0));
  server.say(ScriptedServer::snapshot(6));
  EXPECT_TRUE(wall_stands());
  server.say(ScriptedServer::snapshot(8));
  EXPECT_FALSE(wall_stands());
  EXPECT_TRUE(server.world.game->levels[0].map->kind_at({1, 0}).solid);
  EXPECT_EQ(server.session.take_messages().size(), 1U);
}

TEST(ClientSession, EndsOnAMessageThatCannotBeRight) {
  v1::ServerPacket false_ack;
  false_ack.mutable_reliable()->set_ack(1);
  for (const v1::ServerPacket& packet :
       {ScriptedServer::tile_change(0, 3, 0), ScriptedServer::tile_change(0, 0, 2), false_ack}) {
    ScriptedServer server{Transport::kUdp};
    EXPECT_EQ(server.say(packet), Session::Read::kMalformed);
    EXPECT_EQ(server.session.ending().value_or(Ending{}).code, "protocol_error");
  }
}

TEST(ClientSession, KeepsTheServersReason) {
  ScriptedServer server{Transport::kUdp};
  v1::ServerPacket packet;
  packet.mutable_disconnect()->set_reason(v1::Disconnect::REASON_SERVER_STOPPED);
  packet.mutable_disconnect()->set_message("bye");
  server.say(packet);
  server.session.end({"later", ""});
  EXPECT_EQ(server.session.ending()->code, "server_stopped");
  EXPECT_EQ(server.session.ending()->message, "bye");
  EXPECT_EQ(ending_for(999, "").code, "disconnected");
}

TEST(ClientSession, BoundsItsMessagesOnBothTransports) {
  for (const Transport transport : {Transport::kUdp, Transport::kWebSocket}) {
    ScriptedServer server{transport};
    EXPECT_EQ(server.session.send(chat_of(70000)), Status::kTooLarge);
    EXPECT_FALSE(server.session.sending());
    for (int i = 0; i < 4; ++i) EXPECT_EQ(server.session.send(chat_of(60000)), Status::kOk);
    EXPECT_EQ(server.session.send(chat_of(60000)), Status::kQueueFull);
  }
}

TEST(Session, AsksForCompactSnapshotsUntilOneComesAndEndsIfItCannotBeRead) {
  test::ScriptedServer server{Transport::kUdp};
  server.say(test::ScriptedServer::snapshot(1));
  EXPECT_EQ(server.hear().compact_format(), 1);

  protocol::Frame frame;
  protocol::SnapshotBuilder builder;
  protocol::SnapshotBuilder::Scratch scratch;
  builder.turn_compact();
  frame.begin(2);
  frame.end();
  v1::ServerPacket packet;
  builder.write(frame, {.origin = {5, 6}}, {}, 1000, scratch, *packet.mutable_compact_snapshot());
  EXPECT_EQ(server.say(packet), Session::Read::kSnapshot);
  EXPECT_EQ(server.session.view().origin(), (sim::Point{5, 6}));
  EXPECT_EQ(server.hear().compact_format(), 0);
  EXPECT_EQ(server.say(packet), Session::Read::kOther);

  packet.set_compact_snapshot("\xFF");
  EXPECT_EQ(server.say(packet), Session::Read::kMalformed);
  EXPECT_EQ(server.session.ending().value_or(Ending{}).code, "protocol_error");
}

}  // namespace
}  // namespace sidestep::client
