// The least that a UDP server could do: each tick it receives and opens one datagram from every
// client, and seals and sends one back. A second thread is the clients, on loopback. It prints the
// first thread's CPU time for each datagram that it sent, in microseconds.

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <ctime>
#include <iostream>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "protocol/netcode/sealing.hpp"
#include "server/operations/descriptors.hpp"
#include "server/transport/udp/udp_socket.hpp"

namespace sidestep::server {
namespace {

constexpr Duration kTick = Duration{std::chrono::seconds{1}} / 30;
constexpr netcode::Key kKey{1};

struct Work {
  int clients = 0;
  std::size_t up_bytes = 0;  ///< Of a payload.
  std::size_t down_bytes = 0;
  int ticks = 0;
};

struct Peer {
  int descriptor = -1;  ///< The client's own socket.
  UdpPath path;
  netcode::Opener opener{kKey, 0};
  netcode::Sealer sealer{kKey, 0};
};

netcode::Address address_of(int descriptor) {
  sockaddr_storage name{};
  socklen_t size = sizeof name;
  getsockname(descriptor, reinterpret_cast<sockaddr*>(&name), &size);
  return netcode::Address::from_sockaddr(reinterpret_cast<const sockaddr&>(name));
}

Peer dial(const netcode::Address& server) {
  sockaddr_storage name{};
  const socklen_t size = server.to_sockaddr(name);
  const int descriptor = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
  if (descriptor < 0 || connect(descriptor, reinterpret_cast<sockaddr*>(&name), size) != 0) {
    throw std::system_error{errno, std::generic_category(), "cannot open a client's socket"};
  }
  return {descriptor, {address_of(descriptor)}};
}

/// As the bots do, they take turns all through the tick.
void play_clients(const std::stop_token& stop, const std::vector<int>& descriptors,
                  const Work& work) {
  const netcode::PacketBuffer payload{};
  netcode::PacketBuffer sealed;
  netcode::PacketBuffer incoming;
  netcode::Sealer sealer{kKey, 0};
  for (Time start = Time::clock::now(); !stop.stop_requested(); start += kTick) {
    const netcode::Bytes datagram = sealer.seal_payload({payload.data(), work.up_bytes}, sealed);
    for (int client = 0; client < work.clients; ++client) {
      if (client % 128 == 0) std::this_thread::sleep_until(start + kTick * client / work.clients);
      while (recv(descriptors[client], incoming.data(), incoming.size(), 0) > 0) continue;
      send(descriptors[client], datagram.data(), datagram.size(), 0);
    }
  }
}

double thread_cpu_microseconds() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) * 1e6 + static_cast<double>(used.tv_nsec) / 1e3;
}

void measure(const Work& work) {
  raise_descriptor_limit();
  UdpSocket socket{netcode::Address::v4({127, 0, 0, 1}, 0)};
  std::vector<Peer> peers;
  std::vector<int> descriptors;
  std::vector<int> by_port(1 << 16);
  for (int client = 0; client < work.clients; ++client) {
    const Peer& peer = peers.emplace_back(dial(address_of(socket.descriptor())));
    descriptors.push_back(peer.descriptor);
    by_port[peer.path.peer.port()] = client;
  }
  const std::jthread clients{play_clients, descriptors, work};

  Metrics metrics;
  SendBatch outbox{socket, metrics};
  const netcode::PacketBuffer payload{};
  netcode::PacketBuffer buffer;
  double opened = 0;
  const auto open = [&](const UdpPath& path, netcode::Bytes datagram) {
    Peer& peer = peers[by_port[path.peer.port()]];
    opened += std::holds_alternative<netcode::Packet>(peer.opener.open(datagram, buffer));
  };
  const double cpu_at_start = thread_cpu_microseconds();
  const Time start = Time::clock::now();
  for (int tick = 1; tick <= work.ticks; ++tick) {
    std::this_thread::sleep_until(start + kTick * tick);
    while (socket.receive(open) == UdpSocket::kBatchSize) continue;
    for (Peer& peer : peers) {
      outbox.send(peer.path, peer.sealer.seal_payload({payload.data(), work.down_bytes}, buffer));
    }
    outbox.flush();
  }
  const double sent = static_cast<double>(work.ticks) * work.clients;
  std::cout << R"({"cpu_us_per_client_tick": )" << (thread_cpu_microseconds() - cpu_at_start) / sent
            << R"(, "opened_per_sent": )" << opened / sent << "}\n";
}

}  // namespace
}  // namespace sidestep::server

int main(int argc, char** argv) {
  if (argc != 5) {
    std::cerr << "usage: floor_bench CLIENTS PAYLOAD_BYTES_UP PAYLOAD_BYTES_DOWN TICKS\n";
    return 2;
  }
  sidestep::server::measure(
      {std::stoi(argv[1]), std::stoul(argv[2]), std::stoul(argv[3]), std::stoi(argv[4])});
}
