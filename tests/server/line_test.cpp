#include <gtest/gtest.h>

#include <thread>

#include "server/workers/mailbox.hpp"
#include "server/workers/packet_queue.hpp"

namespace sidestep::server {
namespace {

TEST(PacketQueue, RefusesWhatDoesNotFitAndRecovers) {
  PacketQueue queue{200};
  const std::string packet(100, 'x');
  EXPECT_TRUE(queue.empty());
  EXPECT_TRUE(queue.push({ConnectionId{1}, {}, packet}));
  EXPECT_FALSE(queue.push({ConnectionId{2}, {}, packet}));
  EXPECT_FALSE(queue.empty());
  std::vector<ConnectionId> taken;
  queue.drain(queue.waiting_bytes(), [&](auto& each) { taken.push_back(each.connection); });
  EXPECT_EQ(taken, std::vector{ConnectionId{1}});
  EXPECT_TRUE(queue.push({ConnectionId{3}, {}, packet}));
}

TEST(PacketQueue, NoPacketOvertakesAnEarlierLetterBetweenThreads) {
  constexpr std::uint64_t kCount = 5000;
  PacketQueue queue{4096};
  Mailbox<std::uint64_t> mailbox;
  const std::jthread sender{[&] {
    for (std::uint64_t at = 1; at <= kCount; ++at) {
      mailbox.post(at);
      while (!queue.push({ConnectionId{at}, {}, std::string(at % 50, 'x')})) {
        std::this_thread::yield();
      }
    }
  }};
  std::uint64_t letters = 0;
  std::uint64_t packets = 0;
  while (packets < kCount) {
    const std::size_t waiting = queue.waiting_bytes();
    for (const std::uint64_t letter : mailbox.take_all()) EXPECT_EQ(letter, ++letters);
    queue.drain(waiting, [&](const QueuedPacket& packet) {
      EXPECT_EQ(number(packet.connection), ++packets);
      EXPECT_EQ(packet.bytes, std::string(packets % 50, 'x'));
      EXPECT_LE(packets, letters);
    });
    std::this_thread::yield();
  }
}

}  // namespace
}  // namespace sidestep::server
