#pragma once

#include <set>

#include "client/native/http_client.hpp"
#include "server/operations/agones/lifecycle.hpp"

namespace sidestep::server {

/// Keeps the Agones sidecar on loopback `port` informed. It belongs to the I/O thread.
class Agones final : Sidecar {
 public:
  Agones(int port, AgonesHooks hooks) : lifecycle{*this, std::move(hooks)}, port_{port} {}

  /// Call it several times a second. It never blocks, and the hooks are called only from here.
  void step(Time now);

  AgonesLifecycle lifecycle;

 private:
  void call(const SidecarRequest& request, Done done) override;

  int port_;
  client::HttpClient http_;
  std::set<std::string> failing_;  ///< Each is logged once, until it works again.
};

}  // namespace sidestep::server
