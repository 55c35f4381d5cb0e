#include "protocol/reliable/channel.hpp"

#include <gtest/gtest.h>

#include <random>

#include "protocol/proto/game.pb.h"
#include "tests/support/lossy_link.hpp"

namespace sidestep::protocol::reliable {
namespace {

using namespace std::chrono_literals;
using Messages = std::vector<std::string>;

/// These two check the channel's bytes against libprotobuf's.
bool fill(Channel& channel, v1::Reliable& out, std::size_t budget_bytes, Time now) {
  std::string bytes;
  if (!channel.fill(bytes, budget_bytes, now)) return false;
  EXPECT_TRUE(out.ParseFromString(bytes));
  EXPECT_EQ(out.SerializeAsString(), bytes);
  return true;
}

Status receive(Channel& channel, const v1::Reliable& field, Messages& delivered) {
  const std::string bytes = field.SerializeAsString();
  Segment segment;
  EXPECT_TRUE(read_segment(bytes, segment));
  return channel.receive(segment, delivered);
}

struct ChannelEnd {
  test::LossyLink link;  ///< To the other end.
  Channel channel;
  Messages sent;
  Messages delivered;
  std::size_t bytes_written = 0;

  void write(std::size_t budget, Time now) {
    v1::ServerPacket packet;
    if (!fill(channel, *packet.mutable_reliable(), budget, now)) return;
    test::LossyLink::Datagram bytes(packet.ByteSizeLong());
    ASSERT_LE(bytes.size(), budget);
    packet.SerializeWithCachedSizesToArray(bytes.data());
    bytes_written += bytes.size();
    link.send(bytes, now);
  }

  void read(ChannelEnd& peer, Time now) {
    for (const auto& bytes : peer.link.receive(now)) {
      v1::ServerPacket packet;
      ASSERT_TRUE(packet.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())));
      ASSERT_EQ(receive(channel, packet.reliable(), delivered), Status::kOk);
    }
  }

  void send_something(std::mt19937& random) {
    std::string message(random() % (random() % 40 == 0 ? 50000 : 200), '\0');
    for (char& byte : message) byte = static_cast<char>(random());
    const Status status = channel.send(message);
    ASSERT_TRUE(status == Status::kOk || status == Status::kQueueFull);
    if (status == Status::kOk) sent.push_back(message);
  }
};

v1::Reliable fragment_at(std::uint64_t offset, const std::string& data) {
  v1::Reliable field;
  field.add_fragments()->set_offset(offset);
  field.mutable_fragments(0)->set_data(data);
  return field;
}

v1::Reliable ack_of(std::uint64_t offset, const std::vector<std::uint32_t>& held = {}) {
  v1::Reliable field;
  field.set_ack(offset);
  field.mutable_held()->Add(held.begin(), held.end());
  return field;
}

TEST(ReliableChannel, DeliversEverythingOnceAndInOrderThenFallsSilent) {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    std::mt19937 random{seed};
    const test::LinkConditions conditions{.loss = seed % 5 * 0.15,
                                          .duplicates = 0.2,
                                          .delay = seed % 4 * 50ms,
                                          .jitter = seed % 3 * 200ms};
    ChannelEnd a{{seed, conditions}};
    ChannelEnd b{{~seed, conditions}};
    Time now;
    int quiet_ticks = 0;
    for (int tick = 0; tick < 20000 && quiet_ticks < 30; ++tick, now += 33ms) {
      for (const auto& [end, peer] : {std::pair{&a, &b}, std::pair{&b, &a}}) {
        if (tick < 200 && random() % 3 == 0) end->send_something(random);
        end->read(*peer, now);
        end->write(random() % 1201, now);
      }
      ASSERT_FALSE(HasFailure());
      const bool busy = a.channel.queued_bytes() + b.channel.queued_bytes() > 0 ||
                        a.channel.has_news(now) || b.channel.has_news(now);
      quiet_ticks = tick < 200 || busy ? 0 : quiet_ticks + 1;
    }
    EXPECT_EQ(quiet_ticks, 30);
    EXPECT_TRUE(b.delivered == a.sent);
    EXPECT_TRUE(a.delivered == b.sent);
  }
}

TEST(ReliableChannel, ResendsLittleMoreThanWasLost) {
  ChannelEnd a{{1, {.loss = 0.25, .delay = 20ms}}};
  ChannelEnd b{{2, {.delay = 20ms}}};
  ASSERT_EQ(a.channel.send(std::string(60000, 'x')), Status::kOk);
  for (Time now; now < Time{10s}; now += 33ms) {
    a.read(b, now);
    a.write(600, now);
    b.read(a, now);
    b.write(600, now);
  }
  EXPECT_EQ(b.delivered.size(), 1U);
  EXPECT_LT(a.bytes_written, 60000 * 1.6);
}

TEST(ReliableChannel, ProgressesBothWaysOnTheSmallestBudget) {
  ChannelEnd a{{1, test::kBadLink}};
  ChannelEnd b{{2, test::kBadLink}};
  ASSERT_EQ(a.channel.send(std::string(2000, 'a')), Status::kOk);
  ASSERT_EQ(b.channel.send(std::string(2000, 'b')), Status::kOk);
  for (Time now; now < Time{30s}; now += 33ms) {
    a.read(b, now);
    a.write(Channel::kMinBudgetBytes, now);
    b.read(a, now);
    b.write(Channel::kMinBudgetBytes, now);
  }
  EXPECT_EQ(a.delivered, Messages{std::string(2000, 'b')});
  EXPECT_EQ(b.delivered, Messages{std::string(2000, 'a')});
}

TEST(ReliableChannel, PacesResendsUntilAcknowledged) {
  Channel channel{{.resend_after = 100ms}};
  v1::Reliable out;
  const Time start;
  EXPECT_FALSE(fill(channel, out, 1200, start));
  ASSERT_EQ(channel.send("hi"), Status::kOk);
  ASSERT_TRUE(fill(channel, out, 1200, start));
  EXPECT_EQ(out.SerializeAsString(), "\x1a\x05\x12\x03\x02hi");
  EXPECT_FALSE(channel.has_news(start + 99ms));
  ASSERT_TRUE(fill(channel, out, 1200, start + 100ms));
  EXPECT_EQ(out.fragments(0).data(), "\x02hi");

  Messages delivered;
  EXPECT_EQ(receive(channel, ack_of(3), delivered), Status::kOk);
  EXPECT_FALSE(channel.has_news(start + 1h));
}

TEST(ReliableChannel, RefusesToQueuePastItsLimitsAndCarriesOn) {
  Channel channel{{.max_send_bytes = 10, .max_queued_bytes = 20}};
  EXPECT_EQ(channel.send(std::string(11, 'x')), Status::kTooLarge);
  EXPECT_EQ(channel.send(std::string(10, 'x')), Status::kOk);
  EXPECT_EQ(channel.send(std::string(9, 'x')), Status::kQueueFull);
  EXPECT_EQ(channel.send(std::string(8, 'x')), Status::kOk);
  EXPECT_EQ(channel.send(""), Status::kQueueFull);
  EXPECT_EQ(channel.queued_bytes(), 20U);
}

TEST(ReliableChannel, JudgesWhatAPeerSays) {
  const struct {
    const char* name;
    v1::Reliable field;
    Status status;
  } rows[] = {
      {"all that was sent", ack_of(6), Status::kOk},
      {"more than was sent", ack_of(7), Status::kMalformed},
      {"held what was sent", ack_of(1, {2, 3}), Status::kOk},
      {"held more than was sent", ack_of(1, {2, 4}), Status::kMalformed},
      {"half a pair", ack_of(1, {2}), Status::kMalformed},
      {"held with no gap", ack_of(0, {0, 6}), Status::kMalformed},
      {"an empty fragment", fragment_at(0, ""), Status::kMalformed},
      {"the window's last byte", fragment_at(32767, "x"), Status::kOk},
      {"past the window", fragment_at(32767, "xx"), Status::kMalformed},
      {"an offset that wraps", fragment_at(~std::uint64_t{0}, "xx"), Status::kMalformed},
      {"an endless length", fragment_at(0, "\x80\x80\x80\x80\x80"), Status::kMalformed},
      {"the start of the largest message", fragment_at(0, "\x0a"), Status::kOk},
      {"the start of a larger one", fragment_at(0, "\x0b"), Status::kTooLarge},
  };
  for (const auto& [name, field, status] : rows) {
    Channel channel{{.max_receive_bytes = 10}};
    v1::Reliable out;
    ASSERT_EQ(channel.send("hello"), Status::kOk);
    ASSERT_TRUE(fill(channel, out, 1200, {}));
    Messages delivered;
    EXPECT_EQ(receive(channel, field, delivered), status) << name;
    EXPECT_TRUE(delivered.empty()) << name;
  }
}

TEST(ReliableChannel, RecoversFromMoreScatteredFragmentsThanItKeeps) {
  const std::string stream = "\xe8\x07" + std::string(1000, 'x');
  Channel channel;
  Messages delivered;
  for (const std::size_t stride : {2, 1}) {
    for (std::size_t at = stride - 1; at < stream.size(); at += stride) {
      ASSERT_EQ(receive(channel, fragment_at(at, stream.substr(at, 1)), delivered), Status::kOk);
    }
  }
  EXPECT_EQ(delivered, Messages{std::string(1000, 'x')});
}

}  // namespace
}  // namespace sidestep::protocol::reliable
