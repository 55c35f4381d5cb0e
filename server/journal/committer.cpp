#include "server/journal/committer.hpp"

#include "script/saves.hpp"
#include "server/journal/room_codec.hpp"
#include "server/journal/stored_rooms.hpp"
#include "server/store/events.hpp"
#include "server/store/saves.hpp"

namespace sidestep::server {
namespace {

// A room's checkpoints come no faster than this, so that no large room keeps the store to itself.
constexpr double kCheckpointBytesPerSecond = 8e6;

// A walk through many small tables waits for memory at each. A level at a time, those waits
// overlap.
void prefetch_tables(std::vector<const sim::Table*> level) {
  while (!level.empty()) {
    for (const sim::Table* table : level) {
      if (!table->empty()) __builtin_prefetch(&*table->begin());
    }
    for (const sim::Table* table : std::exchange(level, {})) {
      for (const auto& [key, value] : *table) {
        if (value.table() != nullptr) level.push_back(value.table());
        if (value.string() != nullptr) __builtin_prefetch(value.string());
      }
    }
  }
}

}  // namespace

Time next_flush_after(Time now) {
  constexpr std::chrono::milliseconds kInterval{500};
  return now - now.time_since_epoch() % kInterval + kInterval;
}

/// The room fills it in, and the store's thread then has it to itself.
struct Committer::Commit {
  void write(Database& database, const config::Settings& settings) {
    const std::string uid = uid_of_room(facts.seed);
    if (!steps.empty()) add_steps_to(database, uid);
    if (!checkpoint) return;
    if (!encoded) {
      prefetch_tables({&checkpoint->state.host_data});
      encoded = to_stored_room(facts, *checkpoint, *seats, inputs, settings.limits);
    }
    has_new_script ? put_room_and_assets(database, *encoded, facts.world, checkpoint->script)
                   : put_room(database, *encoded);
    write_saves(database, uid);
    for (const std::string& user_id : released) release_save(database, user_id, uid);
    // One who passes through keeps their resume secret, so they are taken in first.
    for (const Digest& resume : taken_in) take_arrival(database, to_hex(resume));
    for (const Arrival& arrival : sent_off) {
      add_arrival(database, to_hex(arrival.profile.resume), arrival_record(arrival));
    }
    if (settings.webhook.url.empty()) return;
    for (const Event& event : events) add_event(database, event);
  }

  void write_saves(Database& database, std::string_view uid) const {
    std::vector<const sim::Table*> tables;
    tables.reserve(saves.size());
    for (const auto& [user_id, save] : saves) tables.push_back(&save);
    prefetch_tables(std::move(tables));
    for (const auto& [user_id, save] : saves) write_save(database, user_id, uid, save);
  }

  void add_steps_to(Database& database, std::string_view uid) const {
    server::add_steps(database, uid, number, steps_record(steps));
  }

  void let_out(StoreQueue& store) {
    store.metrics.saves_written.add(saves.size());
    for (const Event& event : events) log_event(event);
    if (!events.empty()) store.on_events();
    for (Report& report : reports) store.report(std::move(report));
  }

  RoomFacts facts;
  std::int64_t number = 0;
  std::string steps;                    ///< Empty if there is a checkpoint.
  std::optional<SavedRoom> checkpoint;  ///< Without its seats.
  std::shared_ptr<const std::string> seats;
  stored::Tick inputs;
  bool has_new_script = false;
  std::optional<StoredRoom> encoded;  ///< Kept, since a full store is tried again and again.

  std::vector<std::pair<std::string, sim::Table>> saves;
  std::vector<std::string> released;
  std::vector<Digest> taken_in;
  std::vector<Arrival> sent_off;
  std::vector<Event> events;
  std::vector<Report> reports;
};

Committer::Committer(RoomId room, RoomFacts facts, const Simulation& simulation, StoreQueue& store)
    : room_{room},
      facts_{std::move(facts)},
      simulation_{&simulation},
      store_{&store},
      next_{std::make_shared<Commit>()},
      committed_saves_{saves()} {}

Committer::~Committer() = default;

const sim::Table& Committer::saves() const {
  return script::all_saves(simulation_->world().host_data());
}

void Committer::add_steps(std::string_view steps) {
  if (!needs_checkpoint_) next_->steps += steps;
}

void Committer::need_checkpoint() {
  needs_checkpoint_ = true;
  next_->steps.clear();
}

void Committer::note_output(std::size_t bytes) {
  need_checkpoint();
  output_bytes_ += bytes;
}

void Committer::emit(Event event) {
  note_output(sizeof event + event.data.size());
  next_->events.push_back(std::move(event));
}

void Committer::open_save(const std::string& user_id, const sim::Table& save) {
  need_checkpoint();
  committed_saves_.set(user_id, save);
}

void Committer::close_save(const std::string& user_id, const sim::Table& save) {
  note_output(save.weight());
  hurry();
  if (committed_saves_.get(user_id) != sim::Value{save}) next_->saves.emplace_back(user_id, save);
  committed_saves_.set(user_id, {});
  next_->released.push_back(user_id);
}

void Committer::take_in(const Profile& transferred) {
  note_output(sizeof(Digest));
  next_->taken_in.push_back(transferred.resume);
}

void Committer::send_off(const Arrival& arrival) {
  note_output(sizeof arrival + arrival.profile.data.size());
  hurry();
  next_->sent_off.push_back(arrival);
}

void Committer::report(Report report) {
  const auto* answered = std::get_if<CommandAnswered>(&report);
  const auto* answer = answered != nullptr ? std::get_if<std::string>(&answered->answer) : nullptr;
  output_bytes_ += sizeof report + (answer != nullptr ? answer->size() : 0);
  hurry();
  next_->reports.push_back(std::move(report));
}

bool Committer::is_due(Time now) {
  now_ = now;
  if (!needs_checkpoint_ && saves().hash() != committed_saves_.hash()) need_checkpoint();
  if (!is_under_way()) {
    waiting_since_.reset();
    return (is_urgent_ || now >= due_) && (!needs_checkpoint_ || now >= next_checkpoint_allowed_);
  }
  const bool has_output = output_bytes_ > 0 || saves().hash() != committed_saves_.hash();
  if (!waiting_since_ && (last_had_output_ || has_output)) waiting_since_ = now;
  return false;
}

bool Committer::is_held_up() const {
  const config::StoreSettings& bounds = store_->settings.store;
  return waiting_since_ && (now_ - *waiting_since_ >= from_seconds(bounds.pause_seconds) ||
                            static_cast<std::int64_t>(output_bytes_) >= bounds.pause_bytes);
}

void Committer::take_checkpoint(const SeatTable& seats, std::uint32_t events) {
  next_->steps.clear();
  SavedRoom& saved = next_->checkpoint.emplace(SavedRoom{
      .state = simulation_->world().save(), .script = simulation_->script(), .events = events});
  leave_out_saves(saved);
  if (!seats_) seats_ = std::make_shared<const std::string>(seats_field(seats.seats()));
  next_->seats = seats_;
  next_->inputs = seats.held_inputs();
  next_->has_new_script = std::exchange(committed_script_, saved.script) != saved.script;
  saves().for_each_difference(committed_saves_,
                              [&](const sim::Key& key, const sim::Value& save, const sim::Value&) {
                                const auto* user_id = std::get_if<std::string>(&key);
                                if (user_id != nullptr && !save.is_nil())
                                  next_->saves.emplace_back(*user_id, *save.table());
                              });
  committed_saves_ = saves();
  std::size_t bytes = bytes_taken_by(saved) + seats_->size();
  for (const auto& [user_id, save] : next_->saves) bytes += save.weight();
  next_checkpoint_allowed_ =
      now_ + from_seconds(static_cast<double>(bytes) / kCheckpointBytesPerSecond);
}

void Committer::commit(const SeatTable& seats, std::uint32_t events) {
  due_ = next_flush_after(now_);
  if (std::exchange(needs_checkpoint_, false) || saves() != committed_saves_) {
    take_checkpoint(seats, events);
  }
  if (!next_->checkpoint && next_->steps.empty() && next_->reports.empty()) return;
  last_had_output_ = std::exchange(output_bytes_, 0) > 0 || !next_->saves.empty();
  next_->facts = facts_;
  next_->number = static_cast<std::int64_t>(++commits_begun_);
  const std::shared_ptr<Commit> made = std::exchange(next_, std::make_shared<Commit>());
  const auto work = [made, progress = progress_, store = store_](Database& database) {
    if (!progress->has_failed) made->write(database, store->settings);
  };
  const auto done = [made, progress = progress_, store = store_,
                     room = room_](const std::optional<Refusal>& failure) {
    if (failure && !std::exchange(progress->has_failed, true)) store->report(RoomFailed{room});
    if (!progress->has_failed) made->let_out(*store);
    ++progress->commits_ended;
  };
  store_->post({.work = work, .done = done, .is_urgent = std::exchange(is_urgent_, false)});
}

}  // namespace sidestep::server
