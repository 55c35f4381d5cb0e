#include "server/sessions/client_packet.hpp"

#include <gtest/gtest.h>

#include "protocol/proto/game.pb.h"

namespace sidestep::server {
namespace {

TEST(ClientPackets, LeaveNothingOfTheLastOneBehind) {
  v1::ClientPacket sent;
  sent.add_inputs()->set_sequence(3);
  sent.set_acked_tick(9);
  sent.mutable_reliable()->set_ack(5);
  sent.add_messages();
  const std::string bytes = sent.SerializeAsString();
  ClientPacket packet;
  ASSERT_TRUE(read_client_packet(bytes, packet));
  EXPECT_EQ(packet.inputs.at(0).sequence, 3);
  EXPECT_EQ(packet.reliable.ack, 5);
  ASSERT_TRUE(read_client_packet("", packet));
  EXPECT_TRUE(packet.inputs.empty() && packet.messages.empty());
  EXPECT_EQ(packet.acked_tick + packet.reliable.ack, 0);
}

TEST(ClientPackets, AreDamagedIfTheirReliablePartIsButNotIfAMessageIs) {
  ClientPacket packet;
  EXPECT_FALSE(read_client_packet("\x2A\x01\xFF", packet));
  EXPECT_TRUE(read_client_packet("\x32\x01\xFF", packet));
}

TEST(ClientMessages, AreOfTheLastKindThatTheyHold) {
  v1::ClientMessage chat;
  chat.mutable_chat()->set_text("hi");
  v1::ClientMessage custom;
  custom.mutable_custom()->set_name("buy");
  const std::string said = chat.SerializeAsString();
  const std::string asked = custom.SerializeAsString();
  EXPECT_EQ(std::get<ChatMessage>(read_client_message(asked + said)).text, "hi");
  EXPECT_EQ(std::get<CustomMessage>(read_client_message(said + asked)).name, "buy");
  EXPECT_TRUE(std::holds_alternative<Refusal>(read_client_message("\x0A\x03\x0A\x01\xFF")));
}

TEST(ClientMessages, MayAskToFollowOrToStop) {
  v1::ClientMessage follow;
  for (const std::uint32_t entity : {0U, 300U}) {
    follow.mutable_follow()->set_entity(entity);
    const ClientMessage read = read_client_message(follow.SerializeAsString());
    EXPECT_EQ(std::get<FollowRequest>(read).entity, entity);
  }
  EXPECT_TRUE(std::holds_alternative<Refusal>(read_client_message("\x22\x01\x08")));
}

}  // namespace
}  // namespace sidestep::server
