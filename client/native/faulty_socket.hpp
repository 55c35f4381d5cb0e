#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "client/native/packet_socket.hpp"

namespace sidestep::client {

/// What a bad network does to each packet, in each direction. The handshake is spared.
struct NetworkFaults {
  Duration delay{};
  Duration jitter{};  ///< Up to this much more, at random. Over UDP packets then overtake.
  double loss = 0;    ///< From 0 to 1. A WebSocket loses nothing.
  std::uint32_t seed = 0;

  [[nodiscard]] bool any() const { return (delay + jitter).count() > 0 || loss > 0; }
};

using OpenSocket = std::function<std::shared_ptr<PacketSocket>(PacketSocket::Listener&)>;

/// The socket that `open` makes, behind those faults.
std::shared_ptr<PacketSocket> open_faulty_socket(Io& io, const NetworkFaults& faults,
                                                 Transport transport, const OpenSocket& open,
                                                 PacketSocket::Listener& listener);

}  // namespace sidestep::client
