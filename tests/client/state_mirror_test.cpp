// Tables of state as a client takes them: in any order with snapshots, and from a hostile server.
#include <gmock/gmock.h>

#include "client/core/sidestep_core.h"
#include "protocol/values/state_change.hpp"
#include "tests/client/scripted_server.hpp"
#include "tests/support/sample_tables.hpp"

namespace sidestep::client {
namespace {

using protocol::Scope;
using test::table_with;

v1::ServerPacket packet_that_sets(const protocol::ChangeHeader& header, const sim::Value& table) {
  std::string bytes;
  protocol::write_change(header, true, table, protocol::EditStyle::kShortest, bytes);
  v1::ServerPacket packet;
  packet.add_messages()->mutable_state_change()->ParseFromString(bytes);
  return packet;
}

v1::ServerPacket packet_with_part(const std::string& data, bool first, bool last) {
  v1::ServerPacket packet;
  v1::StatePart& part = *packet.add_messages()->mutable_state_part();
  part.set_data(data);
  part.set_first(first);
  part.set_last(last);
  return packet;
}

/// Entity 7, with a small property `n`, or else with large properties.
v1::ServerPacket packet_with_record(std::uint32_t tick, std::optional<int> n) {
  v1::ServerPacket packet = test::ScriptedServer::snapshot(tick);
  v1::Entity& entity = *packet.mutable_snapshot()->add_entities();
  entity.set_id(7);
  entity.set_width(8);
  entity.set_height(8);
  entity.set_large_properties(!n);
  if (n) (*entity.mutable_properties())["n"].set_integer(*n);
  return packet;
}

class MirroredState : public testing::Test {
 protected:
  void record(std::optional<int> n) { server.say(packet_with_record(++tick, n)); }
  void table(const sim::Value& value) {
    server.say(packet_that_sets({tick, Scope::SCOPE_ENTITY, 7}, value));
  }
  sim::Value shown() { return server.session.view().find(7)->traits.properties.get("n"); }

  /// The value of the first edit of each change that has been told since the last call.
  std::vector<std::int64_t> told() {
    std::vector<std::int64_t> numbers;
    for (const v1::ServerMessage& message : server.session.take_messages()) {
      EXPECT_EQ(message.state_change().edits().at(0).keys().at(0).text(), "n");
      numbers.push_back(message.state_change().edits().at(0).value().integer());
    }
    return numbers;
  }

  test::ScriptedServer server{Transport::kWebSocket};
  std::uint32_t tick = 0;
};

TEST_F(MirroredState, PropertiesGrowAndShrinkWhenRecordsComeFirst) {
  record(1);
  record({});
  EXPECT_EQ(shown(), 1);
  table(table_with({{"n", 2}}));
  record({});
  EXPECT_EQ(shown(), 2);
  record(4);
  table(table_with({{"n", 3}}));
  table({});
  EXPECT_EQ(shown(), 4);
  EXPECT_THAT(told(), testing::ElementsAre(2, 4));
}

TEST_F(MirroredState, PropertiesGrowAndShrinkWhenTablesComeFirst) {
  record(1);
  table(table_with({{"n", 2}}));
  EXPECT_EQ(shown(), 1);
  record({});
  EXPECT_EQ(shown(), 2);
  table({});
  record({});
  EXPECT_EQ(shown(), 2);
  record(3);
  EXPECT_THAT(told(), testing::ElementsAre(2, 3));
}

TEST_F(MirroredState, ATableMayComeBeforeItsEntityAndIsGoneOnceForgotten) {
  table(table_with({{"n", 1}}));
  EXPECT_THAT(told(), testing::IsEmpty());
  record({});
  EXPECT_THAT(told(), testing::ElementsAre(1));
  table({});
  v1::ServerPacket removal = test::ScriptedServer::snapshot(++tick);
  removal.mutable_snapshot()->add_removed(0);
  server.say(removal);
  record({});
  EXPECT_TRUE(shown().is_nil());
}

TEST_F(MirroredState, PartsCountOnlyWhenWholeAndAFirstOneStartsAfresh) {
  const std::string whole =
      packet_that_sets({}, table_with({{"n", 5}})).messages(0).SerializeAsString();
  server.say(packet_with_part("given up", true, false));
  server.say(packet_with_part(whole.substr(0, 4), true, false));
  EXPECT_FALSE(server.session.has_messages());
  server.say(packet_with_part(whole.substr(4), false, true));
  EXPECT_EQ(server.session.state().room.get("n"), 5);
  EXPECT_THAT(told(), testing::ElementsAre(5));
}

TEST_F(MirroredState, AChangeWithABadEditEndsTheSessionAndChangesNothing) {
  v1::ServerPacket packet = packet_that_sets({}, table_with({{"n", 5}}));
  packet.mutable_messages(0)->mutable_state_change()->add_edits()->add_path(-2);
  server.say(packet);
  EXPECT_EQ(server.session.ending().value().code, "protocol_error");
  EXPECT_TRUE(server.session.state().room.empty());
}

TEST_F(MirroredState, AScopeOfALaterReleaseIsSkipped) {
  server.say(packet_that_sets({.scope = static_cast<Scope>(9)}, table_with({{"n", 5}})));
  EXPECT_FALSE(server.session.ending() || server.session.has_messages());
}

TEST_F(MirroredState, PartsThatNeverEndAreRefused) {
  const v1::ServerPacket part = packet_with_part(std::string(1 << 20, 'x'), false, false);
  for (int count = 0; count < 17; ++count) server.say(part);
  EXPECT_FALSE(server.session.ending());
  server.say(part);
  EXPECT_TRUE(server.session.ending());
}

TEST_F(MirroredState, SoAreTablesForEndlessEntities) {
  std::uint32_t id = 0;
  while (!server.session.ending() && id < 10'000) {
    server.say(packet_that_sets({0, Scope::SCOPE_ENTITY, ++id}, sim::Table{}));
  }
  EXPECT_EQ(id, 4 * protocol::kViewSlots + 1);
}

TEST_F(MirroredState, ASessionThatSkimsKeepsNone) {
  server.session.skim();
  server.say(packet_that_sets({}, table_with({{"n", 5}})));
  EXPECT_TRUE(server.session.state().room.empty());
  EXPECT_FALSE(server.session.ending() || server.session.has_messages());
}

TEST(FlatState, HasAnEventForEachChangeAndGivesWholeTables) {
  const std::string world = protocol::encode_world({test::ScriptedServer::game(), 20, {640, 480}});
  const auto start = [](const std::string& text) {
    return reinterpret_cast<const std::uint8_t*>(text.data());
  };
  const std::unique_ptr<SidestepClient, void (*)(SidestepClient*)> client{
      sidestep_client_new(start(world), static_cast<std::uint32_t>(world.size()), 0),
      sidestep_client_delete};
  const sim::Table table = table_with({{"bag", test::inventory_of(3)}});
  v1::ServerPacket packet = packet_with_record(1, {});
  packet.mutable_snapshot()->set_following(7);
  packet.MergeFrom(packet_that_sets({4, Scope::SCOPE_TEAM, 0, "red"}, table));
  packet.MergeFrom(packet_that_sets({4, Scope::SCOPE_ENTITY, 7}, table));
  const std::string bytes = packet.SerializeAsString();
  sidestep_client_receive(client.get(), start(bytes), static_cast<std::uint32_t>(bytes.size()), 0);

  for (const Scope scope : {Scope::SCOPE_TEAM, Scope::SCOPE_ENTITY}) {
    const SidestepEvent& event = *sidestep_client_next_event(client.get());
    v1::StateChange change;
    ASSERT_EQ(event.type, SIDESTEP_EVENT_CHANGE);
    ASSERT_TRUE(change.ParseFromArray(event.data, static_cast<int>(event.size)));
    EXPECT_EQ(int{change.scope()}, int{scope});
    EXPECT_EQ(change.edits().at(0).keys().at(0).text(), "bag");
    const SidestepTable& whole = *sidestep_client_table(client.get(), scope, 7);
    v1::Value value;
    ASSERT_TRUE(value.ParseFromArray(whole.data, static_cast<int>(whole.size)));
    EXPECT_EQ(protocol::read_value(value), sim::Value{table});
  }
  EXPECT_STREQ(sidestep_client_team(client.get()), "red");
  EXPECT_EQ(sidestep_client_table(client.get(), Scope::SCOPE_ENTITY, 8), nullptr);
  EXPECT_EQ(sidestep_client_table(client.get(), 9, 0), nullptr);
  EXPECT_EQ(sidestep_client_frame(client.get(), 0)->following, 7);
  EXPECT_EQ(sidestep_client_view(client.get())->following, 7);
  EXPECT_LT(sidestep_client_view(client.get())->entities[0].record_size, 30);
}

}  // namespace
}  // namespace sidestep::client
