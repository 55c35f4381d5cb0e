#include "server/operations/agones/agones.hpp"

#include <utility>

#include "server/core/log.hpp"

namespace sidestep::server {

void Agones::step(Time now) {
  http_.run();  // To hear the latest before deciding,
  lifecycle.step(now);
  http_.run();  // and to send what was decided.
}

void Agones::call(const SidecarRequest& request, Done done) {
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

}  // namespace sidestep::server
