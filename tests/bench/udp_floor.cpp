// It receives and opens datagrams, and seals and sends them, 64 to a system call.

#include <netinet/in.h>
#include <sys/socket.h>

#include <system_error>

#include "protocol/netcode/sealing.hpp"
#include "server/transport/udp/udp_socket.hpp"
#include "tests/bench/floor.hpp"

namespace sidestep::server {
namespace {

constexpr netcode::Key kKey{1};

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

}  // namespace

FloorResult udp_floor(const FloorWork& work) {
  UdpSocket socket{netcode::Address::v4({127, 0, 0, 1}, 0)};
  std::vector<Peer> peers;
  std::vector<int> descriptors;
  std::vector<int> by_port(1 << 16);
  for (int client = 0; client < work.clients; ++client) {
    const Peer& peer = peers.emplace_back(dial(address_of(socket.descriptor())));
    descriptors.push_back(peer.descriptor);
    by_port[peer.path.peer.port()] = client;
  }
  const netcode::PacketBuffer payload{};
  netcode::Sealer clients_sealer{kKey, 0};
  const std::jthread clients = play_clients(descriptors, [&] {
    netcode::PacketBuffer sealed;
    const auto datagram = clients_sealer.seal_payload({payload.data(), work.up_bytes}, sealed);
    return std::string{datagram.begin(), datagram.end()};
  });

  Metrics metrics;
  ReceiveBatch inbox{socket};
  SendBatch outbox{socket, metrics};
  netcode::PacketBuffer buffer;
  FloorResult result;
  const auto open = [&](std::span<const Datagram> datagrams) {
    for (const auto& [path, bytes, arrived] : datagrams) {
      Peer& peer = peers[by_port[path.peer.port()]];
      result.opened += std::holds_alternative<netcode::Packet>(peer.opener.open(bytes, buffer));
    }
    return datagrams.size();
  };
  result.cpu_time = run_floor_ticks(work.ticks, [&] {
    while (open(inbox.receive()) == UdpSocket::kBatchSize) continue;
    for (Peer& peer : peers) {
      outbox.send(peer.path, peer.sealer.seal_payload({payload.data(), work.down_bytes}, buffer));
    }
    outbox.flush();
  });
  return result;
}

}  // namespace sidestep::server
