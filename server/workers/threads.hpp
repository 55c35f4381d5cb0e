#pragma once

#include "server/transport/udp/udp_socket.hpp"
#include "server/workers/thread_context.hpp"

namespace sidestep::server {

/// A real one, which sends through the socket. Both must outlive it.
[[nodiscard]] std::unique_ptr<SpareThread> make_spare_thread(const UdpSocket& socket,
                                                             Metrics& metrics);

}  // namespace sidestep::server
