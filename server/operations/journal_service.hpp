#pragma once

#include <atomic>
#include <future>

#include "server/core/wakeup.hpp"
#include "server/journal/journal_writer.hpp"

namespace sidestep::server {

/// The thread that writes a server's journals.
class JournalService {
 public:
  /// The folder and the settings must outlive it.
  JournalService(Disk& folder, const config::Settings& settings, std::string store_id)
      : writer_{folder, settings, std::move(store_id)} {}
  ~JournalService() { ask_to_stop(); }

  /// Until this is called, the caller may use the writer.
  void start() { writing_ = std::async(std::launch::async, &JournalService::write, this); }
  /// Waits for all that rooms have handed over to be written, but not for ever. After false, the
  /// destructor would.
  [[nodiscard]] bool close();

  [[nodiscard]] JournalWriter& writer() { return writer_; }

 private:
  void write();
  void ask_to_stop();

  JournalWriter writer_;
  Wakeup wakeup_;
  std::atomic<bool> stopping_{false};
  std::future<void> writing_;  ///< Its destructor joins the thread.
};

}  // namespace sidestep::server
