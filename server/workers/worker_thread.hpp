#pragma once

#include <atomic>
#include <future>

#include "server/core/wakeup.hpp"
#include "server/transport/udp/udp_socket.hpp"
#include "server/workers/worker_channel.hpp"

namespace sidestep::server {

/// A Worker on a thread of its own, with the real clock and the real socket.
class WorkerThread {
 public:
  /// `io_wakeup` is signalled when the channel may have something for the I/O thread.
  WorkerThread(const UdpSocket& socket, const Wakeup& io_wakeup, const config::Limits& limits);
  ~WorkerThread() { stop(); }

  /// The thread obeys the orders that are waiting, and then ends.
  void stop();
  /// False if a room still holds it up by then.
  [[nodiscard]] bool await_end(Time deadline) const;

  [[nodiscard]] WorkerChannel& channel() { return channel_; }
  [[nodiscard]] const Metrics& metrics() const { return metrics_; }

  /// Whether it has lately finished with a room, or woken.
  [[nodiscard]] bool responsive(Time now) const;

 private:
  void run(const UdpSocket& socket, const Wakeup& io_wakeup, const config::Limits& limits) noexcept;

  Metrics metrics_;
  WorkerChannel channel_;
  Wakeup wakeup_;
  std::atomic<bool> stopping_{false};
  std::atomic<Time> last_seen_;
  std::future<void> thread_;  ///< Its destructor joins the thread.
};

}  // namespace sidestep::server
