#pragma once

#include <functional>
#include <optional>

#include "server/operations/agones/room_counter.hpp"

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

/// Decides what to tell the sidecar. Each step compares what it has been told with what is true,
/// so a call that failed is simply made again. It must outlive the sidecar's callbacks.
class AgonesLifecycle {
 public:
  AgonesLifecycle(Sidecar& sidecar, AgonesHooks hooks)
      : sidecar_{sidecar}, hooks_{std::move(hooks)}, rooms_{sidecar} {}

  /// Call it several times a second.
  void step(Time now);

  /// The server has started to drain, whoever asked for it.
  void drain_started() { draining_ = true; }
  void drain_finished();
  /// SIGTERM has come, so there is no need to wait for it.
  void terminating() { terminating_ = true; }

 private:
  enum class Stage {
    kStarting,
    kServing,
    kLeavingPool,  ///< So that no allocation lands between our last look and `/ready`.
    kReturning,    ///< To Ready, where the fleet may scale us down.
    kShuttingDown,
    kShutDown,
    kExited,
  };

  void heard(const GameServerRecord& record);
  void advance();
  void serve();
  void shut_down();
  void set_pool_label(bool in_pool);
  void command(const SidecarRequest& request, std::function<void()> accepted);
  [[nodiscard]] bool is_idle() const;

  Sidecar& sidecar_;
  AgonesHooks hooks_;
  RoomCounter rooms_;
  CallPacer watch_pacer_;
  CallPacer health_pacer_;
  CallPacer command_pacer_;

  Stage stage_ = Stage::kStarting;
  Time now_;
  GameServerRecord record_;
  Time allocated_at_;
  std::optional<Time> exit_at_;
  std::optional<bool> told_in_pool_;
  bool told_allocated_ = false;
  bool draining_ = false;
  bool terminating_ = false;
};

}  // namespace sidestep::server
