#pragma once

#include <functional>
#include <list>
#include <mutex>

#include "server/journal/journal_writer.hpp"

namespace sidestep::server {

class RoomRecovery;

/// Brings back the rooms of a data folder. They take turns, so that no heavy one holds up a light
/// one. It has no thread or clock, so a test can drive it by hand.
class Recovery {
 public:
  struct Outcome {
    RoomFacts facts;
    std::shared_ptr<SavedRoom> saved;  ///< Null if it could not be recovered, which is logged.
  };

  /// See `plan_recoveries`. Call it before the journal writer runs, which must outlive it.
  Recovery(Disk& disk, const HostedWorlds& worlds, const config::Limits& limits,
           JournalWriter& writer);
  ~Recovery();

  /// Oldest room first.
  [[nodiscard]] const std::vector<AwaitedRoom>& expected() const { return expected_; }

  /// Plays the room that has waited longest: one step, and more for as long as `goes_on`. False if
  /// none was waiting. Any number of threads may call it at once.
  bool take_turn(const std::function<bool()>& goes_on);

  /// Those that have ended since the last call.
  [[nodiscard]] std::forward_list<Outcome> take_outcomes() { return outcomes_.take_all(); }

 private:
  JournalWriter* writer_;
  std::vector<AwaitedRoom> expected_;
  std::mutex mutex_;
  std::list<std::unique_ptr<RoomRecovery>> waiting_;  ///< Guarded by the mutex.
  Mailbox<Outcome> outcomes_;
};

}  // namespace sidestep::server
