// Prints the floor's CPU time for each packet that it sent, in microseconds.

#include <sys/socket.h>

#include <array>
#include <iostream>
#include <map>

#include "server/operations/descriptors.hpp"
#include "tests/bench/floor.hpp"

namespace sidestep::server {

std::jthread play_clients(std::vector<int> descriptors, std::function<std::string()> next_packet) {
  return std::jthread{[descriptors = std::move(descriptors),
                       next_packet = std::move(next_packet)](const std::stop_token& stop) {
    const auto count = std::ssize(descriptors);
    std::array<char, 2048> incoming{};
    for (Time start = Time::clock::now(); !stop.stop_requested(); start += kFloorTick) {
      const std::string packet = next_packet();
      for (int client = 0; client < count; ++client) {
        if (client % 128 == 0) std::this_thread::sleep_until(start + kFloorTick * client / count);
        while (recv(descriptors[client], incoming.data(), incoming.size(), MSG_DONTWAIT) > 0) {
        }
        send(descriptors[client], packet.data(), packet.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      }
    }
  }};
}

Duration run_floor_ticks(int ticks, const std::function<void()>& tick) {
  const Duration cpu_at_start = thread_cpu_time();
  const Time start = Time::clock::now();
  for (int number = 1; number <= ticks; ++number) {
    std::this_thread::sleep_until(start + kFloorTick * number);
    tick();
  }
  return thread_cpu_time() - cpu_at_start;
}

}  // namespace sidestep::server

int main(int argc, char** argv) try {
  using namespace sidestep::server;
  const std::map<std::string, FloorResult (*)(const FloorWork&)> floors{
      {"udp", udp_floor}, {"ws", websocket_floor}, {"io_uring", websocket_floor_with_io_uring}};
  const auto floor = floors.find(argc == 6 ? argv[5] : "udp");
  if (argc < 5 || argc > 6 || floor == floors.end()) {
    std::cerr << "usage: floor_bench CLIENTS PAYLOAD_BYTES_UP PAYLOAD_BYTES_DOWN TICKS"
                 " [udp|ws|io_uring]\n";
    return 2;
  }
  raise_descriptor_limit();
  const FloorWork work{std::stoi(argv[1]), std::stoul(argv[2]), std::stoul(argv[3]),
                       std::stoi(argv[4])};
  const auto [cpu_time, opened] = floor->second(work);
  const double sent = static_cast<double>(work.ticks) * work.clients;
  std::cout << R"({"cpu_us_per_client_tick": )" << 1e6 * to_seconds(cpu_time) / sent
            << R"(, "opened_per_sent": )" << opened / sent << "}\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
