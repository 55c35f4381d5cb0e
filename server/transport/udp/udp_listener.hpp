#pragma once

#include "server/transport/transport_server.hpp"

namespace sidestep::server {

/// A UdpTransport on a real socket, which shares the public port's number.
OpenTransport open_udp;

}  // namespace sidestep::server
