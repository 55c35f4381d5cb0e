#pragma once

#include "server/http/http_server.hpp"
#include "server/transport/transport_server.hpp"

namespace sidestep::server {

/// The public port: HTTP, and every transport beside it.
struct PublicPort {
  /// Throws std::runtime_error if the port cannot be had.
  PublicPort(EventLoop& loop, const HttpOptions& options, const TransportContext& context);

  /// For one thread that runs rooms. Any thread may call it.
  [[nodiscard]] PacketSinks make_sinks(Metrics& metrics) const;

  std::optional<HttpServer> http;
  TransportServers transports;
};

}  // namespace sidestep::server
