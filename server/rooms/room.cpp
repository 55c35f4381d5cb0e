#include "server/rooms/room.hpp"

#include "config/error.hpp"
#include "script/players.hpp"
#include "server/journal/playback.hpp"
#include "server/journal/recorder.hpp"
#include "server/rooms/delivery.hpp"

namespace sidestep::server {
namespace {

/// A recording's script must see the name that it saw the first time.
const std::string& name_for_script(const RoomFacts& room) {
  return room.world->recording ? room.world->recording->file->header().room() : room.name;
}

std::uint64_t refusals_in(const sim::World& world) {
  return world.refusals().moves + world.refusals().changes;
}

}  // namespace

/// Plays a journal in place of the members' inputs, until it ends. They only watch, and chat.
struct Room::Replay final : PlaybackObserver {
  Replay(Room& owner, const Recording& recording)
      : room{owner}, playback{*recording.file, recording.checkpoint, owner.simulation_, *this} {}

  sim::TickReport play_tick(const TakenInputs& taken, Time now) {
    if (taken.any_inbox_busy) room.messages_.hear_all(now);
    const std::uint64_t before = room.world().ticks();
    while (!ended && room.world().ticks() == before) {
      ended = !playback.advance();
      if (ended) room.announce_chat({}, {}, {.text = "The recording ends here."});
    }
    return std::exchange(last_report, {});
  }

  void seated(const SavedSeat& seat) override {
    room.capturer_.name(seat.entity, seat.profile.name);
  }
  void chatted(const SavedSeat& seat, const script::Chat& chat) override {
    room.announce_chat(seat.profile, seat.entity, chat);
  }
  void ticked(const sim::TickReport& report) override { last_report = report; }

  Room& room;
  sim::TickReport last_report;
  bool ended = false;
  Playback playback;  ///< Last, since it calls `seated` as it is made.
};

Room::Room(RoomId id, const RoomFacts& facts, const RoomOrigin& origin, RoomKeeping keeping,
           WorkerServices& services)
    : context_{facts, services, id},
      simulation_{facts.world, facts.seed, name_for_script(facts), services.limits, output_},
      messages_{context_, members_, simulation_, output_,
                [this](const Member& member, const script::Chat& chat) {
                  announce_chat(member.profile, member.entity, chat);
                  // A line that the script has read is recorded with the step's messages.
                  if (recorder_ && !simulation_.reads_chat()) {
                    recorder_->chatted(member.profile.id, chat.text);
                  }
                }},
      keeping_{keeping} {
  if (facts.world->recording) {
    replay_ = std::make_unique<Replay>(*this, *facts.world->recording);
  } else if (const auto* opening = std::get_if<Opening>(&origin)) {
    start(*opening);
  } else {
    restore(*std::get<std::shared_ptr<const SavedRoom>>(origin));
  }
  context_.tick = static_cast<std::uint32_t>(world().ticks());
  if (context_.tick > 0) moves_refused_ = refusals_in(world());
  replicator_.announce(capturer_.capture_tick(context_.tick, {}));
  if (!provisional_) start_recording();
  settle();
  // No connection outlasts the server.
  for (const auto& member : members_) set_connected(*member, false);
  settle();
}

Room::~Room() = default;

void Room::start(Opening opening) {
  provisional_ = opening.provisional;
  opening.status.is_named = context_.named;
  simulation_.start(opening);
}

void Room::restore(const SavedRoom& saved) {
  if (!simulation_.restore(saved.state, saved.script)) {
    throw std::runtime_error{"what was saved is impossible in its world"};
  }
  context_.events = saved.events;
  for (const auto& [profile, entity, spectator] : saved.seats) {
    Member& member = members_.add(profile);
    member.entity = entity;
    member.spectator = spectator;
    // Release 1.0 kept nothing of spectators in the world.
    if (profile.spectator && spectator == script::SpectatorId{}) {
      member.spectator =
          script::add_spectator(simulation_.world(), {profile.name, profile.user_id});
    }
    capturer_.name(entity, profile.name);
  }
}

void Room::confirm() {
  if (!std::exchange(provisional_, false)) return;
  start_recording();
  send_events();
}

void Room::start_recording() {
  if (keeping_.store == nullptr) return;
  std::vector<SavedSeat> seats;
  for (const auto& member : members_) {
    seats.push_back({member->profile, member->entity, member->spectator});
  }
  recorder_ = std::make_unique<Recorder>(context_.id, context_, simulation_, seats, context_.events,
                                         keeping_, context_.metrics);
}

void Room::settle() {
  send_script_messages();
  if (!replay_) dismiss_members();
  send_events();
  if (replay_) return;
  report_listing();
  if (is_closed() && members_.size() == 0) departures_.close_room(*listing_.status.closed);
}

void Room::report_listing() {
  RoomListing listing{context_.id, script::room_status(world().host_data()),
                      simulation_.has_may_join(), listing_.paused};
  if (listing == listing_) return;
  listing_ = std::move(listing);
  context_.reports.post(listing_);
  if (is_closed() && recorder_) recorder_->hurry();
}

void Room::send_events() {
  if (provisional_) return;
  for (Event& event : output_.take_events()) {
    context_.metrics.events.add();
    if (recorder_) {
      recorder_->committer().emit(std::move(event));
    } else {
      log_event(event);
      context_.reports.post(std::move(event));
    }
  }
}

void Room::let_out(Report report) {
  recorder_ ? recorder_->committer().report(std::move(report))
            : context_.reports.post(std::move(report));
}

// State goes first, so that whoever hears a message has the state that went with it.
void Room::send_script_messages() {
  replicator_.share_script(simulation_.published_script(), context_.tick);
  replicator_.send_state(capturer_.capture_state(context_.tick, members_));
  deliver_messages(output_.take_messages(), members_, replicator_);
}

void Room::reload(std::shared_ptr<const ScriptSource> script) {
  try {
    output_.forget_failures();
    if (context_.world->recording || !simulation_.reload(std::move(script))) return;
    log_info("room {} has a new script", name());
    if (recorder_) recorder_->reloaded();
  } catch (const config::Error& error) {
    context_.metrics.script_failures[script::Fault::kError].add();
    log_error("room {} keeps its old script, as it does its old map: {}", name(), error.what());
  }
  settle();
}

CommandAnswer Room::command(const Command& command) {
  if (is_closed()) return Refusal{Cause::kUnknownRoom, "the room has closed"};
  if (replay_) return Refusal{Cause::kNoCommandHandler, "a recording takes no commands"};
  if (listing_.paused) return Refusal{Cause::kStoreUnavailable, "the room waits for the store"};
  CommandResult result = simulation_.command(command);
  if (result.ran && recorder_) recorder_->commanded(command);
  settle();
  return std::move(result.answer);
}

void Room::simulate(Time now) {
  if (provisional_ || is_closed()) return;
  TakenInputs& taken = members_.take_inputs();
  if (listing_.paused) return;
  ++context_.tick;
  context_.events = 0;
  const sim::TickReport report = replay_ ? replay_->play_tick(taken, now) : play_live(taken, now);
  if (!report.hits.empty()) capturer_.capture_viewers(members_);
  replicator_.announce(capturer_.capture_tick(context_.tick, report));
  settle();
  context_.metrics.hits.add(report.hits.size());
  context_.metrics.stale_claims.add(report.stale_claims);
  report_refused_moves();
}

sim::TickReport Room::play_live(TakenInputs& taken, Time now) {
  messages_.throttle_presses(taken);
  std::vector<HeardMessage> heard;
  const auto messages = [&] {
    if (taken.any_inbox_busy) heard = messages_.hear_all(now);
  };
  const auto after_press = [&](std::size_t input, std::uint32_t button) {
    Member& member = *taken.owners[input];
    member.presses.charge(button, output_.take_cost(member.entity), member.inbox);
  };
  const sim::TickReport report =
      simulation_.tick(taken.inputs, std::cref(messages), std::cref(after_press));
  if (recorder_) recorder_->ticked(taken.inputs, heard);
  return report;
}

void Room::publish(const RoomThreads& threads, Time now) {
  if (provisional_) return;  // If `on_start` has closed it, its opener is yet to be told why.
  if (!replay_) ask_for_transfers();
  departures_.publish(threads.own, now);
  if (recorder_) {
    recorder_->pass_time(now);
    set_paused(recorder_->committer().is_held_up(), now);
  }
  if (!listing_.paused) {
    return replicator_.publish(capturer_.capture_frame(context_.tick, members_, threads), threads,
                               now);
  }
  for (const auto& member : members_) {
    if (member->session) member->session->send_messages(threads.own, now);
  }
}

// Clients are told again and again, since they get no snapshots, and give up on a silent server.
void Room::set_paused(bool paused, Time now) {
  constexpr std::chrono::seconds kRepeatInterval{1};
  if (std::exchange(listing_.paused, paused) != paused) {
    context_.reports.post(listing_);
    paused ? log_error("room {} is paused at tick {}, until the store takes what waits", name(),
                       tick())
           : log_info("room {} is no longer paused", name());
  } else if (!paused || now - pause_told_ < kRepeatInterval) {
    return;
  }
  pause_told_ = now;
  const SharedMessage message = pause_message(paused);
  for (const auto& member : members_) {
    if (member->session) member->session->tell(message);
  }
}

void Room::announce_chat(const Profile& speaker, sim::EntityId entity, const script::Chat& chat) {
  capturer_.capture_viewers(members_);
  deliver_chat(speaker, capturer_.mention_of(entity), chat, members_);
}

void Room::note(const std::string& text) {
  if (recorder_) recorder_->note(text);
}

void Room::wind_up(Time now) {
  departures_.report_moves();
  if (!recorder_) return;
  messages_.wind_up([&] { simulate(now); });
  recorder_->write_last_checkpoint();
}

void Room::close(const std::string& reason, bool saved) {
  if (recorder_) recorder_->close(reason, saved);
}

void Room::report_refused_moves() {
  const std::uint64_t total = refusals_in(world());
  if (total == moves_refused_) return;
  log_warning("room {}: at tick {}, a chain of moves reached the engine's limit", name(),
              context_.tick);
  context_.metrics.moves_refused.add(total - moves_refused_);
  moves_refused_ = total;
}

}  // namespace sidestep::server
