#include "server/operations/agones/agones.hpp"

#include <set>
#include <utility>

#include "client/native/http_client.hpp"
#include "server/core/log.hpp"
#include "server/operations/agones/lifecycle.hpp"

namespace sidestep::server {

class Agones::HttpSidecar final : public Sidecar {
 public:
  explicit HttpSidecar(int port) : port_{port} {}

  void call(const SidecarRequest& request, Done done) override {
    ask(request, nullptr, std::move(done));
  }

  void watch(std::function<void(std::string_view)> line, Done done) override {
    ask({"GET", "/watch/gameserver"}, std::move(line), std::move(done));
  }

  void run() { http_.run(); }

 private:
  void ask(const SidecarRequest& request, std::function<void(std::string_view)> line, Done done) {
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
                 .on_line = std::move(line)},
                std::move(ended));
  }

  int port_;
  client::HttpClient http_;
  std::set<std::string> failing_;  // Each is logged once, until it works again.
};

Agones::Agones(int port, AgonesHooks hooks)
    : sidecar_{std::make_unique<HttpSidecar>(port)},
      lifecycle_{std::make_unique<AgonesLifecycle>(*sidecar_, std::move(hooks))} {}

Agones::~Agones() = default;

void Agones::step(std::chrono::steady_clock::time_point now) {
  sidecar_->run();  // To hear the latest before deciding,
  lifecycle_->step(now);
  sidecar_->run();  // and to send what was decided.
}

void Agones::drain_started() { lifecycle_->drain_started(); }

void Agones::drain_finished() { lifecycle_->drain_finished(); }

void Agones::terminating() { lifecycle_->terminating(); }

}  // namespace sidestep::server
