#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "server/sessions/room_threads.hpp"

namespace sidestep::server {

/// It is called on each thread that is to send or receive, or on the one that starts it.
using MakePorts = std::function<PacketPorts(Metrics&)>;

/// Helpers on threads of their own, which sleep until a room has work to share. A room never waits
/// for one to wake: it does itself whatever parts nobody has taken.
class HelperPool final : public Helpers {
 public:
  HelperPool(int count, const MakePorts& make_ports);

  /// Any number of threads may call it at once.
  void share(std::size_t parts, const LinkOutputs& own, const Work& work) override;
  [[nodiscard]] int count() const override { return static_cast<int>(threads_.size()); }

  /// One for each helper.
  [[nodiscard]] const std::deque<Metrics>& metrics() const { return metrics_; }

 private:
  struct Job;

  void help(const std::stop_token& stop, const LinkOutputs& outputs);

  std::mutex mutex_;
  std::condition_variable_any job_came_;
  std::condition_variable helper_left_;
  std::vector<Job*> jobs_;  ///< Those that may have parts left.
  std::deque<Metrics> metrics_;
  std::vector<std::jthread> threads_;  ///< Last, so that they end first.
};

}  // namespace sidestep::server
