#include "server/journal/room_recovery.hpp"

#include <algorithm>

#include "script/saves.hpp"
#include "server/core/log.hpp"

namespace sidestep::server {

bool RoomRecovery::advance() {
  if (!playback_) {
    const RoomFacts& facts = plan_.facts;
    simulation_.emplace(facts.world, facts.seed, facts.name, plan_.limits,
                        static_cast<script::Host&>(*this));
    playback_.emplace(*simulation_, static_cast<PlaybackObserver&>(*this));
    playback_->give(plan_.script);
  }
  try {
    return !refuted_ && (playback_->advance() || follow_plan());
  } catch (const journal::Unreadable&) {
    const bool is_past_checkpoint = plan_.source == RecoveryPlan::Source::kStore && next_entry_ > 1;
    if (!before_gap_ && !is_past_checkpoint) throw;
    refuted_ = true;
    return false;
  }
}

SavedRoom RoomRecovery::finish() {
  if (plan_.source == RecoveryPlan::Source::kStore && has_strayed()) {
    before_gap_ = checkpoint_;
    before_gap_->has_may_join = simulation_->has_may_join();
    hashes_match_ = true;
  }
  const bool set_back = before_gap_ || playback_->adrift();
  SavedRoom saved = before_gap_ ? std::move(*before_gap_) : save();
  std::erase_if(saved.seats, [](auto& seat) { return !seat.entity && !seat.profile.spectator; });
  if (plan_.source == RecoveryPlan::Source::kSleep) {
    // Only a room that failed has anybody left in it.
    expel_if(saved, [](const SavedSeat&) { return true; });
    return saved;
  }
  // Their saves are another store's.
  if (plan_.source == RecoveryPlan::Source::kJournal) {
    expel_if(saved, [](const SavedSeat& seat) { return seat.profile.holds_save; });
  }
  log_outcome(saved, set_back);
  return saved;
}

bool RoomRecovery::has_strayed() const {
  return refuted_ || !hashes_match_ || has_emitted_ ||
         script::all_saves(simulation_->world().host_data()) !=
             script::all_saves(checkpoint_->state.host_data);
}

// `on_leave` could move things between the room and saves that it can no longer write.
void RoomRecovery::expel_if(SavedRoom& saved, const std::function<bool(const SavedSeat&)>& goes) {
  if (std::ranges::none_of(saved.seats, goes)) return;
  if (!simulation_->restore(saved.state, saved.script)) {
    throw journal::Unreadable{"what was saved is impossible in its world"};
  }
  for (const SavedSeat& seat : saved.seats) {
    if (goes(seat)) simulation_->expel(person_in(seat));
  }
  std::erase_if(saved.seats, goes);
  saved.state = simulation_->world().save();
}

void RoomRecovery::log_outcome(const SavedRoom& saved, bool set_back) const {
  const std::string& name = plan_.facts.name;
  const std::uint64_t tick = saved.state.ticks;
  log_info("room {} is recovered from {}, at tick {} with {} seats", name, plan_.file, tick,
           saved.seats.size());
  if (set_back) {
    log_error("room {} has lost all that happened after tick {}: {} ticks or more", name, tick,
              plan_.checkpoint_tick + plan_.ticks - tick);
  } else if (plan_.in_doubt && ticked_since_hash_) {
    log_warning(
        "room {} may differ from how it was: its last steps have no hash to show that they "
        "ran with the right world and script",
        name);
  } else if (plan_.damaged && hashes_match_) {
    log_warning("room {} has lost none of its play, only the replay of its damaged journal", name);
  }
  if (!hashes_match_) {
    log_warning("room {} may differ from how it was: the steps since its last checkpoint {}", name,
                plan_.header.rules_version() == journal::kRulesVersion ? "do not give their hashes"
                                                                       : "ran under other rules");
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

void RoomRecovery::checkpoint_read(SavedRoom& saved) {
  sim::Table saves = script::all_saves(saved.state.host_data);
  for (const auto& [user_id, save] : plan_.saves) saves.set(sim::view_of(user_id), save);
  script::set_all_saves(saved.state.host_data, std::move(saves));
  checkpoint_ = saved;
}

void RoomRecovery::ticked(const sim::TickReport& /*report*/) { ticked_since_hash_ = true; }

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
  const sim::World& world = simulation_->world();
  const bool is_at_checkpoint = checkpoint_ && checkpoint_->state.ticks == world.ticks();
  return {world.save(), playback_->seats(), simulation_->script(), simulation_->has_may_join(),
          is_at_checkpoint ? checkpoint_->events : 0};
}

}  // namespace sidestep::server
