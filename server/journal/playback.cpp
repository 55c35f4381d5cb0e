#include "server/journal/playback.hpp"

#include <algorithm>

#include "config/error.hpp"
#include "protocol/journal/table_codec.hpp"
#include "server/journal/room_codec.hpp"

namespace sidestep::server {
namespace {

template <class Work>
void with_script_faults_as_unreadable(Work work) {
  try {
    work();
  } catch (const config::Error& error) {
    throw journal::Unreadable{std::string{"its script does not load: "} + error.what()};
  }
}

Profile profile_with_options(const stored::Seat& seat) {
  Profile profile = from_stored(seat).profile;
  profile.options = seat.options();
  return profile;
}

}  // namespace

Playback::Playback(const JournalFile& file, std::size_t checkpoint, Simulation& simulation,
                   PlaybackObserver& observer)
    : records_{file.records()},
      simulation_{&simulation},
      observer_{&observer},
      next_record_{checkpoint} {
  std::size_t script = checkpoint;
  while (records_[script].kind != journal::RecordKind::kScript) --script;
  give(records_[script]);
  advance();
}

bool Playback::advance() {
  if (next_step_ < steps_.steps_size()) {
    with_script_faults_as_unreadable([this] { take(steps_.steps(next_step_++)); });
  } else if (next_record_ < records_.size()) {
    give(records_[next_record_++]);
  } else {
    return false;
  }
  return true;
}

void Playback::give(const journal::Record& record) {
  if (record.kind == journal::RecordKind::kScript) {
    script_ = from_stored(journal::parse<stored::Script>(record));
  } else if (record.kind == journal::RecordKind::kCheckpoint) {
    const auto checkpoint = journal::parse<stored::Checkpoint>(record);
    with_script_faults_as_unreadable([&] { reach(from_stored(checkpoint, script_)); });
    (void)seats_.read_inputs(checkpoint.inputs(), 0);
  } else if (record.kind == journal::RecordKind::kSteps) {
    steps_ = journal::parse<stored::Steps>(record);
    next_step_ = 0;
  }
}

void Playback::reach(SavedRoom saved) {
  seats_ = SeatTable{saved.seats};
  observer_->checkpoint_read(saved);
  if (!std::exchange(adrift_, false)) {
    const sim::WorldState replayed = simulation_->world().save();
    observer_->checkpoint_reached(saved.state, replayed);
    // To go on without restoring is the harder test of the steps that follow.
    if (replayed == saved.state) return;
  }
  if (!simulation_->restore(saved.state, saved.script)) {
    throw journal::Unreadable{"its checkpoint at tick " + std::to_string(saved.state.ticks) +
                              " is impossible in its world"};
  }
  for (const SavedSeat& seat : saved.seats) observer_->seated(seat);
}

void Playback::take(const stored::Step& step) {
  if (adrift_) return;
  if (step.unrepeatable()) {
    adrift_ = true;
    observer_->skipped();
  } else if (step.has_tick()) {
    const auto tick = static_cast<std::uint32_t>(simulation_->world().ticks() + 1);
    const std::vector<sim::PlayerIntent> inputs = seats_.read_inputs(step.tick(), tick);
    observer_->ticked(simulation_->tick(inputs, source_of(step.tick().messages())));
  } else if (step.has_ask()) {
    simulation_->may_join(profile_with_options(step.ask().applicant()),
                          {step.ask().players(), step.ask().spectators()});
  } else if (step.has_join()) {
    join(step.join());
  } else if (step.has_leave()) {
    simulation_->leave(person_in(seats_.at(step.leave().seat())),
                       source_of(step.leave().last_words()), step.leave().reason() == kMovedReason);
    seats_.remove(step.leave().seat());
  } else if (step.has_chat()) {
    observer_->chatted(seats_.at(step.chat().seat()), {.text = step.chat().text()});
  } else if (step.has_drop()) {
    simulation_->set_connected(person_in(seats_.at(step.drop())), false);
  } else if (step.has_resume()) {
    simulation_->set_connected(person_in(seats_.at(step.resume())), true);
  } else if (step.has_command()) {
    simulation_->command({step.command().name(), step.command().value(), step.command().key()});
  } else if (step.has_transfer_refusal()) {
    const stored::TransferRefusal& refusal = step.transfer_refusal();
    simulation_->refuse_transfer(seats_.at(refusal.seat()).entity,
                                 {refusal.code(), refusal.message()});
  } else if (step.has_reload()) {
    simulation_->reload(script_);
  } else if (step.has_hash()) {
    observer_->hashed(step.hash());
  }
}

MessageSource Playback::source_of(const StoredMessages& stored) const {
  if (stored.empty()) return {};
  return [this, messages = seats_.read_messages(stored)] {
    for (const HeardMessage& message : messages) {
      if (const auto* line = std::get_if<SpokenLine>(&message)) {
        hear(*line);
      } else {
        simulation_->hear(std::get<PlayerMessage>(message));
      }
    }
  };
}

void Playback::hear(const SpokenLine& line) const {
  const std::optional<script::Chat> chat = simulation_->hear(line);
  if (!chat) return;
  observer_->chatted(*std::ranges::find(seats_.seats(), line.speaker, person_in<SavedSeat>), *chat);
}

void Playback::join(const stored::Seat& stored) {
  SavedSeat seat{from_stored(stored).profile};
  Profile joiner = profile_with_options(stored);
  joiner.save = journal::read_table(stored.save());
  if (joiner.spectator) {
    seat.spectator = simulation_->spectate(joiner);
  } else {
    const std::variant<sim::EntityId, NoSpace> joined = simulation_->join(joiner);
    if (const auto* entity = std::get_if<sim::EntityId>(&joined)) seat.entity = *entity;
  }
  observer_->seated(seat);
  seats_.add(std::move(seat));
}

}  // namespace sidestep::server
