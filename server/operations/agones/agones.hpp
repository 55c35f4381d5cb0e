#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "protocol/url.hpp"

namespace sidestep::server {

/// What Agones asks of the server. Each is called on the I/O thread.
struct AgonesHooks {
  /// Whether every worker's loop is turning. There are no heartbeats while it is not.
  std::function<bool()> responsive;
  std::function<int()> open_rooms;
  /// The address and port at which players reach this Pod.
  std::function<void(const protocol::HostPort&)> advertise;
  /// The fleet wants this server gone.
  std::function<void()> drain;
  /// After `drain_finished`: the sidecar has been told, or has had long enough.
  std::function<void()> exit;
};

class AgonesLifecycle;

/// Keeps the Agones sidecar on loopback `port` informed. It belongs to the I/O thread.
class Agones {
 public:
  Agones(int port, AgonesHooks hooks);
  ~Agones();
  Agones(const Agones&) = delete;
  Agones& operator=(const Agones&) = delete;

  /// Call it several times a second. It never blocks, and the hooks are called only from here.
  void step(std::chrono::steady_clock::time_point now);

  /// The server has started to drain, whoever asked for it.
  void drain_started();
  void drain_finished();
  /// SIGTERM has come, so there is no need to wait for it.
  void terminating();

 private:
  class HttpSidecar;
  std::unique_ptr<HttpSidecar> sidecar_;
  std::unique_ptr<AgonesLifecycle> lifecycle_;
};

}  // namespace sidestep::server
