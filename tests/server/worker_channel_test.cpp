#include <gtest/gtest.h>

#include <thread>

#include "server/workers/worker_channel.hpp"

namespace sidestep::server {
namespace {

TEST(PacketQueue, RefusesWhatDoesNotFitAndRecovers) {
  PacketQueue queue{200};
  const std::string packet(100, 'x');
  EXPECT_TRUE(queue.push({ConnectionId{1}, {}, packet}));
  EXPECT_FALSE(queue.push({ConnectionId{2}, {}, packet}));
  std::vector<ConnectionId> taken;
  queue.drain(queue.arrived_mark(), [&](auto packets) {
    for (const QueuedPacket& each : packets) taken.push_back(each.connection);
  });
  EXPECT_EQ(taken, std::vector{ConnectionId{1}});
  EXPECT_TRUE(queue.push({ConnectionId{3}, {}, packet}));
}

TEST(WorkerChannel, OrdersAndPacketsKeepTheirOrderBetweenThreads) {
  constexpr std::uint64_t kCount = 5000;
  const auto bytes_for = [](std::uint64_t at) { return std::string(at % 2000, 'x'); };
  WorkerChannel channel;
  const std::jthread sender{[&] {
    for (std::uint64_t at = 1; at <= kCount; ++at) {
      if (at % 3 == 0) {
        channel.send(CloseConnection{ConnectionId{at}});
        continue;
      }
      while (!channel.received.push({ConnectionId{at}, {}, bytes_for(at)}))
        std::this_thread::yield();
    }
  }};
  std::uint64_t seen = 0;
  while (seen < kCount) {
    channel.read(
        [&](Order& order) {
          EXPECT_EQ(number(std::get<CloseConnection>(order).connection), ++seen);
          return seen % 7 != 0;
        },
        [&](std::span<const QueuedPacket> packets) {
          for (const QueuedPacket& packet : packets) {
            EXPECT_EQ(number(packet.connection), ++seen);
            EXPECT_EQ(packet.bytes, bytes_for(seen));
          }
        });
    std::this_thread::yield();
  }
}

}  // namespace
}  // namespace sidestep::server
