#pragma once

#include <functional>
#include <memory>

#include "server/core/time.hpp"
#include "server/sessions/client_link.hpp"

namespace sidestep::server {

/// What rooms need of the thread that runs them. A test gives its own, and drives them by hand.
struct ThreadContext {
  PacketPorts ports;
  std::function<Time()> clock;
  /// What the thread has used so far.
  std::function<Duration()> cpu_time;
  Helpers* helpers = nullptr;  ///< Null if it may have none.
};

/// A thread of low priority.
class SpareThread {
 public:
  /// Does some work, and gives when to be called again at the latest; or nothing, to end.
  using Step = std::function<std::optional<Time>()>;

  /// Waits for the steps to end.
  virtual ~SpareThread() = default;

  [[nodiscard]] virtual ThreadContext context() = 0;
  /// Throws std::system_error if there are no threads to be had.
  virtual void start(Step step) = 0;
  /// Brings the next step forward. It never waits.
  virtual void wake() = 0;
  /// Once it is true, the destructor does not wait. On a busy machine it may be long in coming.
  [[nodiscard]] virtual bool has_ended() = 0;
};

/// A real one, which sends through these ports.
[[nodiscard]] std::unique_ptr<SpareThread> make_spare_thread(PacketPorts ports);

using MakeSpareThread = std::function<std::unique_ptr<SpareThread>()>;

}  // namespace sidestep::server
