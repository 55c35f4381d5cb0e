#include "server/rooms/room.hpp"

#include "config/error.hpp"
#include "server/core/log.hpp"
#include "server/rooms/input_source.hpp"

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

Room::Room(RoomFacts facts, const SavedRoom* saved, JournalQueue* journal, WorkerServices& services)
    : facts_{std::move(facts)},
      services_{&services},
      output_{facts_, tick_, services},
      simulation_{facts_.world, facts_.seed, name_for_script(facts_), services.limits, output_},
      capturer_{simulation_.world(), *facts_.world},
      replicator_{services.limits},
      members_{world(), replicator_},
      messages_{facts_,
                tick_,
                services,
                members_,
                simulation_,
                output_,
                [this](const Member& member, const std::string& text) {
                  announce_chat(member.profile, member.entity, text);
                  if (recorder_) recorder_->chatted(member.profile.id, text);
                }} {
  if (const Recording* recording = facts_.world->recording.get()) {
    input_ =
        std::make_unique<RecordedInput>(*recording, simulation_, messages_, capturer_,
                                        [this](const SavedSeat& seat, const std::string& text) {
                                          announce_chat(seat.profile, seat.entity, text);
                                        });
  } else if (saved != nullptr) {
    restore(*saved);
  } else {
    simulation_.start();
  }
  tick_ = static_cast<std::uint32_t>(world().ticks());
  if (tick_ > 0) moves_refused_ = refusals_in(world());
  replicator_.announce(capturer_.capture_tick(tick_, {}));
  send_script_messages();
  if (journal != nullptr) {
    recorder_ = std::make_unique<Recorder>(
        facts_, simulation_, saved != nullptr ? saved->seats : std::vector<SavedSeat>{}, *journal,
        services.metrics);
  }
  if (!input_)
    input_ = std::make_unique<LiveInput>(simulation_, messages_, output_, recorder_.get());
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
  member.session.emplace(connection, std::move(link), facts_.world->data.tick_rate, *services_);
  member.presses = {};
  if (known == nullptr) {
    if (std::optional<DisconnectNotice> fault = profile.spectator ? std::nullopt : spawn(member)) {
      member.session->cut(std::move(*fault));
    }
    if (recorder_) recorder_->joined({profile, member.entity});
  }
  replicator_.greet(member, wire_id(world().find(member.entity)), tick_);
  send_script_messages();
  return member;
}

std::optional<DisconnectNotice> Room::spawn(Member& member) {
  const std::variant<sim::EntityId, NoSpace> joined = simulation_.join(member.profile);
  if (const auto* lack = std::get_if<NoSpace>(&joined)) {
    return DisconnectNotice{
        DisconnectReason::REASON_NO_SPACE,
        *lack == NoSpace::kNoFreeGround
            ? "the map has no free ground left"
            : fmt::format("the room has reached limits.entities ({})", services_->limits.entities)};
  }
  member.entity = std::get<sim::EntityId>(joined);
  capturer_.name(member.entity, member.profile.name);
  return std::nullopt;
}

void Room::remove(PlayerId player, const std::string& reason, Time now) {
  Member* member = members_.find(player);
  if (member == nullptr) return;
  std::vector<PlayerMessage> heard;
  const MessageSource last_words = [&](const DeliverMessage& deliver) {
    heard = messages_.hear_last_words(*member, deliver, now);
  };
  if (member->entity) {
    simulation_.leave_with(member->entity, last_words);
  } else {
    last_words([](const PlayerMessage&) { return false; });
  }
  if (recorder_) recorder_->left(player, reason, heard);
  members_.remove(*member);
  send_script_messages();
}

void Room::reload(std::shared_ptr<const ScriptSource> script) {
  try {
    output_.forget_failures();
    if (facts_.world->recording || !simulation_.reload(std::move(script))) return;
    log_info("room {} has a new script", name());
    if (recorder_) recorder_->reloaded();
  } catch (const config::Error& error) {
    services_->metrics.script_failures[script::Fault::kError].add();
    log_error("room {} keeps its old script, as it does its old map: {}", name(), error.what());
  }
  send_script_messages();
}

void Room::simulate(Time now) {
  ++tick_;
  const sim::TickReport report = input_->play_tick(members_.take_inputs(), now);
  replicator_.announce(capturer_.capture_tick(tick_, report.hits));
  send_script_messages();
  services_->metrics.hits.add(report.hits.size());
  services_->metrics.stale_claims.add(report.stale_claims);
  report_refused_moves();
}

void Room::publish(Time now) {
  if (recorder_) recorder_->pass_time(now);
  replicator_.publish(capturer_.capture_frame(tick_, members_), now);
}

void Room::announce_chat(const Profile& speaker, sim::EntityId entity, const std::string& text) {
  const SharedMessage message = chat_message(speaker.name, wire_id(world().find(entity)), text);
  replicator_.tell_unless_behind(std::array{AddressedMessage{.message = message}});
}

void Room::note(const std::string& text) {
  if (recorder_) recorder_->note(text);
}

void Room::wind_up(Time now) {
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
  log_warning("room {}: at tick {}, a chain of moves reached the engine's limit", name(), tick_);
  services_->metrics.moves_refused.add(total - moves_refused_);
  moves_refused_ = total;
}

}  // namespace sidestep::server
