#include <gtest/gtest.h>

#include <algorithm>

#include "client/native/packet_socket.hpp"

namespace sidestep::client {
namespace {

/// Sends every packet straight back.
class MirrorSocket final : public PacketSocket {
 public:
  explicit MirrorSocket(Listener& to_tell) : PacketSocket{to_tell} {}

  [[nodiscard]] bool ready() const override { return !dropped(); }
  void send(std::span<const std::uint8_t> packet, Time now) override {
    bytes_received += packet.size();
    listener->received(packet, now);
    if (packet.size() > 1) end({"kicked", ""});
  }
  void update(Time now) override { listener->flush(now); }
  void leave() override { drop(); }
  void drop() override { listener = nullptr; }
};

/// Sends the numbers below 200 through a faulty socket to a mirror, then packets that end it.
class Echoes final : public PacketSocket::Listener {
 public:
  Echoes(const NetworkFaults& faults, Transport transport) {
    const auto open = [](PacketSocket::Listener& to_tell) {
      return std::make_shared<MirrorSocket>(to_tell);
    };
    const std::shared_ptr<PacketSocket> socket =
        open_faulty_socket(io_, faults, transport, open, *this);
    socket->update(start_);
    for (std::uint8_t number = 0; number < 200; ++number) socket->send({&number, 1}, start_);
    for (int copy = 0; copy < 20; ++copy) {
      socket->send(std::vector<std::uint8_t>(2), start_ + faults.jitter);
    }
    const Time deadline = start_ + std::chrono::seconds{60};
    while (!socket->dropped() && clock_now() < deadline) io_.run_one(deadline);
    bytes = socket->bytes_received;
    socket->drop();
  }

  std::vector<int> numbers;
  Duration soonest = Duration::max();
  std::uint64_t bytes = 0;
  std::string ending;

 private:
  void received(std::span<const std::uint8_t> packet, Time now) override {
    soonest = std::min(soonest, now - start_);
    if (packet.size() == 1) numbers.push_back(packet[0]);
  }
  void flush(Time /*now*/) override {}
  void ended(Ending why) override { ending = why.code; }

  Io io_;
  Time start_ = clock_now();
};

constexpr NetworkFaults kStorm{std::chrono::milliseconds{10}, std::chrono::milliseconds{5}, 0.3, 7};

TEST(FaultySocket, DelaysReordersAndLosesDatagramsBothWays) {
  const Echoes echoes{kStorm, Transport::kUdp};
  EXPECT_GE(echoes.soonest, 2 * kStorm.delay);
  EXPECT_NEAR(static_cast<double>(echoes.numbers.size()), 200 * 0.7 * 0.7, 25);
  EXPECT_FALSE(std::ranges::is_sorted(echoes.numbers));
  EXPECT_EQ(echoes.ending, "kicked");
}

TEST(FaultySocket, OnlyDelaysAWebSocketAndEndsAfterItsLastFrame) {
  const Echoes echoes{kStorm, Transport::kWebSocket};
  EXPECT_GE(echoes.soonest, 2 * kStorm.delay);
  EXPECT_EQ(echoes.numbers.size(), 200U);
  EXPECT_TRUE(std::ranges::is_sorted(echoes.numbers));
  EXPECT_EQ(echoes.bytes, 202U);
  EXPECT_EQ(echoes.ending, "kicked");
}

}  // namespace
}  // namespace sidestep::client
