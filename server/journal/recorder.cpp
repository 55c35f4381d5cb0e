#include "server/journal/recorder.hpp"

#include <cmath>

#include "server/core/log.hpp"
#include "server/journal/room_codec.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::milliseconds kFlushInterval{500};
constexpr std::chrono::seconds kStuckAfter{5};
// No longer than a crash may set a room back.
constexpr std::chrono::milliseconds kOutcomeInterval{900};

std::size_t bytes_taken_by(const SavedRoom& room) {
  const sim::WorldState& state = room.state;
  std::size_t bytes = state.entities.size() * sizeof(sim::Entity) +
                      state.characters.numbers.size() * sizeof(std::int64_t) +
                      state.overlay.size() * sizeof(sim::Tile) + state.room_data.weight() +
                      state.host_data.weight();
  for (const sim::EntityTables& tables : state.tables) {
    bytes += tables.data.weight() + tables.properties.weight() + tables.host_data.weight();
  }
  for (const SavedSeat& seat : room.seats) bytes += sizeof seat + seat.profile.data.size();
  return bytes;
}

}  // namespace

Recorder::Recorder(RoomFacts facts, const Simulation& simulation,
                   const std::vector<SavedSeat>& seats, JournalQueue& queue, Metrics& metrics)
    : facts_{std::move(facts)},
      simulation_{&simulation},
      queue_{&queue},
      metrics_{&metrics},
      ticks_per_checkpoint_{static_cast<std::uint64_t>(
          std::ceil(queue.settings.checkpoint_seconds * facts_.world->data.tick_rate))},
      seats_{seats},
      unrepeatable_failures_{simulation.unrepeatable_failures()} {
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

void Recorder::joined(const SavedSeat& seat, const std::string& options) {
  stored::Step& step = *steps_.add_steps();
  *step.mutable_join() = to_stored(seat);
  step.mutable_join()->set_options(options);
  seats_.add(seat);
  flush_due_ = {};  // Until it is written, a crash would cost them their seat.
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
  flush();
}

void Recorder::left(PlayerId player, const std::string& reason,
                    std::span<const HeardMessage> last_words) {
  stored::Step& step = *steps_.add_steps();
  stored::Leave& leave = *step.mutable_leave();
  leave.set_seat(seats_.place_of(player));
  leave.set_reason(reason);
  seats_.write_messages(last_words, *leave.mutable_last_words());
  seats_.remove(leave.seat());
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
  if (in_gap_) return;
  if (world.ticks() % facts_.world->data.tick_rate == 0) steps_.add_steps()->set_hash(world.hash());
  if (world.ticks() % ticks_per_checkpoint_ == 0) write_checkpoint();
}

void Recorder::reloaded() {
  flush();
  if (may_post()) queue_->post({facts_.seed, 0, ScriptEntry{simulation_->script()}});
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
  write_outcome_if_due();
}

// A script may fail in every tick. A playback passes over all the steps up to the checkpoint.
void Recorder::write_outcome_if_due() {
  if (!owes_outcome_ || in_gap_ || now_ < outcome_due_) return;
  outcome_due_ = now_ + kOutcomeInterval;
  write_checkpoint();
}

void Recorder::pass_time(Time now) {
  now_ = now;
  write_outcome_if_due();
  if (!in_gap_ && *checkpoint_wanted_ && now >= retry_due_) {
    retry_due_ = now + kFlushInterval;
    write_checkpoint();
  }
  if (now < flush_due_) return;
  flush_due_ = now + kFlushInterval;
  const std::uint64_t rounds = queue_->rounds;
  if (std::exchange(rounds_seen_, rounds) != rounds) round_seen_at_ = now;
  writer_is_stuck_ = now - round_seen_at_ > kStuckAfter;
  flush();
  if (!in_gap_) return;
  const auto calm_bytes = static_cast<std::size_t>(queue_->settings.queued_bytes / 2);
  if (writer_is_stuck_ || queue_->queued_bytes > calm_bytes) {
    metrics_->journal_failures[JournalFailure::kSlow].add();
  } else {
    write_checkpoint();
  }
}

void Recorder::close(const std::string& reason, bool saved) {
  note((saved ? "saved: " : kClosedNote) + reason);
  if (!in_gap_) queue_->post({facts_.seed, 0, StepsEntry{steps_.SerializeAsString()}});
  queue_->post({facts_.seed, 0, ClosingEntry{saved, in_gap_}});
}

void Recorder::flush() {
  if (steps_.steps().empty()) return;
  if (may_post()) {
    std::string steps = steps_.SerializeAsString();
    queue_->post({facts_.seed, sizeof(JournalEntry) + steps.size(), StepsEntry{std::move(steps)}});
  }
  steps_.Clear();
}

// It is posted however full the queue is, but `flush` starts a gap, in which none is asked for.
void Recorder::write_checkpoint(bool last) {
  const bool was_in_gap = in_gap_;
  flush();
  if (in_gap_ && !was_in_gap && !last) return;
  *checkpoint_wanted_ = false;
  owes_outcome_ = false;
  SavedRoom room{simulation_->world().save(), seats_.seats(), simulation_->script()};
  seats_ = SeatTable{room.seats};
  const std::size_t bytes = sizeof(JournalEntry) + bytes_taken_by(room);
  queue_->post({facts_.seed, bytes,
                CheckpointEntry{facts_, std::move(room), std::exchange(in_gap_, false), last,
                                checkpoint_wanted_}});
}

bool Recorder::may_post() {
  if (in_gap_) return false;
  const auto most_bytes = static_cast<std::size_t>(queue_->settings.queued_bytes);
  if (!writer_is_stuck_ && queue_->queued_bytes < most_bytes) return true;
  in_gap_ = true;
  metrics_->journal_failures[JournalFailure::kSlow].add();
  log_error("room {} is NOT being recorded: the disk is too slow, and {}", facts_.name,
            writer_is_stuck_ ? "has kept the journals waiting for 5 seconds"
                             : fmt::format("journal.queued_bytes ({}) are waiting", most_bytes));
  return false;
}

}  // namespace sidestep::server
