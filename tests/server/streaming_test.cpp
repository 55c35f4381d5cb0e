// More to send than a connection can queue.
#include <gtest/gtest.h>

#include "tests/server/rig.hpp"

namespace sidestep::server {
namespace {

class Streaming : public testing::TestWithParam<client::Transport> {
 protected:
  static Rig rig_with(const std::string& script, int side = 32, sim::Point spawn = {100, 100}) {
    return Rig{{with_script(host_world(field_settings(), open_field(side, side, spawn)), script)},
               patient_settings()};
  }

  static void send_custom(Guest& guest, const std::string& name, std::size_t bytes) {
    v1::ClientMessage message;
    message.mutable_custom()->set_name(name);
    message.mutable_custom()->mutable_value()->set_text(std::string(bytes, 'x'));
    (void)guest.session.send(message);
  }

  static std::vector<std::string> customs(const Guest& guest) {
    std::vector<std::string> names;
    for (const v1::ServerMessage& message : guest.messages) {
      if (message.has_custom()) names.push_back(message.custom().name());
    }
    return names;
  }

  static std::ptrdiff_t walls_known_to(const Guest& guest) {
    return std::ranges::count(guest.session.map().cells, 1);
  }
};

TEST_P(Streaming, ChangedTilesReachAJoinerNearestFirst) {
  Rig rig = rig_with(R"(return {on_tick = function(room)
      if room.tick > 150 then return end
      for at = 0, 599 do room:tile(at % 300, room.tick * 2 - 2 + at // 300).kind = 'wall' end
    end})",
                     320, {310 * 32, 310 * 32});
  const Guest& first = rig.join(GetParam());
  rig.run(160);
  const Guest& late = rig.join(GetParam());
  rig.run(2);
  EXPECT_TRUE(late.session.map().kind_at({299, 299}).solid);
  EXPECT_FALSE(late.session.map().kind_at({0, 0}).solid);
  const Guest& resumed = rig.join(GetParam(), {.resume = first.resume});
  rig.run(150);
  for (const Guest* guest : {&late, &resumed}) {
    EXPECT_EQ(guest->ending(), "");
    EXPECT_EQ(walls_known_to(*guest), 90'000);
  }
}

TEST_P(Streaming, SoDoThoseOfAMapThatStartsBelowZero) {
  const auto map = open_field(64, 64, sim::Point{500, 500});
  map->first = {-37, -21};
  Rig rig{{with_script(host_world(field_settings(), map), R"(return {on_start = function(room)
             for column = -37, 2 do for row = -21, 3 do room:tile(column, row).kind = 'wall' end end
           end})")},
          patient_settings()};
  const Guest& guest = rig.join(GetParam());
  rig.run(10);
  EXPECT_EQ(walls_known_to(guest), 40 * 25);
  EXPECT_TRUE(guest.session.map().kind_at({-37, -21}).solid);
}

TEST(TileStream, KeepsItsOrderUntilTheCameraLeavesItsChunk) {
  ChangedTiles changed;
  TileStream stream;
  const auto owe = [&](int column) {
    const sim::Tile tile{{column, 0}, 1, 0};
    const ChangedTiles::ChunkId chunk = changed.add({&tile, 1}).front();
    stream.owe(chunk);
    return chunk;
  };
  const auto next_from = [&](int column) {
    ChangedTiles::ChunkId taken = 0;
    stream.take_nearest(changed, {column, 0}, 0, [&](ChangedTiles::ChunkId chunk) {
      taken = chunk;
      return false;
    });
    return taken;
  };
  const auto here = owe(160);
  const auto west = owe(128);
  const auto east = owe(192);
  const auto far_west = owe(0);
  EXPECT_EQ(next_from(160), here);
  EXPECT_EQ(next_from(175), west);
  const auto beside = owe(176);
  EXPECT_EQ(next_from(175), beside);
  EXPECT_EQ(next_from(20), far_west);
  EXPECT_EQ(next_from(20), east);
  EXPECT_TRUE(stream.empty());
}

TEST_P(Streaming, AResetDoesNotTellWhichTileHasPrivateProperties) {
  const auto field = open_field(8, 8, sim::Point{200, 200});
  field->kinds.push_back(field->kinds[0]);
  field->kinds.back().properties.set("trap", "pit");
  field->cells[0] = static_cast<sim::TileKindId>(field->kinds.size() - 1);
  Rig rig{{with_script(host_world(field_settings(), field), R"(return {
    on_start = function(room) room:tile(0, 0).kind = 'wall' end,
    on_message = function(room) room:tile(0, 0):reset() end})")},
          patient_settings()};
  Guest& witness = rig.join(GetParam());
  witness.tell_script("reset");
  rig.run(5);
  const Guest& latecomer = rig.join(GetParam());
  rig.run(5);
  for (const Guest* guest : {&std::as_const(witness), &latecomer}) {
    int last_kind = -1;
    for (const v1::ServerMessage& message : guest->messages) {
      for (const auto kind : message.tile_changes().kinds()) last_kind = static_cast<int>(kind);
    }
    EXPECT_EQ(last_kind, 0);
  }
}

TEST_P(Streaming, AClientThatIsBehindSkipsToTheNewestTiles) {
  Rig rig = rig_with(R"(return {on_tick = function(room)
      if room.tick > 120 then return end
      for at = 0, 999 do
        room:tile(at % 30, 10 + at // 30).kind = (room.tick + at) % 2 == 0 and 'wall' or ''
      end
    end})",
                     64);
  Guest& slow = rig.join(GetParam());
  slow.reads = false;
  rig.run(125);
  slow.reads = true;
  rig.run(60);
  EXPECT_EQ(slow.ending(), "");
  for (int at = 0; at < 1000; ++at) {
    ASSERT_EQ(slow.session.map().kind_at({at % 30, 10 + at / 30}).solid, at % 2 == 0) << at;
  }
}

TEST_P(Streaming, AllThatAScriptSendsAJoinerArrivesInOrder) {
  Rig rig = rig_with(R"(return {on_join = function(room, player)
      local page = ('x'):rep(16000)
      for n = 1, 64 do player:send(tostring(n), page) end
    end})");
  const Guest& guest = rig.join(GetParam());
  rig.run(330);
  EXPECT_EQ(guest.ending(), "");
  std::vector<std::string> expected;
  for (int page = 1; page <= 64; ++page) expected.push_back(std::to_string(page));
  EXPECT_EQ(customs(guest), expected);
}

struct Relay {
  const char* name;
  const char* script;
  std::size_t message_bytes;
};

const Relay kRelays[] = {
    {"at once", "return {on_message = function(room, _, name, v) room:broadcast(name, v) end}",
     16'000},
    {"later",
     R"(return {
       on_message = function(room, _, name, v) room.data[#room.data + 1] = {name, v} end,
       on_tick = function(room)
         for _, each in ipairs(room.data) do room:broadcast(each[1], each[2]) end
         room.data = {}
       end})",
     16'000},
    {"enlarged",
     R"(return {on_message = function(room, _, name, v)
       for _, player in ipairs(room:players()) do player:send(name, v:rep(1000)) end
     end})",
     16},
};

TEST_P(Streaming, AFloodThatAScriptPassesOnHarmsOnlyItsSenders) {
  for (const auto& [name, script, message_bytes] : kRelays) {
    SCOPED_TRACE(name);
    Rig rig = rig_with(script);
    Guest& other = rig.join(GetParam());
    std::list<Guest*> flooders;
    for (int count = 0; count < 3; ++count) {
      flooders.push_back(&rig.join(client::Transport::kWebSocket));
    }
    for (int second = 0; second < 8; ++second) {
      for (Guest* flooder : flooders) {
        v1::ClientPacket packet;
        v1::Custom& custom = *packet.add_messages()->mutable_custom();
        custom.set_name("flood");
        custom.mutable_value()->set_text(std::string(message_bytes, 'x'));
        for (int count = 0; count < 20; ++count) rig.inject(*flooder, packet.SerializeAsString());
      }
      send_custom(other, "mine", 1);
      other.say("hello");
      rig.run(30);
    }
    rig.run(30);
    EXPECT_EQ(other.ending(), "");
    EXPECT_EQ(std::ranges::count(customs(other), "mine"), 8);
    EXPECT_EQ(other.chats().size(), 8);
    EXPECT_TRUE(other.refusals().empty());
    EXPECT_GT(std::ranges::count(customs(other), "flood"), 20);
    EXPECT_EQ(rig.metrics.disconnects[DisconnectReason::REASON_TOO_SLOW].value(), 0);
  }
}

TEST_P(Streaming, ASlowReaderDoesNotHoldUpOrdinaryMessages) {
  Rig rig = rig_with(kRelays[0].script);
  for (int count = 0; count < 12; ++count) rig.join(GetParam());
  Guest& slow = rig.join(client::Transport::kUdp);
  slow.down.set_conditions({.loss = 0.85});
  for (int round = 0; round < 100; ++round) {
    for (Guest& guest : rig.guests) {
      if (&guest != &slow) send_custom(guest, "m", 300);
    }
    rig.run(3);
  }
  rig.run(3);
  EXPECT_LT(customs(slow).size(), 900);
  EXPECT_EQ(customs(rig.guests.front()).size(), 1200);
}

TEST_P(Streaming, ManyModestSendersCannotCutOffAGoodConnection) {
  Rig rig = rig_with(kRelays[0].script, 64);
  const Guest& other = rig.join(client::Transport::kUdp);
  for (int count = 0; count < 40; ++count) rig.join(GetParam());
  for (int round = 0; round < 32; ++round) {
    for (Guest& guest : rig.guests) {
      if (&guest != &other) send_custom(guest, "m", 1100);
    }
    rig.run(8);
  }
  EXPECT_EQ(rig.metrics.disconnects[DisconnectReason::REASON_TOO_SLOW].value(), 0);
}

TEST_P(Streaming, OneBurstIsLateAndNotLost) {
  Rig rig = rig_with(kRelays[0].script);
  const Guest& other = rig.join(GetParam());
  Guest& sender = rig.join(client::Transport::kWebSocket);
  v1::ClientPacket packet;
  v1::Custom& custom = *packet.add_messages()->mutable_custom();
  custom.mutable_value()->set_text(std::string(16'000, 'x'));
  std::vector<std::string> sent;
  for (int count = 0; count < 20; ++count) {
    custom.set_name(sent.emplace_back(std::to_string(count)));
    rig.inject(sender, packet.SerializeAsString());
  }
  rig.run(120);
  EXPECT_EQ(customs(other), sent);
  EXPECT_EQ(customs(sender), sent);
}

INSTANTIATE_TEST_SUITE_P(Transports, Streaming,
                         testing::Values(client::Transport::kUdp, client::Transport::kWebSocket),
                         [](auto& row) { return row.index == 0 ? "Udp" : "WebSocket"; });

}  // namespace
}  // namespace sidestep::server
