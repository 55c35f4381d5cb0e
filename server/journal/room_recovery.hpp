#pragma once

#include "server/journal/journal_queue.hpp"
#include "server/journal/playback.hpp"
#include "server/journal/recovery_plan.hpp"

namespace sidestep::server {

/// Plays a room's recovery plan again, a step at a time, on one thread at a time. Steps beyond a
/// gap are kept only if they lead to the next recorded hash.
class RoomRecovery final : PlaybackObserver {
 public:
  /// The limits are for a room whose own are lost.
  RoomRecovery(RecoveryPlan plan, const config::Limits& limits);

  [[nodiscard]] const RoomFacts& facts() const { return facts_; }
  /// All who may have a seat in it.
  [[nodiscard]] const std::vector<Profile>& people() const { return plan_.people; }

  /// Takes a step. False once there are no more. Throws if the room cannot be recovered.
  bool advance();
  /// The room, after the last `advance`. It logs what was lost.
  SavedRoom finish();

 private:
  bool follow_plan();
  bool cross(const RecoveryPlan::Gap& gap);
  void ticked(const sim::TickReport& /*report*/) override { ticked_since_hash_ = true; }
  void hashed(std::uint64_t recorded) override;
  [[nodiscard]] SavedRoom save() const;

  RecoveryPlan plan_;
  RoomFacts facts_;
  config::Limits limits_;
  script::Host nobody_;  ///< What the script said, it said the first time.
  std::optional<Simulation> simulation_;
  std::optional<Playback> playback_;
  std::size_t next_entry_ = 0;
  std::optional<SavedRoom> before_gap_;  ///< Until a hash bears out the steps after that gap.
  bool refuted_ = false;                 ///< One did not.
  bool hashes_match_ = true;
  bool ticked_since_hash_ = false;
};

}  // namespace sidestep::server
