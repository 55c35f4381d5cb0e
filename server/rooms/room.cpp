#include "server/rooms/room.hpp"

#include "config/error.hpp"
#include "server/core/log.hpp"
#include "server/journal/playback.hpp"
#include "server/journal/recorder.hpp"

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
      if (ended) room.announce_chat({}, {}, "The recording ends here.");
    }
    return std::exchange(last_report, {});
  }

  void seated(const SavedSeat& seat) override {
    room.capturer_.name(seat.entity, seat.profile.name);
  }
  void chatted(const SavedSeat& seat, const std::string& text) override {
    room.announce_chat(seat.profile, seat.entity, text);
  }
  void ticked(const sim::TickReport& report) override { last_report = report; }

  Room& room;
  sim::TickReport last_report;
  bool ended = false;
  Playback playback;  ///< Last, since it calls `seated` as it is made.
};

Room::Room(const RoomFacts& facts, const SavedRoom* saved, JournalQueue* journal,
           WorkerServices& services)
    : context_{facts, services},
      simulation_{facts.world, facts.seed, name_for_script(facts), services.limits, output_},
      messages_{context_, members_, simulation_, output_,
                [this](const Member& member, const std::string& text) {
                  announce_chat(member.profile, member.entity, text);
                  if (recorder_) recorder_->chatted(member.profile.id, text);
                }} {
  if (facts.world->recording) {
    replay_ = std::make_unique<Replay>(*this, *facts.world->recording);
  } else if (saved != nullptr) {
    restore(*saved);
  } else {
    simulation_.start();
  }
  context_.tick = static_cast<std::uint32_t>(world().ticks());
  if (context_.tick > 0) moves_refused_ = refusals_in(world());
  replicator_.announce(capturer_.capture_tick(context_.tick, {}));
  send_script_messages();
  if (journal != nullptr) {
    recorder_ = std::make_unique<Recorder>(
        facts, simulation_, saved != nullptr ? saved->seats : std::vector<SavedSeat>{}, *journal,
        services.metrics);
  }
}

Room::~Room() = default;

void Room::restore(const SavedRoom& saved) {
  if (!simulation_.restore(saved.state, saved.script)) {
    throw std::runtime_error{"what was saved is impossible in its world"};
  }
  for (const SavedSeat& seat : saved.seats) {
    members_.add(seat.profile).entity = seat.entity;
    capturer_.name(seat.entity, seat.profile.name);
  }
}

Member& Room::connect(const Profile& profile, ConnectionId connection,
                      std::unique_ptr<ClientLink> link) {
  Member* known = members_.find(profile.id);
  Member& member = known != nullptr ? *known : members_.add(profile);
  member.session.emplace(connection, std::move(link), context_.world->data.tick_rate, context_);
  member.presses = {};
  if (known == nullptr) {
    if (!profile.spectator) spawn(member);
    if (recorder_) recorder_->joined({profile, member.entity});
  }
  replicator_.greet(member, wire_id(world().find(member.entity)), capturer_.last_tick());
  send_script_messages();
  return member;
}

void Room::spawn(Member& member) {
  const std::variant<sim::EntityId, NoSpace> joined = simulation_.join(member.profile);
  if (const auto* lack = std::get_if<NoSpace>(&joined)) {
    return member.session->cut({DisconnectReason::REASON_NO_SPACE, lack->why});
  }
  member.entity = std::get<sim::EntityId>(joined);
  capturer_.name(member.entity, member.profile.name);
}

void Room::remove(PlayerId player, const std::string& reason, Time now) {
  Member* member = members_.find(player);
  if (member == nullptr) return;
  std::vector<PlayerMessage> heard;
  const MessageSource last_words = [&] { heard = messages_.hear_last_words(*member, now); };
  if (member->entity) {
    simulation_.leave(member->entity, last_words);
  } else {
    last_words();
  }
  if (recorder_) recorder_->left(player, reason, heard);
  members_.remove(*member);
  send_script_messages();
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
  send_script_messages();
}

void Room::simulate(Time now) {
  ++context_.tick;
  TakenInputs& taken = members_.take_inputs();
  const sim::TickReport report = replay_ ? replay_->play_tick(taken, now) : play_live(taken, now);
  replicator_.announce(capturer_.capture_tick(context_.tick, report.hits));
  send_script_messages();
  context_.metrics.hits.add(report.hits.size());
  context_.metrics.stale_claims.add(report.stale_claims);
  report_refused_moves();
}

sim::TickReport Room::play_live(TakenInputs& taken, Time now) {
  messages_.throttle_presses(taken);
  std::vector<PlayerMessage> heard;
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

void Room::publish(Time now) {
  if (recorder_) recorder_->pass_time(now);
  replicator_.publish(capturer_.capture_frame(context_.tick, members_), now);
}

void Room::announce_chat(const Profile& speaker, sim::EntityId entity, const std::string& text) {
  const SharedMessage message = chat_message(speaker.name, wire_id(world().find(entity)), text);
  replicator_.tell(std::array{AddressedMessage{.message = message}}, &Session::tell_unless_behind);
}

void Room::note(const std::string& text) {
  if (recorder_) recorder_->note(text);
}

void Room::wind_up(Time now) {
  if (!recorder_) return;
  messages_.wind_up([&] { simulate(now); });
  recorder_->write_checkpoint(/*last=*/true);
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
