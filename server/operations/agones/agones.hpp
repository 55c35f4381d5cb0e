#pragma once

#include <set>

#include "client/native/http_client.hpp"
#include "server/core/log.hpp"
#include "server/operations/agones/lifecycle.hpp"

namespace sidestep::server {

/// Keeps the Agones sidecar on loopback `port` informed. It belongs to the I/O thread.
class Agones final : Sidecar {
 public:
  Agones(int port, AgonesHooks hooks) : lifecycle{*this, std::move(hooks)}, port_{port} {}

  /// Call it several times a second. It never blocks, and the hooks are called only from here.
  void step(Time now) {
    http_.run();  // To hear the latest before deciding,
    lifecycle.step(now);
    http_.run();  // and to send what was decided.
  }

  AgonesLifecycle lifecycle;

 private:
  void call(const SidecarRequest& request, Done done) override {
    auto ended = [this, name = request.method + ' ' + request.path,
                  done = std::move(done)](const client::HttpResponse& response) {
      if (response.is_success()) {
        failing_.erase(name);
      } else if (failing_.insert(name).second) {
        log_warning("Agones: {} failed, and will be tried again: {}", name,
                    response.failure.empty()
                        ? fmt::format("HTTP {}: {}", response.status, response.body)
                        : response.failure);
      }
      done(response.is_success() ? std::optional{response.body} : std::nullopt);
    };
    http_.start({.url = {"http", {"127.0.0.1", port_}, request.path},
                 .method = request.method,
                 .json = request.body,
                 .timeout = std::chrono::seconds{3},
                 .on_line = request.on_line},
                std::move(ended));
  }

  int port_;
  client::HttpClient http_;
  std::set<std::string> failing_;  ///< Each is logged once, until it works again.
};

}  // namespace sidestep::server
