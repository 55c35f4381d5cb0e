#pragma once

#include "server/http/dispatch.hpp"
#include "server/transport/advertiser.hpp"
#include "server/transport/connection_router.hpp"

namespace sidestep::server {

class EventLoop;

/// What every transport works with. It must all outlive the transport.
struct TransportContext {
  const config::Settings& settings;
  ConnectionRouter& router;
  Metrics& metrics;
};

/// Keys and values of the answer to `POST /v1/join`.
using JoinFields = std::vector<std::pair<const char*, std::variant<std::string, int>>>;

/// One way in which clients connect, on the I/O thread. For each ticket that is shown to it, it
/// gives the router a `Connection` and a `ClientLink`. The client's packets are then
/// forwarded through the router, unless the link is polled.
class TransportServer {
 public:
  virtual ~TransportServer() = default;

  /// What the ticket's holder needs to connect this way.
  [[nodiscard]] virtual JoinFields join_fields(const std::string& ticket,
                                               const Directions& directions, Time now) const = 0;
  /// Any that it needs on the public port.
  [[nodiscard]] virtual std::vector<Route> routes() { return {}; }
  /// For the links of one thread. Any thread may call it.
  [[nodiscard]] virtual std::shared_ptr<PacketPort> make_port(Metrics& /*metrics*/) {
    return nullptr;
  }
  /// Call it ten times a second.
  virtual void sweep(Time /*now*/) {}
};

/// In the order of `Transport`.
using TransportServers = std::vector<std::unique_ptr<TransportServer>>;

/// Starts one beside the public HTTP port, which has that address. Throws std::system_error if it
/// cannot have the address too.
using OpenTransport = std::unique_ptr<TransportServer>(const TransportContext& context,
                                                       EventLoop& loop,
                                                       const protocol::netcode::Address& address);

}  // namespace sidestep::server
