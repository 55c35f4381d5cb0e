#include "server/public_port.hpp"

#include <system_error>

#include "server/http/event_loop.hpp"
#include "server/transport/udp/udp_transport.hpp"
#include "server/transport/websocket/websocket_transport.hpp"

namespace sidestep::server {
namespace {

// In the order of `Transport`.
constexpr std::array kOpenTransports{&open_udp, &open_websockets};
static_assert(kOpenTransports.size() == kTransportCount);

}  // namespace

PublicPort::PublicPort(EventLoop& loop, const HttpOptions& options,
                       const TransportContext& context) {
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

PacketSinks PublicPort::make_sinks(Metrics& metrics) const {
  PacketSinks sinks;
  for (std::size_t at = 0; at < sinks.size(); ++at) sinks[at] = transports[at]->make_sink(metrics);
  return sinks;
}

}  // namespace sidestep::server
