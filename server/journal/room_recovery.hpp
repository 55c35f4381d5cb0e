#pragma once

#include "server/journal/playback.hpp"
#include "server/journal/recovery_plan.hpp"

namespace sidestep::server {

/// Plays a room's recovery plan again, a step at a time, on one thread at a time. Steps beyond a
/// gap are kept only if they lead to the next recorded hash. The store's steps are kept only if
/// they lead to every hash, and let nothing out of the room, as they did not the first time.
class RoomRecovery final : PlaybackObserver, script::Host {
 public:
  explicit RoomRecovery(RecoveryPlan plan) : plan_{std::move(plan)} {}

  [[nodiscard]] const RecoveryPlan& plan() const { return plan_; }

  /// Takes a step. False once there are no more. Throws if the room cannot be recovered.
  bool advance();
  /// The room, after the last `advance`. It logs what was lost.
  SavedRoom finish();

 private:
  bool follow_plan();
  bool cross(const RecoveryPlan::Gap& gap);
  [[nodiscard]] SavedRoom save() const;
  [[nodiscard]] bool has_strayed() const;
  void expel_if(SavedRoom& saved, const std::function<bool(const SavedSeat&)>& goes);
  void log_outcome(const SavedRoom& saved, bool set_back) const;

  void checkpoint_read(SavedRoom& saved) override;
  void ticked(const sim::TickReport& /*report*/) override;
  void hashed(std::uint64_t recorded) override;
  // What the script said, it said the first time.
  void emit(const std::string& /*name*/, const std::string& /*json*/) override {
    has_emitted_ = true;
  }

  RecoveryPlan plan_;
  std::optional<Simulation> simulation_;
  std::optional<Playback> playback_;
  std::size_t next_entry_ = 0;
  std::optional<SavedRoom> checkpoint_;
  std::optional<SavedRoom> before_gap_;  ///< Until a hash bears out the steps after that gap.
  bool refuted_ = false;                 ///< One did not.
  bool hashes_match_ = true;
  bool ticked_since_hash_ = false;
  bool has_emitted_ = false;
};

}  // namespace sidestep::server
