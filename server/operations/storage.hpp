#pragma once

#include "server/journal/recovery.hpp"
#include "server/lobby/lobby.hpp"
#include "server/operations/journal_service.hpp"
#include "server/operations/store_service.hpp"

namespace sidestep::server {

/// All that outlasts a server: its store, its journals if it has a data folder, and the threads
/// that recover its rooms from those.
class Storage {
 public:
  /// For settings that have a store, and that outlive it. Throws config::Error if the folder or the
  /// store cannot be had.
  explicit Storage(const config::Settings& settings);
  ~Storage() { stopping_ = true; }

  /// Starts to keep all of the lobby's rooms, and to recover those that were open. It waits a
  /// moment for these, which is enough for most.
  void open_in(Lobby& lobby);
  /// Gives the lobby the rooms that have been recovered since the last call.
  void reopen_recovered(Lobby& lobby, Time now) {
    for (const auto& [facts, saved] : recovery_->take_outcomes()) lobby.reopen(facts, saved, now);
  }

  /// Waits for all that rooms have handed over to be written, but not for ever. After false, the
  /// destructor might. A room that is not recovered by now stays as it was.
  [[nodiscard]] bool close();
  /// It waits a moment first. After `close`, true means that the destructor would wait for a room
  /// in the middle of a step.
  [[nodiscard]] bool still_recovering() const;

  [[nodiscard]] StoreService& store() { return store_; }
  [[nodiscard]] StoreQueue& queue() { return store_.store().queue(); }
  [[nodiscard]] std::vector<const Metrics*> metrics();

 private:
  void recover();

  const config::Settings* settings_;
  std::unique_ptr<Disk> folder_;  ///< Null if there is none. It is locked before the store opens.
  StoreService store_;
  std::optional<JournalService> journals_;
  std::optional<Recovery> recovery_;
  std::atomic<bool> stopping_{false};
  std::vector<std::future<void>> recoverers_;  ///< Their destructors join their threads.
};

}  // namespace sidestep::server
