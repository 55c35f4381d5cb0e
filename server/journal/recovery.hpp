#pragma once

#include <functional>
#include <list>
#include <mutex>

#include "server/journal/recovery_plan.hpp"
#include "server/store/store.hpp"

namespace sidestep::server {

class RoomRecovery;

/// Brings back the store's open rooms, and those of the data folder that it never had. They take
/// turns, so that no heavy one holds up a light one. It has no thread or clock, so a test can drive
/// it by hand.
class Recovery {
 public:
  struct Outcome {
    RoomFacts facts;
    std::shared_ptr<SavedRoom> saved;  ///< Null if it could not be recovered, which is logged.
  };

  /// Call it before the store and the journal writer run, which must outlive it. The writer is null
  /// without a data folder. Throws what a Database does.
  Recovery(Store& store, JournalWriter* writer, const HostedWorlds& worlds);
  ~Recovery();

  [[nodiscard]] const std::vector<AwaitedRoom>& expected() const { return expected_; }
  /// Those who were between two rooms.
  [[nodiscard]] const std::vector<Arrival>& arrivals() const { return arrivals_; }

  /// Plays the room that has waited longest: one step, and more for as long as `goes_on`. False if
  /// none was waiting. Any number of threads may call it at once.
  bool take_turn(const std::function<bool()>& goes_on);

  /// Those that have ended since the last call. One from a journal waits for the store to have it.
  [[nodiscard]] std::forward_list<Outcome> take_outcomes() { return outcomes_->take_all(); }

 private:
  void import_room(const Outcome& outcome);
  void give_up(const RecoveryPlan& plan, const std::string& why);

  StoreQueue* store_;
  JournalWriter* writer_;
  std::vector<AwaitedRoom> expected_;
  std::vector<Arrival> arrivals_;
  std::mutex mutex_;
  std::list<std::unique_ptr<RoomRecovery>> waiting_;  ///< Guarded by the mutex.
  std::shared_ptr<Mailbox<Outcome>> outcomes_ = std::make_shared<Mailbox<Outcome>>();
};

/// Plays one to its end, on this thread. Throws if the room cannot be recovered.
SavedRoom recover_room(RecoveryPlan plan);

}  // namespace sidestep::server
