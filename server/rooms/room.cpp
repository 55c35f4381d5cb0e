#include "server/rooms/room.hpp"

#include <algorithm>

#include "config/error.hpp"
#include "server/core/log.hpp"

namespace sidestep::server {
namespace {

// How many times faster than a player a spectator's camera moves.
constexpr int kCameraPace = 3;

sim::Point first_sight(const sim::World& world) {
  const sim::LevelId level = world.game().start_level;
  for (const sim::Entity& entity : world.entities()) {
    if (entity.spec.kind != sim::kPlayerKind || entity.position.level != level) continue;
    return sim::pixel_of(entity.position);
  }
  if (!world.map(level).spawns.empty()) return world.map(level).spawns.front();
  const sim::Box map = world.map(level).bounds();
  return {(map.left + map.right) / 2, (map.top + map.bottom) / 2};
}

bool unread(const PlayerMessage& /*message*/) { return false; }

}  // namespace

Room::Room(const OpenRoom& order, WorkerServices& services)
    : name_{order.facts.name},
      hosted_{order.facts.world},
      seed_{order.facts.seed},
      services_{&services},
      output_{order.facts, tick_, services},
      simulation_{hosted_, seed_,
                  hosted_->recording ? hosted_->recording->file->header().room() : name_,
                  services.limits, output_} {
  if (const Recording* recording = hosted_->recording.get()) {
    playback_.emplace(*recording->file, recording->checkpoint, simulation_,
                      static_cast<PlaybackObserver&>(*this));
  } else if (order.saved) {
    take_up(*order.saved);
  } else {
    simulation_.start();
  }
  tick_ = static_cast<std::uint32_t>(world_.ticks());
  if (tick_ > 0) moves_refused_ = world_.refusals().moves + world_.refusals().changes;
  announce_map_changes();
  send_letters();
  if (order.journal == nullptr) return;
  recorder_.emplace(order.facts, simulation_,
                    order.saved ? order.saved->seats : std::vector<SavedSeat>{}, *order.journal,
                    services.metrics);
}

void Room::take_up(const SavedRoom& saved) {
  if (!simulation_.restore(saved.state, saved.script)) {
    throw std::runtime_error{"what was saved is impossible in its world"};
  }
  for (const SavedSeat& seat : saved.seats) {
    add_member(seat.profile).entity = seat.entity;
    seated(seat);
  }
}

Member& Room::add_member(const Profile& profile) {
  const protocol::Camera camera{.origin = first_sight(world_), .level = world_.game().start_level};
  return *members_.emplace_back(std::make_unique<Member>(Member{profile, {}, camera}));
}

Member& Room::connect(const Profile& profile, ConnectionId connection,
                      std::unique_ptr<ClientLink> link) {
  const auto known = std::ranges::find(members_, profile.id, [](auto& m) { return m->profile.id; });
  const bool newcomer = known == members_.end();
  Member& member = newcomer ? add_member(profile) : **known;
  member.session.emplace(connection, std::move(link), hosted_->data.tick_rate, *services_);
  member.presses = {};
  if (newcomer) {
    if (std::optional<DisconnectNotice> fault = profile.spectator ? std::nullopt : spawn(member)) {
      member.session->cut(std::move(*fault));
    }
    if (recorder_) recorder_->joined({profile, member.entity});
  }
  greet(member);
  send_letters();
  return member;
}

std::optional<DisconnectNotice> Room::spawn(Member& member) {
  const std::variant<sim::EntityId, NoSpace> joined = simulation_.join(member.profile);
  if (const auto* lack = std::get_if<NoSpace>(&joined)) {
    return DisconnectNotice{
        v1::Disconnect::REASON_NO_SPACE,
        *lack == NoSpace::kNoFreeGround
            ? "the map has no free ground left"
            : fmt::format("the room has reached limits.entities ({})", services_->limits.entities)};
  }
  member.entity = std::get<sim::EntityId>(joined);
  frames_.name(member.entity, member.profile.name);
  return std::nullopt;
}

void Room::remove(PlayerId player, const std::string& reason, Time now) {
  const auto known = std::ranges::find(members_, player, [](auto& m) { return m->profile.id; });
  if (known == members_.end()) return;
  Member& member = **known;
  std::vector<PlayerMessage> heard;
  const MessageSource last_words = [&](const DeliverMessage& deliver) {
    heard = hear_last_words(member, deliver, now);
  };
  if (member.entity) {
    simulation_.leave_with(member.entity, last_words);
  } else {
    last_words(unread);
  }
  if (recorder_) recorder_->left(player, reason, heard);
  members_.erase(known);
  send_letters();
}

void Room::reload(std::shared_ptr<const ScriptSource> script) {
  try {
    output_.forget_failures();
    if (hosted_->recording || !simulation_.reload(std::move(script))) return;
    log_info("room {} has a new script", name_);
    if (recorder_) recorder_->reloaded();
  } catch (const config::Error& error) {
    services_->metrics.script_failures[script::Fault::kError].add();
    log_error("room {} keeps its old script, as it does its old map: {}", name_, error.what());
  }
  send_letters();
}

void Room::simulate(Time now) {
  ++tick_;
  play_tick(now);
  announce_map_changes();
  send_letters();
  report_refused_moves();
}

bool Room::take_inputs() {
  inputs_.clear();
  input_owners_.clear();
  bool any_inbox_busy = false;
  for (const auto& member : members_) {
    any_inbox_busy |= !member->inbox.is_at_rest();
    if (!member->session) continue;
    const sim::Intent input = member->session->take_input();
    if (member->profile.spectator) {
      pan_camera(*member, input.stick);
    } else if (member->entity) {
      inputs_.push_back({member->entity, input});
      input_owners_.push_back(member.get());
    }
  }
  throttle_presses();
  return any_inbox_busy;
}

void Room::play_tick(Time now) {
  const bool any_inbox_busy = take_inputs();
  std::vector<PlayerMessage> heard;
  std::size_t letters_charged = 0;
  const auto messages = [&](const DeliverMessage& deliver) {
    if (any_inbox_busy) heard = hear_all(deliver, now);
    letters_charged = output_.letter_count();
  };
  if (hosted_->recording) {
    messages(unread);
    return play_back_tick();
  }
  const auto after_press = [&](std::size_t input, std::uint32_t button) {
    Member& member = *input_owners_[input];
    const std::size_t first = std::exchange(letters_charged, output_.letter_count());
    member.presses.charge(button, output_.bytes_for_others(first, member.entity), member.inbox);
  };
  ticked(simulation_.tick_with(inputs_, std::cref(messages), std::cref(after_press)));
  if (recorder_) recorder_->ticked(inputs_, heard);
}

void Room::play_back_tick() {
  for (const std::uint64_t before = world_.ticks(); playback_ && world_.ticks() == before;) {
    if (playback_->advance()) continue;
    playback_.reset();
    announce_chat("", {}, "The recording ends here.");
  }
}

void Room::seated(const SavedSeat& seat) { frames_.name(seat.entity, seat.profile.name); }

void Room::chatted(const SavedSeat& seat, const std::string& text) {
  announce_chat(seat.profile.name, seat.entity, text);
}

void Room::ticked(const sim::TickReport& report) {
  for (const sim::Hit& hit : report.hits) announce_hit(hit);
  services_->metrics.hits.add(report.hits.size());
  services_->metrics.stale_claims.add(report.stale_claims);
}

void Room::note(const std::string& text) {
  if (recorder_) recorder_->note(text);
}

void Room::wind_up(Time now) {
  if (!recorder_) return;
  winding_up_ = true;
  if (std::ranges::any_of(members_, [](auto& member) { return member->inbox.size() > 0; })) {
    for (const auto& member : members_) admission_.admit_last_words(member->inbox, tick_);
    simulate(now);
    for (const auto& member : members_) report_unheard(*member);
  }
  recorder_->write_last_checkpoint();
}

void Room::close(const std::string& reason, bool saved) {
  if (recorder_) recorder_->close(reason, saved);
}

void Room::pan_camera(Member& spectator, sim::Stick stick) {
  const sim::Game& game = world_.game();
  const std::int64_t pace =
      (game.entity_kinds[sim::kPlayerKind].spec.speed.whole() + 1) * kCameraPace;
  const auto pan = [&](int from, int tilt, int low, int high) {
    return static_cast<int>(
        std::clamp<std::int64_t>(from + tilt * pace / sim::kFullTilt, low, high));
  };
  const sim::Box map = world_.map(game.start_level).bounds();
  sim::Point& at = spectator.camera.origin;
  at = {pan(at.x, stick.x, map.left, map.right), pan(at.y, stick.y, map.top, map.bottom)};
}

void Room::report_refused_moves() {
  const std::uint64_t total = world_.refusals().moves + world_.refusals().changes;
  if (total == moves_refused_) return;
  log_warning("room {}: at tick {}, a chain of moves reached the engine's limit", name_, tick_);
  services_->metrics.moves_refused.add(total - moves_refused_);
  moves_refused_ = total;
}

}  // namespace sidestep::server
