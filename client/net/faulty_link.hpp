#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "client/net/link.hpp"

namespace sidestep::client {

/// What a bad network does to each packet, in each direction. The handshake is spared.
struct NetworkFaults {
  Duration delay{};
  Duration jitter{};  ///< Up to this much more, at random. Over UDP packets then overtake.
  double loss = 0;    ///< From 0 to 1. A WebSocket loses nothing.
  std::uint32_t seed = 0;

  [[nodiscard]] bool any() const { return (delay + jitter).count() > 0 || loss > 0; }
};

using OpenLink = std::function<std::shared_ptr<Link>(Link::Listener&)>;

/// The link that `open` makes, behind those faults.
std::shared_ptr<Link> open_faulty_link(Io& io, const NetworkFaults& faults, Transport transport,
                                       const OpenLink& open, Link::Listener& listener);

}  // namespace sidestep::client
