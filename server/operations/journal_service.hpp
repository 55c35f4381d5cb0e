#pragma once

#include <atomic>
#include <future>

#include "server/core/wakeup.hpp"
#include "server/journal/recovery.hpp"
#include "server/lobby/lobby.hpp"

namespace sidestep::server {

/// A server's data folder, the thread that writes to it, and those that recover its rooms.
class JournalService {
 public:
  /// Takes `server.data_dir`. Throws config::Error if it cannot be had. The settings must outlive
  /// it.
  explicit JournalService(const config::Settings& settings);
  ~JournalService() { ask_to_stop(); }

  /// Starts to record all of the lobby's rooms, and to recover those in the folder. It waits a
  /// moment for these, which is enough for most.
  void open_in(Lobby& lobby);
  /// Gives the lobby the rooms that have been recovered since the last call.
  void reopen_recovered(Lobby& lobby, Time now) {
    for (const auto& [facts, saved] : recovery_->take_outcomes()) lobby.reopen(facts, saved, now);
  }

  enum class Outcome { kSaved, kNotAllSaved, kStuck };

  /// Waits for all that rooms have handed over to be written, but not for ever. After kStuck, the
  /// destructor would. A room that is not recovered by now stays in the folder as it was.
  Outcome close();
  /// It waits a moment first. After `close`, true means that the destructor would wait for a room
  /// in the middle of a step.
  [[nodiscard]] bool still_recovering() const;

  [[nodiscard]] const Metrics& metrics() { return writer_.metrics(); }

 private:
  void write();
  void recover();
  void ask_to_stop();

  const config::Settings* settings_;
  std::unique_ptr<Disk> folder_;
  JournalWriter writer_;
  std::optional<Recovery> recovery_;
  Wakeup wakeup_;
  std::atomic<bool> stopping_{false};
  bool all_saved_ = false;
  // The destructors of these join their threads.
  std::future<void> writing_;
  std::vector<std::future<void>> recoverers_;
};

}  // namespace sidestep::server
