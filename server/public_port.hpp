#pragma once

#include <system_error>

#include "server/http/event_loop.hpp"
#include "server/transport/udp/udp_transport.hpp"
#include "server/transport/websocket/websocket_transport.hpp"

namespace sidestep::server {

// In the order of `Transport`.
inline constexpr std::array kOpenTransports{&open_udp, &open_websockets};
static_assert(kOpenTransports.size() == kTransportCount);

/// The public port: HTTP, and every transport beside it.
struct PublicPort {
  /// Throws std::runtime_error if the port cannot be had.
  PublicPort(EventLoop& loop, const HttpOptions& options, const TransportContext& context) {
    // A number that the system picks as free for TCP may be taken for another protocol.
    for (int tries_left = options.port == 0 ? 20 : 1; transports.empty();) {
      http.emplace(loop.context(), context.settings, options);
      try {
        for (OpenTransport* open : kOpenTransports) {
          transports.push_back(open(context, loop, http->address()));
        }
      } catch (const std::system_error&) {
        if (--tries_left == 0) throw;
        transports.clear();
      }
    }
  }

  /// For one thread that runs rooms. Any thread may call it.
  [[nodiscard]] PacketPorts make_ports(Metrics& metrics) const {
    PacketPorts ports;
    for (std::size_t at = 0; at < ports.size(); ++at) {
      ports[at] = transports[at]->make_port(metrics);
    }
    return ports;
  }

  std::optional<HttpServer> http;
  TransportServers transports;
};

}  // namespace sidestep::server
