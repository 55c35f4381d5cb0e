#include "server/rooms/room.hpp"

#include <algorithm>

#include "config/error.hpp"
#include "server/log/log.hpp"
#include "server/rooms/move_chains.hpp"
#include "server/rooms/spent_lines.hpp"
#include "server/rooms/tile_changes.hpp"

namespace sidestep::server {
namespace {

// About as much of a link as sending a snapshot reads.
constexpr std::size_t kLinkBytes = 384;

void prefetch(const void* start, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += 64) {
    __builtin_prefetch(static_cast<const char*>(start) + at);
  }
}

constexpr std::size_t kMostChatBytes = 1024;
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

v1::Hit::Outcome outcome_of(const sim::Hit& hit) {
  if (hit.outcome == sim::HitOutcome::kLanded) return v1::Hit::OUTCOME_LANDED;
  return hit.outcome == sim::HitOutcome::kBlocked ? v1::Hit::OUTCOME_BLOCKED
                                                  : v1::Hit::OUTCOME_DODGED;
}

}  // namespace

Room::Room(const OpenRoom& order, Workshop& workshop)
    : name_{order.name},
      hosted_{order.world},
      seed_{order.seed},
      workshop_{&workshop},
      outlet_{order, tick_, workshop},
      simulation_{order.world, order.seed, order.name, workshop.limits, outlet_} {
  simulation_.start();
  send_letters();
}

Member& Room::connect(const Profile& profile, ConnectionId connection, std::unique_ptr<Link> link) {
  const auto known = std::ranges::find(members_, profile.id, [](auto& m) { return m->profile.id; });
  const bool newcomer = known == members_.end();
  Member& member = newcomer ? *members_.emplace_back(std::make_unique<Member>()) : **known;
  member.session.emplace(connection, std::move(link), hosted_->data.tick_rate, *workshop_);
  if (newcomer) {
    member.profile = profile;
    member.camera = {.origin = first_sight(world_), .level = world_.game().start_level};
    if (std::optional<Farewell> fault = profile.spectator ? std::nullopt : spawn(member)) {
      member.session->cut(std::move(*fault));
    }
  }
  greet(member);
  send_letters();
  return member;
}

std::optional<Farewell> Room::spawn(Member& member) {
  const std::variant<sim::EntityId, NoSpace> joined = simulation_.join(member.profile);
  if (const auto* lack = std::get_if<NoSpace>(&joined)) {
    return Farewell{
        v1::Disconnect::REASON_NO_SPACE,
        *lack == NoSpace::kNoFreeGround
            ? "the map has no free ground left"
            : fmt::format("the room has reached limits.entities ({})", workshop_->limits.entities)};
  }
  member.entity = std::get<sim::EntityId>(joined);
  scene_.name(member.entity, member.profile.name);
  return std::nullopt;
}

void Room::greet(Member& member) {
  v1::ServerMessage message;
  message.mutable_welcome()->set_entity(wire_id(world_.find(member.entity)));
  message.mutable_welcome()->set_tick(tick_);
  member.session->tell(message.SerializeAsString());
  for (const std::string& changes : tile_change_messages(world_.tile_overlay(), tick_)) {
    member.session->tell(changes);
  }
  for (const std::string& lines : spent_line_messages(spent_lines_, {}, tick_)) {
    member.session->tell(lines);
  }
}

void Room::remove(PlayerId player) {
  const auto known = std::ranges::find(members_, player, [](auto& m) { return m->profile.id; });
  if (known == members_.end()) return;
  if ((*known)->entity) simulation_.leave((*known)->entity, (*known)->unheard);
  members_.erase(known);
  send_letters();
}

void Room::reload(std::shared_ptr<const ScriptSource> script) {
  try {
    outlet_.forget_failures();
    if (simulation_.reload(std::move(script))) log_info("room {} has a new script", name_);
  } catch (const config::Error& error) {
    workshop_->metrics.script_failures[ScriptFault::kError].add();
    log_error("room {} keeps its old script, as it does its old map: {}", name_, error.what());
  }
  send_letters();
}

void Room::receive(Member& member, std::string_view packet, Time arrived) {
  for (Said& said : member.session->receive(packet, arrived)) {
    if (auto* custom = std::get_if<CustomMessage>(&said)) {
      member.unheard.push_back({member.entity, std::move(custom->name), std::move(custom->value)});
    } else {
      chat(member, std::get<ChatLine>(said).text, arrived);
    }
  }
}

void Room::chat(Member& speaker, const std::string& text, Time now) {
  if (text.size() > kMostChatBytes) {
    speaker.session->refuse({Cause::kMessageTooLarge, "a chat line is at most 1024 bytes"}, now);
    return;
  }
  v1::ServerMessage message;
  message.mutable_chat()->set_text(text);
  message.mutable_chat()->set_name(speaker.profile.name);
  message.mutable_chat()->set_entity(wire_id(world_.find(speaker.entity)));
  const std::string bytes = message.SerializeAsString();
  for (const auto& member : members_) {
    if (member->session) member->session->tell_unless_behind(bytes);
  }
}

void Room::simulate() {
  ++tick_;
  inputs_.clear();
  std::vector<PlayerMessage> messages;
  for (const auto& member : members_) {
    std::ranges::move(member->unheard, std::back_inserter(messages));
    member->unheard.clear();
    if (!member->session) continue;
    const Input input = member->session->take_input();
    if (member->profile.spectator) {
      pan_camera(*member, input.stick);
    } else if (member->entity) {
      inputs_.push_back(
          {member->entity, input.stick, input.buttons, input.pressed, input.aim, input.shown_tick});
    }
  }
  const sim::TickReport report = simulation_.tick(inputs_, messages);
  for (const sim::Hit& hit : report.hits) announce_hit(hit);
  workshop_->metrics.hits.add(report.hits.size());
  workshop_->metrics.stale_claims.add(report.stale_claims);
  announce_map_changes();
  send_letters();
  report_refused_moves();
}

void Room::pan_camera(Member& spectator, sim::Stick stick) {
  const sim::Game& game = world_.game();
  const std::int64_t pace =
      (game.entity_kinds[sim::kPlayerKind].spec.move_speed.whole() + 1) * kCameraPace;
  const auto pan = [&](int from, int tilt, int low, int high) {
    return static_cast<int>(
        std::clamp<std::int64_t>(from + tilt * pace / sim::kFullTilt, low, high));
  };
  const sim::Box map = world_.map(game.start_level).bounds();
  sim::Point& at = spectator.camera.origin;
  at = {pan(at.x, stick.x, map.left, map.right), pan(at.y, stick.y, map.top, map.bottom)};
}

void Room::send_letters() {
  for (const ScriptOutlet::Letter& letter : outlet_.take_letters()) {
    for (const auto& member : members_) {
      const bool addressed = !letter.player || letter.player == member->entity;
      if (addressed && member->session) member->session->tell(letter.message);
    }
  }
}

void Room::announce(const std::vector<std::string>& messages) {
  for (const std::string& message : messages) {
    for (const auto& member : members_) {
      if (member->session) member->session->tell(message);
    }
  }
}

void Room::announce_map_changes() {
  announce(tile_change_messages(world_.take_changed_tiles(), tick_));
  const std::span<const sim::Line> spent = world_.spent_lines();
  if (spent.size() == spent_lines_.size()) return;
  announce(spent_line_messages(spent, spent_lines_, tick_));
  spent_lines_.assign(spent.begin(), spent.end());
}

// The scene still knows a target that the hit has despawned.
void Room::announce_hit(const sim::Hit& hit) {
  const protocol::Frame::Entry* target = scene_.find(hit.target);
  if (target == nullptr) return;
  v1::ServerMessage message;
  v1::Hit& out = *message.mutable_hit();
  out.set_tick(tick_);
  out.set_attacker(wire_id(world_.find(hit.attacker)));
  out.set_target(target->id);
  out.set_outcome(outcome_of(hit));
  out.set_damage(hit.damage);
  out.set_killed(hit.killed);
  const std::string bytes = message.SerializeAsString();
  for (const auto& member : members_) {
    if (!member->session) continue;
    const bool strikes = hit.attacker && member->entity == hit.attacker;
    if (strikes || member->camera.sees(*target, member->camera.area)) {
      member->session->tell_unless_behind(bytes);
    }
  }
}

void Room::report_refused_moves() {
  const std::uint64_t total = world_.refusals().moves + world_.refusals().changes;
  if (total == moves_refused_) return;
  log_warning("room {}: at tick {}, a chain of moves reached the engine's limit", name_, tick_);
  workshop_->metrics.moves_refused.add(total - moves_refused_);
  moves_refused_ = total;
}

void Room::publish(Time now) {
  send_move_chains();
  const bool snapshot_due = tick_ - scene_.frame().tick() >=
                            static_cast<std::uint32_t>(hosted_->settings.ticks_per_snapshot);
  if (snapshot_due) scene_.capture(world_, tick_);
  // When a queue or a socket's buffer fills, it must not always be the same members who miss out.
  const std::size_t first = sim::Random{tick_}.next() % std::max<std::size_t>(members_.size(), 1);
  for (std::size_t count = 0; count < members_.size(); ++count) {
    const auto& member = members_[(first + count) % members_.size()];
    prefetch(members_[(first + count + 2) % members_.size()].get(), sizeof(Member));
    if (auto& next = members_[(first + count + 1) % members_.size()]->session) {
      prefetch(&next->link(), kLinkBytes);
    }
    if (!member->session) continue;
    if (snapshot_due) {
      send_snapshot(*member, now);
    } else {
      member->session->send_messages(now);
    }
  }
}

void Room::send_move_chains() {
  std::map<sim::EntityId, v1::MoveChain> chains;
  for (const auto& member : members_) {
    if (member->entity && member->session && member->session->wants_move_chains()) {
      chains[member->entity].set_tick(tick_);
    }
  }
  write_move_chains(world_.trace_moves(!chains.empty()), chains);
  if (chains.empty()) return;
  for (const auto& member : members_) {
    const auto chain = chains.find(member->entity);
    if (chain == chains.end() || chain->second.moves().empty()) continue;
    v1::ServerMessage message;
    *message.mutable_move_chain() = std::move(chain->second);
    member->session->tell_unless_behind(message.SerializeAsString());
  }
}

void Room::send_snapshot(Member& member, Time now) {
  const sim::Entity* own = world_.find(member.entity);
  const sim::Size view = hosted_->data.view;
  protocol::Camera& camera = member.camera;
  camera = own != nullptr ? camera_on(world_, *own, view)
                          : camera_at(world_, camera.origin, camera.level, view);
  member.session->send_snapshot(scene_.frame(), camera, world_, member.entity, now);
}

}  // namespace sidestep::server
