#pragma once

#include <future>

#include "server/core/wakeup.hpp"
#include "server/store/store.hpp"

namespace sidestep::server {

/// A server's store, and the thread that commits to it.
class StoreService {
 public:
  /// Opens `store.url`, or else SQLite in the data folder, which the caller must hold. Throws
  /// config::Error if it cannot. The settings must outlive it.
  explicit StoreService(const config::Settings& settings);
  ~StoreService() { ask_to_stop(); }

  /// Jobs only wait until this is called.
  void start() { thread_ = std::async(std::launch::async, &StoreService::run, this); }

  /// Waits for all that has been posted to be committed, but not for ever. False if it was not.
  [[nodiscard]] bool flush();
  /// Likewise, and then ends the thread. After false, the destructor might wait for ever.
  [[nodiscard]] bool close();

  [[nodiscard]] Store& store() { return *store_; }
  /// It is signalled when the queue has reports.
  [[nodiscard]] const Wakeup& reports_ready() const { return reports_ready_; }

 private:
  void run();
  void ask_to_stop();

  std::unique_ptr<Store> store_;
  Wakeup jobs_ready_;
  Wakeup reports_ready_;
  std::atomic<bool> stopping_{false};
  bool has_given_up_ = false;
  std::future<void> thread_;  ///< Its destructor joins the thread.
};

}  // namespace sidestep::server
