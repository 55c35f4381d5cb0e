#pragma once

#include <functional>
#include <memory>

#include "config/settings/addresses.hpp"

namespace boost::asio {
class io_context;
}

namespace sidestep::server {

/// What Agones asks of the server. Each is called on the I/O thread.
struct AgonesHooks {
  /// Whether every worker's loop is turning. There are no heartbeats while it is not.
  std::function<bool()> responsive;
  std::function<int()> open_rooms;
  /// The address and port at which players reach this Pod.
  std::function<void(const config::HostPort&)> advertise;
  /// The fleet wants this server gone.
  std::function<void()> drain;
  /// After `drain_finished`: the sidecar has been told, or has had long enough.
  std::function<void()> exit;
};

/// Keeps the Agones sidecar on loopback `port` informed. Use it on the one thread that runs `io`.
class Agones {
 public:
  Agones(boost::asio::io_context& io, int port, AgonesHooks hooks);
  ~Agones();
  Agones(const Agones&) = delete;
  Agones& operator=(const Agones&) = delete;

  /// The server has started to drain, whoever asked for it.
  void drain_started();
  void drain_finished();
  /// SIGTERM has come, so there is no need to wait for it.
  void terminating();

 private:
  class Driver;
  std::shared_ptr<Driver> driver_;
};

}  // namespace sidestep::server
