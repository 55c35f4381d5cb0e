#pragma once

#include <memory>
#include <vector>

#include "server/core/wakeup.hpp"
#include "server/workers/helper_pool.hpp"
#include "server/workers/worker_channel.hpp"

namespace sidestep::server {

/// Workers and their helpers on threads of their own, with the real clock and the real sockets.
class WorkerPool {
 public:
  /// `io_wakeup` is signalled when a channel may have something for the I/O thread. It and the
  /// limits must outlive the pool.
  WorkerPool(int count, int helper_count, const config::Limits& limits, const MakePorts& make_ports,
             const Wakeup& io_wakeup);
  ~WorkerPool();

  /// Each thread obeys the orders that are waiting, and then ends. False if a room still holds one
  /// up at the deadline.
  [[nodiscard]] bool stop(Time deadline);

  /// Whether each has lately finished with a room, or woken.
  [[nodiscard]] bool responsive(Time now) const;

  /// One for each worker.
  [[nodiscard]] const std::vector<WorkerChannel*>& channels() const { return channels_; }
  /// One for each worker and helper.
  [[nodiscard]] const std::vector<const Metrics*>& metrics() const { return metrics_; }

 private:
  struct Thread;

  HelperPool helpers_;
  std::vector<std::unique_ptr<Thread>> threads_;
  std::vector<WorkerChannel*> channels_;
  std::vector<const Metrics*> metrics_;
};

}  // namespace sidestep::server
