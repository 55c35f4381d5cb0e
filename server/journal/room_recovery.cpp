#include "server/journal/room_recovery.hpp"

#include "server/core/log.hpp"
#include "server/journal/room_codec.hpp"

namespace sidestep::server {

RoomRecovery::RoomRecovery(RecoveryPlan plan, const config::Limits& limits)
    : plan_{std::move(plan)},
      facts_{plan_.header.room(), plan_.header.named(), plan_.header.seed(), plan_.world},
      limits_{limits_for_playback(plan_.header.has_limits() ? plan_.header.limits()
                                                            : to_stored(limits))} {}

bool RoomRecovery::advance() {
  if (!playback_) {
    simulation_.emplace(facts_.world, facts_.seed, facts_.name, limits_, nobody_);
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

bool RoomRecovery::follow_plan() {
  if (next_entry_ == plan_.entries.size()) return false;
  const auto& entry = plan_.entries[next_entry_++];
  const auto* record = std::get_if<RecoveryPlan::Record>(&entry);
  if (record == nullptr) return cross(std::get<RecoveryPlan::Gap>(entry));
  playback_->give(journal::Record{record->kind, record->offset, record->packed});
  return true;
}

bool RoomRecovery::cross(const RecoveryPlan::Gap& gap) {
  // A checkpoint adds nothing to the steps before it, so the loss of one leaves no doubt.
  if (gap.kind != journal::RecordKind::kCheckpoint && !before_gap_) before_gap_ = save();
  if (gap.kind == journal::RecordKind::kScript) {
    playback_->give(plan_.present_script);
  } else {
    playback_->pass_checkpoint();
  }
  return gap.kind != journal::RecordKind::kSteps;
}

void RoomRecovery::hashed(std::uint64_t recorded) {
  ticked_since_hash_ = false;
  if (recorded == simulation_->world().hash()) {
    before_gap_.reset();
  } else if (before_gap_) {
    refuted_ = true;
  } else {
    hashes_match_ = false;
  }
}

SavedRoom RoomRecovery::save() const {
  return {simulation_->world().save(), playback_->seats(), simulation_->script()};
}

SavedRoom RoomRecovery::finish() {
  const bool set_back = before_gap_ || playback_->adrift();
  SavedRoom saved = before_gap_ ? std::move(*before_gap_) : save();
  std::erase_if(saved.seats, [](auto& seat) { return !seat.entity && !seat.profile.spectator; });

  const std::uint64_t tick = saved.state.ticks;
  log_info("room {} is recovered from {}, at tick {} with {} seats", facts_.name, plan_.file, tick,
           saved.seats.size());
  if (set_back) {
    log_error("room {} has lost all that happened after tick {}: {} ticks or more", facts_.name,
              tick, plan_.checkpoint_tick + plan_.ticks - tick);
  } else if (plan_.in_doubt && ticked_since_hash_) {
    log_warning(
        "room {} may differ from how it was: its last steps have no hash to show that they "
        "ran with the right world and script",
        facts_.name);
  } else if (plan_.damaged && hashes_match_) {
    log_warning("room {} has lost none of its play, only the replay of its damaged journal",
                facts_.name);
  }
  if (!hashes_match_) {
    log_warning("room {} may differ from how it was: the steps since its last checkpoint {}",
                facts_.name,
                plan_.header.rules_version() == journal::kRulesVersion ? "do not give their hashes"
                                                                       : "ran under other rules");
  }
  return saved;
}

}  // namespace sidestep::server
