#include "server/journal/recorder.hpp"

#include <cmath>

#include "protocol/journal/table_codec.hpp"
#include "server/journal/room_codec.hpp"

namespace sidestep::server {
namespace {

// No longer than a crash may set a room back.
constexpr std::chrono::milliseconds kOutcomeInterval{900};

}  // namespace

Recorder::Recorder(RoomId room, const RoomFacts& facts, const Simulation& simulation,
                   const std::vector<SavedSeat>& seats, const std::uint32_t& events,
                   RoomKeeping keeping, Metrics& metrics)
    : simulation_{&simulation},
      events_{&events},
      tick_rate_{static_cast<std::uint64_t>(facts.world->data.tick_rate)},
      ticks_per_checkpoint_{static_cast<std::uint64_t>(std::ceil(
          keeping.store->settings.journal.checkpoint_seconds * facts.world->data.tick_rate))},
      committer_{room, facts, simulation, *keeping.store},
      seats_{seats},
      unrepeatable_failures_{simulation.unrepeatable_failures()} {
  if (keeping.journal != nullptr) journal_.emplace(facts, *keeping.journal, metrics);
  write_checkpoint();
}

void Recorder::asked(const Profile& applicant, SeatCounts others) {
  stored::Step& step = *steps_.add_steps();
  stored::Ask& ask = *step.mutable_ask();
  *ask.mutable_applicant() = to_stored(SavedSeat{applicant});
  ask.mutable_applicant()->set_options(applicant.options);
  ask.set_players(others.players);
  ask.set_spectators(others.spectators);
  end_step(step);
}

void Recorder::joined(SavedSeat seat) {
  Profile& profile = seat.profile;
  stored::Step& step = *steps_.add_steps();
  stored::Seat& join = *step.mutable_join() = to_stored(seat);
  join.set_options(std::exchange(profile.options, {}));
  if (profile.holds_save) {
    committer_.open_save(profile.user_id, profile.save);
    journal::write_table(std::exchange(profile.save, {}), *join.mutable_save());
  }
  seats_.add(std::move(seat));
  committer_.note_seats_changed();
  // Until it is written, a crash would cost them their seat.
  flush_due_ = {};
  committer_.hurry();
  end_step(step);
}

void Recorder::set_connected(PlayerId player, bool connected) {
  stored::Step& step = *steps_.add_steps();
  const std::uint32_t seat = seats_.place_of(player);
  connected ? step.set_resume(seat) : step.set_drop(seat);
  end_step(step);
}

void Recorder::commanded(const Command& command) {
  stored::Step& step = *steps_.add_steps();
  stored::Command& stored = *step.mutable_command();
  stored.set_name(command.name);
  stored.set_value(command.value);
  stored.set_key(command.key);
  end_step(step);
  committer_.need_checkpoint();
  hurry();
}

void Recorder::transfer_refused(PlayerId player, const script::TransferRefusal& refusal) {
  stored::Step& step = *steps_.add_steps();
  stored::TransferRefusal& stored = *step.mutable_transfer_refusal();
  stored.set_seat(seats_.place_of(player));
  stored.set_code(refusal.code);
  stored.set_message(refusal.message);
  end_step(step);
}

void Recorder::left(PlayerId player, const std::string& reason,
                    std::span<const HeardMessage> last_words) {
  stored::Step& step = *steps_.add_steps();
  stored::Leave& leave = *step.mutable_leave();
  leave.set_seat(seats_.place_of(player));
  leave.set_reason(reason);
  seats_.write_messages(last_words, *leave.mutable_last_words());
  seats_.remove(leave.seat());
  committer_.note_seats_changed();
  end_step(step);
}

void Recorder::chatted(PlayerId player, const std::string& text) {
  stored::Chat& chat = *steps_.add_steps()->mutable_chat();
  chat.set_seat(seats_.place_of(player));
  chat.set_text(text);
}

void Recorder::ticked(std::span<const sim::PlayerIntent> inputs,
                      std::span<const HeardMessage> messages) {
  const sim::World& world = simulation_->world();
  stored::Step& step = *steps_.add_steps();
  seats_.write_inputs(inputs, static_cast<std::uint32_t>(world.ticks()), *step.mutable_tick());
  seats_.write_messages(messages, *step.mutable_tick()->mutable_messages());
  end_step(step);
  if (world.ticks() % tick_rate_ == 0) steps_.add_steps()->set_hash(world.hash());
  if (world.ticks() % ticks_per_checkpoint_ == 0) write_checkpoint();
}

void Recorder::reloaded() {
  flush();
  if (journal_) journal_->add_script(simulation_->script());
  committer_.need_checkpoint();
  stored::Step& step = *steps_.add_steps();
  step.set_reload(true);
  end_step(step);
}

void Recorder::note(const std::string& text) { steps_.add_steps()->set_note(text); }

void Recorder::end_step(stored::Step& step) {
  const std::uint64_t failures = simulation_->unrepeatable_failures();
  if (std::exchange(unrepeatable_failures_, failures) == failures) return;
  step.set_unrepeatable(true);
  owes_outcome_ = true;
  committer_.need_checkpoint();
  write_outcome_if_due();
}

// A script may fail in every tick. A playback passes over all the steps up to the checkpoint.
void Recorder::write_outcome_if_due() {
  if (!owes_outcome_ || now_ < outcome_due_) return;
  outcome_due_ = now_ + kOutcomeInterval;
  write_checkpoint();
}

void Recorder::hurry() {
  flush();
  committer_.hurry();
}

void Recorder::pass_time(Time now) {
  now_ = now;
  write_outcome_if_due();
  if (journal_ && journal_->is_asked_for_checkpoint(now)) write_checkpoint();
  if (now >= flush_due_) {
    flush_due_ = next_flush_after(now);
    const bool ends_gap = journal_ && journal_->watch_writer(now);
    flush();
    if (ends_gap) write_journal_checkpoint();
  }
  if (!committer_.is_due(now)) return;
  flush();
  committer_.commit(seats_, *events_);
}

void Recorder::write_last_checkpoint() {
  flush();
  if (journal_) write_journal_checkpoint(/*last=*/true);
  committer_.need_checkpoint();
  committer_.commit(seats_, *events_);
}

void Recorder::close(const std::string& reason, bool saved) {
  note((saved ? "saved: " : kClosedNote) + reason);
  if (journal_) journal_->close(steps_.SerializeAsString(), saved);
}

void Recorder::flush() {
  if (steps_.steps().empty()) return;
  std::string steps = steps_.SerializeAsString();
  steps_.Clear();
  committer_.add_steps(steps);
  if (journal_) journal_->add_steps(std::move(steps));
}

void Recorder::write_checkpoint() {
  flush();
  owes_outcome_ = false;
  committer_.need_checkpoint();
  if (journal_ && !journal_->in_gap()) write_journal_checkpoint();
}

// Inputs start afresh here, so the store's steps could not go on from its own last checkpoint.
void Recorder::write_journal_checkpoint(bool last) {
  committer_.need_checkpoint();
  SavedRoom room{.state = simulation_->world().save(),
                 .seats = seats_.seats(),
                 .script = simulation_->script(),
                 .events = *events_};
  seats_ = SeatTable{room.seats};
  journal_->add_checkpoint(std::move(room), last);
}

}  // namespace sidestep::server
