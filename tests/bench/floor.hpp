// The least that a server could do: each tick it takes in one packet from every client, and sends
// one back. A second thread is the clients, on loopback.
#pragma once

#include <functional>
#include <thread>
#include <vector>

#include "server/core/this_thread.hpp"

namespace sidestep::server {

inline constexpr Duration kFloorTick = Duration{std::chrono::seconds{1}} / 30;

struct FloorWork {
  int clients = 0;
  std::size_t up_bytes = 0;  ///< Of a payload.
  std::size_t down_bytes = 0;
  int ticks = 0;
};

/// Over the whole run.
struct FloorResult {
  Duration cpu_time{};
  double opened = 0;  ///< The packets that it took in.
};

/// Until it is destroyed, it reads each descriptor once a tick and sends it that tick's packet. As
/// the bots do, they take turns all through the tick.
std::jthread play_clients(std::vector<int> descriptors, std::function<std::string()> next_packet);

/// Gives the calling thread's CPU time.
Duration run_floor_ticks(int ticks, const std::function<void()>& tick);

FloorResult udp_floor(const FloorWork& work);
/// With a system call for each read and each write.
FloorResult websocket_floor(const FloorWork& work);
/// With one for all of a tick's reads, and one for its writes. Throws std::system_error where
/// io_uring is forbidden.
FloorResult websocket_floor_with_io_uring(const FloorWork& work);

}  // namespace sidestep::server
