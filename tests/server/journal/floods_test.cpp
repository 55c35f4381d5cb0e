// Clients that send all that the limits allow.
#include <gtest/gtest.h>

#include "tests/server/journal/studio.hpp"

namespace sidestep::server {
namespace {

class Floods : public testing::Test {
 protected:
  static constexpr auto kWebSocket = client::Transport::kWebSocket;
  static constexpr const char* kRelay =
      "return {on_message = function(room, _, name, v) room:broadcast(name, v) end}";
  static constexpr const char* kCounter = R"(return {on_message = function(room, _, name)
      room.data[name] = (room.data[name] or 0) + 1
    end})";

  static std::string packet_of(const std::string& name, std::size_t bytes) {
    v1::ClientPacket packet;
    v1::Custom& custom = *packet.add_messages()->mutable_custom();
    custom.set_name(name);
    custom.mutable_value()->set_text(std::string(bytes, 'x'));
    return packet.SerializeAsString();
  }

  static std::vector<Guest*> join_many(Rig& rig, int count) {
    std::vector<Guest*> guests(static_cast<std::size_t>(count));
    for (Guest*& guest : guests) guest = &rig.join(kWebSocket);
    return guests;
  }

  static std::int64_t heard(const Rig& rig, const Guest& guest, std::string_view name) {
    return tally_of(rig.room_of(guest).world().room_data(), name);
  }

  static std::ptrdiff_t received(const Guest& guest, std::string_view name) {
    return std::ranges::count_if(guest.messages, [&](const v1::ServerMessage& message) {
      return message.custom().name() == name;
    });
  }

  const std::string flood_ = packet_of("flood", 16'000);
};

TEST_F(Floods, DoNotCutOffASteadySlowReader) {
  struct Case {
    std::size_t read_bytes_per_second;
    int flooders;
    int messages_per_second;
  };
  for (const auto [rate, count, messages] :
       {Case{10'000, 1, 20}, Case{30'000, 1, 20}, Case{10'000, 6, 20}, Case{10'000, 1, 1}}) {
    SCOPED_TRACE(testing::Message() << rate << " B/s, " << count << " x " << messages);
    Rig rig{{tally_world(kRelay)}, patient_settings()};
    Guest& slow = rig.join(kWebSocket);
    slow.read_bytes_per_tick = rate / 30;
    const std::vector<Guest*> flooders = join_many(rig, count);
    for (int second = 0; second < 80; ++second) {
      for (Guest* flooder : flooders) {
        for (int sent = 0; sent < messages; ++sent) rig.inject(*flooder, flood_);
      }
      rig.run(30);
    }
    EXPECT_EQ(rig.metrics.disconnects[DisconnectReason::REASON_TOO_SLOW].value(), 0);
    EXPECT_GT(received(slow, "flood"), 40);
    EXPECT_LT(rig.room_of(slow).tick() - slow.session.view().tick(), 300);
  }
}

TEST_F(Floods, ShareEachTickWithThoseWhoSendLess) {
  Rig rig{{tally_world(kCounter)}, patient_settings()};
  const std::vector<Guest*> flooders = join_many(rig, 40);
  Guest& other = rig.join(kWebSocket);
  for (int tick = 0; tick < 120; ++tick) {
    if (tick % 2 == 0) {
      for (Guest* flooder : flooders) rig.inject(*flooder, flood_);
      if (tick < 90) rig.inject(other, packet_of("mine", 1000));
    }
    const std::int64_t before = heard(rig, other, "flood");
    rig.run(1);
    ASSERT_LE(heard(rig, other, "flood") - before, 5);
  }
  EXPECT_EQ(heard(rig, other, "mine"), 45);
  EXPECT_GT(heard(rig, other, "flood"), 150);
  EXPECT_TRUE(other.refusals().empty());
}

TEST_F(Floods, AreNotDecodedIfNothingReadsThem) {
  v1::ClientPacket packet;
  packet.add_messages()->mutable_custom()->mutable_value()->set_text(std::string(1000, 'x'));
  for (const bool read : {true, false}) {
    Rig rig{{tally_world(read ? kCounter : "return {}")}, patient_settings()};
    Guest& guest = rig.join(kWebSocket);
    rig.inject(guest, packet.SerializeAsString());
    guest.say(std::string(1000, 'x'));
    rig.run(3);
    EXPECT_EQ(guest.refusals().size(), read ? 1 : 0) << "only decoding finds that it has no name";
    EXPECT_EQ(guest.chats().size(), 1);
  }
}

TEST_F(Floods, AreHeardAtASteadyRateAfterABurst) {
  Rig rig{{tally_world(kCounter)}, patient_settings()};
  Guest& flooder = rig.join(kWebSocket);
  Guest& steady = rig.join(kWebSocket);
  const auto run_seconds = [&](int seconds) {
    for (int round = 0; round < seconds * 15; ++round) {
      rig.inject(flooder, flood_);
      rig.inject(steady, packet_of("steady", 2000));
      rig.run(2);
    }
  };
  run_seconds(4);
  EXPECT_EQ(heard(rig, steady, "flood"), 60);
  run_seconds(2);
  const std::int64_t before = heard(rig, steady, "flood");
  run_seconds(10);
  EXPECT_NEAR(static_cast<double>(heard(rig, steady, "flood") - before), 20, 1);
  EXPECT_EQ(heard(rig, steady, "steady"), 16 * 15);
}

TEST_F(Floods, GainLittleByLeavingThoughLastWordsAreHeard) {
  Rig rig{{tally_world(kCounter)}, patient_settings()};
  const Guest& other = rig.join(kWebSocket);
  const auto say_all_and_leave = [&] {
    Guest& guest = rig.join(kWebSocket);
    for (int sent = 0; sent < 3; ++sent) rig.inject(guest, flood_);
    rig.router.lost(guest.connection, true, rig.now);
    rig.run(1);
  };
  say_all_and_leave();
  EXPECT_EQ(heard(rig, other, "flood"), 3);
  for (int count = 0; count < 99; ++count) say_all_and_leave();
  EXPECT_LT(heard(rig, other, "flood"), 200);
}

TEST_F(Floods, ThatADrainLeavesUnheardAreCounted) {
  Studio studio{patient_settings(), tally_world(kCounter)};
  for (Guest* guest : join_many(*studio.rig, 6)) {
    for (int sent = 0; sent < 18; ++sent) studio.rig->inject(*guest, flood_);
    studio.rig->run(1);
  }
  studio.rig->stop();
  const std::uint64_t unheard = studio.rig->metrics.refusals[Cause::kTooManyMessages].value();
  EXPECT_GT(unheard, 0);
  studio.restart();
  EXPECT_EQ(tally_of(studio.recovered().room_data, "flood"), 6 * 18 - unheard);
}

TEST_F(Floods, OfPressesHarmOnlyThePresserAndReplayAsTheyRan) {
  Studio studio{patient_settings(), tally_world(R"(return {on_press = function(room, _, button)
      local name = button == 1 and 'quiet' or button == 32 and 'last' or 'loud'
      room.data[name] = (room.data[name] or 0) + 1
      if button > 1 then room:broadcast(name, ('x'):rep(600)) end
    end})")};
  Rig& rig = *studio.rig;
  const Guest& other = rig.join(client::Transport::kUdp);
  Guest& presser = rig.join(kWebSocket);
  for (int tick = 0; tick < 300; ++tick) {
    presser.input.buttons = tick % 2 == 0 ? 0x7FFF'FFFF : 0;
    if (tick % 20 == 0) presser.input.buttons |= 1U << 31;
    rig.run(1);
  }
  rig.run(60);
  EXPECT_EQ(other.ending(), "");
  EXPECT_EQ(heard(rig, other, "quiet"), 150);
  EXPECT_EQ(received(other, "last"), 15) << "a press that is held back is only late";
  EXPECT_EQ(received(other, "loud"), heard(rig, other, "loud"));
  EXPECT_TRUE(rig.stop());
  studio.expect_all_verified();
}

TEST_F(Floods, OfFailuresThatCannotBeRepeatedTakeAboutOneCheckpointASecond) {
  Studio studio{patient_settings(), tally_world(R"(return {on_tick = function(room)
      room.data.ticks = room.tick
      if room.tick > 10 and room.tick <= 200 then string.rep('x', 1 << 40) end
    end})")};
  studio.join();
  studio.rig->run(150);
  EXPECT_GT(studio.rig->metrics.script_failures[script::Fault::kMemory].value(), 100);
  EXPECT_LE(JournalFile{studio.file()}.checkpoints().size(), 8);
  studio.expect_all_verified();

  studio.restart();
  EXPECT_GT(studio.recovered().ticks, 120);
  EXPECT_EQ(tally_of(studio.recovered().room_data, "ticks"), studio.recovered().ticks);
  studio.rig->run(180);
  studio.expect_all_verified();
  studio.restart();
  EXPECT_GT(studio.recovered().ticks, 280) << "the last failure has its checkpoint too";
}

}  // namespace
}  // namespace sidestep::server
