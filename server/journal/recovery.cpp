#include "server/journal/recovery.hpp"

#include "server/core/log.hpp"
#include "server/journal/playback.hpp"
#include "server/journal/recovery_plan.hpp"

namespace sidestep::server {

/// Plays a room's recovery plan again, a step at a time, on one thread at a time. Steps beyond a
/// gap are kept only if they lead to the next recorded hash.
class RoomRecovery final : PlaybackObserver {
 public:
  explicit RoomRecovery(RecoveryPlan plan) : plan_{std::move(plan)} {}

  [[nodiscard]] const RoomFacts& facts() const { return plan_.facts; }

  /// Takes a step. False once there are no more. Throws if the room cannot be recovered.
  bool advance() {
    if (!playback_) {
      simulation_.emplace(facts().world, facts().seed, facts().name, plan_.limits, nobody_);
      playback_.emplace(*simulation_, static_cast<PlaybackObserver&>(*this));
      playback_->give(plan_.script);
    }
    try {
      return !refuted_ && (playback_->advance() || follow_plan());
    } catch (const journal::Unreadable&) {
      if (!before_gap_) throw;
      return false;
    }
  }

  /// The room, after the last `advance`. It logs what was lost.
  SavedRoom finish() {
    const bool set_back = before_gap_ || playback_->adrift();
    SavedRoom saved = before_gap_ ? std::move(*before_gap_) : save();
    std::erase_if(saved.seats, [](auto& seat) { return !seat.entity && !seat.profile.spectator; });

    const std::uint64_t tick = saved.state.ticks;
    log_info("room {} is recovered from {}, at tick {} with {} seats", facts().name, plan_.file,
             tick, saved.seats.size());
    if (set_back) {
      log_error("room {} has lost all that happened after tick {}: {} ticks or more", facts().name,
                tick, plan_.checkpoint_tick + plan_.ticks - tick);
    } else if (plan_.in_doubt && ticked_since_hash_) {
      log_warning(
          "room {} may differ from how it was: its last steps have no hash to show that they "
          "ran with the right world and script",
          facts().name);
    } else if (plan_.damaged && hashes_match_) {
      log_warning("room {} has lost none of its play, only the replay of its damaged journal",
                  facts().name);
    }
    if (!hashes_match_) {
      log_warning("room {} may differ from how it was: the steps since its last checkpoint {}",
                  facts().name,
                  plan_.header.rules_version() == journal::kRulesVersion
                      ? "do not give their hashes"
                      : "ran under other rules");
    }
    return saved;
  }

 private:
  bool follow_plan() {
    if (next_entry_ == plan_.entries.size()) return false;
    const auto& entry = plan_.entries[next_entry_++];
    const auto* record = std::get_if<RecoveryPlan::Record>(&entry);
    if (record == nullptr) return cross(std::get<RecoveryPlan::Gap>(entry));
    playback_->give(journal::Record{record->kind, record->offset, record->packed});
    return true;
  }

  bool cross(const RecoveryPlan::Gap& gap) {
    // A checkpoint adds nothing to the steps before it, so the loss of one leaves no doubt.
    if (gap.kind != journal::RecordKind::kCheckpoint && !before_gap_) before_gap_ = save();
    if (gap.kind == journal::RecordKind::kScript) {
      playback_->give(plan_.present_script);
    } else {
      playback_->pass_checkpoint();
    }
    return gap.kind != journal::RecordKind::kSteps;
  }

  void ticked(const sim::TickReport& /*report*/) override { ticked_since_hash_ = true; }

  void hashed(std::uint64_t recorded) override {
    ticked_since_hash_ = false;
    if (recorded == simulation_->world().hash()) {
      before_gap_.reset();
    } else if (before_gap_) {
      refuted_ = true;
    } else {
      hashes_match_ = false;
    }
  }

  [[nodiscard]] SavedRoom save() const {
    return {simulation_->world().save(), playback_->seats(), simulation_->script(),
            simulation_->has_may_join()};
  }

  RecoveryPlan plan_;
  script::Host nobody_;  ///< What the script said, it said the first time.
  std::optional<Simulation> simulation_;
  std::optional<Playback> playback_;
  std::size_t next_entry_ = 0;
  std::optional<SavedRoom> before_gap_;  ///< Until a hash bears out the steps after that gap.
  bool refuted_ = false;                 ///< One did not.
  bool hashes_match_ = true;
  bool ticked_since_hash_ = false;
};

Recovery::Recovery(Disk& disk, const HostedWorlds& worlds, const config::Limits& limits,
                   JournalWriter& writer)
    : writer_{&writer} {
  for (RecoveryPlan& plan : plan_recoveries(disk, worlds, limits, writer)) {
    expected_.push_back({plan.facts, std::move(plan.people)});
    waiting_.push_back(std::make_unique<RoomRecovery>(std::move(plan)));
  }
}

Recovery::~Recovery() = default;

bool Recovery::take_turn(const std::function<bool()>& goes_on) {
  std::unique_lock lock{mutex_};
  if (waiting_.empty()) return false;
  std::unique_ptr<RoomRecovery> room = std::move(waiting_.front());
  waiting_.pop_front();
  lock.unlock();
  try {
    while (room->advance()) {
      if (goes_on()) continue;
      lock.lock();
      waiting_.push_back(std::move(room));
      return true;
    }
    auto saved = std::make_shared<SavedRoom>(room->finish());
    writer_->metrics().rooms_recovered.add();
    outcomes_.post({room->facts(), std::move(saved)});
  } catch (const std::exception& error) {
    log_error("room {} is lost: {}", room->facts().name, error.what());
    writer_->queue().post({room->facts().seed, 0, UnrecoverableEntry{error.what()}});
    outcomes_.post({room->facts(), nullptr});
  }
  return true;
}

}  // namespace sidestep::server
