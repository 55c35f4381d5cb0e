#include <gtest/gtest.h>

#include "config/error.hpp"
#include "tests/server/rig.hpp"

namespace sidestep::server {
namespace {

std::string refusal_message(Rig& rig, const JoinRequest& request) {
  return std::get<Refusal>(rig.lobby.join(request, rig.now)).message;
}

TEST(RoomLimits, Rooms) {
  Rig rig{{.limits = {.rooms = 2}}};
  rig.reserve({.room = "a"});
  rig.reserve({.room = "b"});
  EXPECT_EQ(refusal_message(rig, {.room = "c"}), "the server has reached limits.rooms (2)");
  EXPECT_EQ(rig.try_join({.room = "a"}), "granted");
}

TEST(RoomLimits, Players) {
  Rig rig{{.limits = {.players = 2}}};
  const Grant first = rig.reserve();
  rig.reserve();
  EXPECT_EQ(refusal_message(rig, {}), "the server has reached limits.players (2)");
  EXPECT_EQ(rig.try_join({.resume = first.resume}), "granted");
}

TEST(RoomLimits, Entities) {
  Rig rig{{.limits = {.entities = 1}}};
  const Guest& first = rig.join();
  const Guest& second = rig.join();
  EXPECT_EQ(second.ending(), "no_space");
  EXPECT_EQ(second.session.ending()->message, "the room has reached limits.entities (1)");
  EXPECT_EQ(rig.metrics.disconnects[DisconnectReason::REASON_NO_SPACE].value(), 1);
  EXPECT_EQ(rig.lobby.seats().size(), 1);
  EXPECT_EQ(first.ending(), "");
}

TEST(RoomLimits, FreeGround) {
  Rig rig{{host_world(field_settings(), open_field(1, 1))}};
  EXPECT_EQ(rig.join().ending(), "");
  EXPECT_EQ(rig.join(client::Transport::kWebSocket).ending(), "no_space");

  const auto walls = open_field(1, 1);
  walls->cells = {1};
  EXPECT_THROW(host_world(field_settings(), walls), config::Error);
}

TEST(RoomLimits, PendingHandshakes) {
  Rig rig{{.limits = {.pending_handshakes = 2}}};
  const Guest& playing = rig.join();
  for (std::uint8_t host = 1; host <= 3; ++host) {
    Guest& guest = rig.dial(rig.reserve(), client::Transport::kUdp);
    guest.address = netcode::Address::v4({192, 0, 2, host}, 7777);
    guest.down.set_conditions({.loss = 1});  // It never hears the challenge.
  }
  rig.run(3);
  EXPECT_EQ(rig.metrics.datagrams_dropped[netcode::Drop::kTooManyHandshakes].value(), 1);
  EXPECT_EQ(playing.session.view().tick(), rig.room_of(playing).tick());
}

class SessionLimits : public testing::TestWithParam<client::Transport> {};

TEST_P(SessionLimits, PacketsPerSecond) {
  Rig rig{{.limits = {.packets_per_second = 60}}};
  Guest& flooder = rig.join(GetParam());
  const Guest& other = rig.join(GetParam());
  flooder.inputs_per_tick = 10;
  rig.run(30);
  EXPECT_NEAR(static_cast<double>(rig.metrics.refusals[Cause::kTooManyPackets].value()), 180, 12);
  EXPECT_EQ(flooder.refusals(), std::vector<std::string>{"too_many_packets"});
  EXPECT_TRUE(other.refusals().empty());
}

TEST_P(SessionLimits, MessagesPerSecond) {
  Rig rig{{.limits = {.messages_per_second = 3}}};
  Guest& talker = rig.join(GetParam());
  const Guest& other = rig.join(GetParam());
  for (const char* line : {"1", "2", "3", "4", "5"}) talker.say(line);
  rig.run(30);
  talker.say("6");
  rig.run(3);
  EXPECT_EQ(other.chats(), (std::vector<std::string>{"1", "2", "3", "6"}));
  EXPECT_EQ(talker.refusals(), std::vector<std::string>{"too_many_messages"});
  EXPECT_EQ(rig.metrics.refusals[Cause::kTooManyMessages].value(), 2);
}

TEST_P(SessionLimits, MessageBytes) {
  Rig rig{{.limits = {.message_bytes = 3000}}};
  Guest& talker = rig.join(GetParam());
  const Guest& other = rig.join(GetParam());
  talker.say(std::string(2000, 'x'));
  rig.run(10);
  EXPECT_EQ(talker.refusals(), std::vector<std::string>{"message_too_large"});
  EXPECT_EQ(talker.ending(), "");
  talker.say(std::string(3001, 'x'));
  rig.run(10);
  ASSERT_EQ(talker.ending(), "message_too_large");
  EXPECT_EQ(talker.session.ending()->message,
            "a message was larger than limits.message_bytes (3000)");
  EXPECT_TRUE(other.chats().empty());
  EXPECT_EQ(other.ending(), "");
}

TEST_P(SessionLimits, ChatCannotGetASlowClientCutOff) {
  Rig rig{{.limits = {.queued_bytes = 16384}}};
  Guest& slow = rig.join(GetParam());
  Guest& talker = rig.join(GetParam());
  slow.reads = false;
  for (int line = 0; line < 40; ++line) {
    talker.say(std::string(1000, 'x'));
    rig.run(2);
  }
  slow.reads = true;
  rig.run(30);
  EXPECT_EQ(slow.ending(), "");
  EXPECT_EQ(talker.chats().size(), 40);
  EXPECT_GT(rig.metrics.messages_skipped.value(), 20);
  EXPECT_EQ(slow.chats().size() + rig.metrics.messages_skipped.value(), 40);
}

TEST_P(SessionLimits, QueuedBytes) {
  const HostedWorld field =
      with_script(host_world(field_settings(), open_field(64, 64, sim::Point{100, 100})),
                  "return {on_tick = function(room) room:broadcast('m', ('x'):rep(400)) end}");
  config::Settings settings = patient_settings();
  settings.limits.queued_bytes = 16384;
  Rig rig{{field}, settings};
  Guest& slow = rig.join(GetParam());
  const Guest& other = rig.join(GetParam());
  slow.reads = false;
  rig.run(180);
  EXPECT_EQ(rig.metrics.disconnects[DisconnectReason::REASON_TOO_SLOW].value(), 1);
  EXPECT_FALSE(rig.lobby.seats().at(slow.player).connection);
  EXPECT_EQ(other.session.view().tick(), rig.room_of(other).tick());
}

INSTANTIATE_TEST_SUITE_P(Transports, SessionLimits,
                         testing::Values(client::Transport::kUdp, client::Transport::kWebSocket),
                         [](auto& row) { return row.index == 0 ? "Udp" : "WebSocket"; });

TEST(RoomLimits, AFloodOfChatCostsNoWebSocketItsSnapshots) {
  Rig rig;
  for (int count = 0; count < 80; ++count) rig.join(client::Transport::kWebSocket);
  for (int tick = 0; tick < 12; ++tick) {
    for (Guest& guest : rig.guests) guest.say(std::string(1000, 'x'));
    rig.run(1);
    for (const Guest& guest : rig.guests) {
      ASSERT_EQ(guest.session.view().tick(), rig.room_of(guest).tick());
    }
  }
  EXPECT_EQ(rig.metrics.messages_skipped.value(), 0) << "the talkers wait their turn";
  EXPECT_FALSE(rig.guests.back().chats().empty());
}

TEST(RoomLimits, AFloodFromAScriptCostsNoWebSocketItsSnapshots) {
  Rig rig{{with_script(host_world(field_settings(), open_field(64, 64)), R"(return {
             on_message = function(room)
               for _ = 1, 8 do room:broadcast('m', ('x'):rep(16000)) end
             end})")},
          patient_settings()};
  for (int count = 0; count < 80; ++count) rig.join(client::Transport::kWebSocket);
  rig.guests.front().tell_script("flood");
  for (int tick = 0; tick < 20; ++tick) {
    rig.run(1);
    for (const Guest& guest : rig.guests) {
      ASSERT_EQ(guest.session.view().tick(), rig.room_of(guest).tick());
    }
  }
  for (const Guest& guest : rig.guests) {
    EXPECT_EQ(std::ranges::count_if(guest.messages, &v1::ServerMessage::has_custom), 8);
  }
}

TEST(RoomLimits, AWebSocketThatIsBehindSkipsToTheNewestState) {
  Rig rig;
  Guest& slow = rig.join(client::Transport::kWebSocket);
  slow.reads = false;
  slow.input = {.stick_x = 20};
  rig.run(1500);
  EXPECT_LT(slow.socket->queued_bytes(), 3000);
  EXPECT_GT(rig.metrics.snapshots_skipped.value(), 700);
  slow.reads = true;
  rig.run(2);
  EXPECT_EQ(slow.session.view().tick(), rig.room_of(slow).tick());
  EXPECT_EQ(slow.session.self()->box(), (*rig.room_of(slow).world().entities().begin()).box());
}

}  // namespace
}  // namespace sidestep::server
