#include <algorithm>
#include <tuple>

#include "server/rooms/move_chains.hpp"
#include "server/rooms/room.hpp"
#include "server/rooms/spent_lines.hpp"

namespace sidestep::server {
namespace {

v1::Hit::Outcome outcome_of(const sim::Hit& hit) {
  if (hit.outcome == sim::HitOutcome::kLanded) return v1::Hit::OUTCOME_LANDED;
  return hit.outcome == sim::HitOutcome::kBlocked ? v1::Hit::OUTCOME_BLOCKED
                                                  : v1::Hit::OUTCOME_DODGED;
}

}  // namespace

void Room::greet(Member& member) {
  v1::ServerMessage message;
  message.mutable_welcome()->set_entity(wire_id(world_.find(member.entity)));
  message.mutable_welcome()->set_tick(tick_);
  member.session->tell(share(message));
  for (const SharedMessage& lines : spent_line_messages(spent_lines_, {}, tick_)) {
    member.session->tell(lines);
  }
  for (ChangedTiles::ChunkId chunk = 0; chunk < changed_tiles_.chunk_count(); ++chunk) {
    member.tiles.owe(chunk);
  }
}

void Room::announce_chat(const std::string& name, sim::EntityId speaker, const std::string& text) {
  v1::ServerMessage message;
  message.mutable_chat()->set_text(text);
  message.mutable_chat()->set_name(name);
  message.mutable_chat()->set_entity(wire_id(world_.find(speaker)));
  const SharedMessage bytes = share(message);
  for (const auto& member : members_) {
    if (member->session) member->session->tell_unless_behind(bytes);
  }
}

void Room::send_letters() {
  const std::vector<ScriptOutput::Letter> letters = output_.take_letters();
  if (letters.empty()) return;
  std::vector<std::pair<sim::EntityId, Session*>> sessions;
  for (const auto& member : members_) {
    if (member->session) sessions.emplace_back(member->entity, &*member->session);
  }
  const auto entity_of = [](const auto& entry) { return entry.first; };
  std::ranges::sort(sessions, {}, entity_of);
  for (const auto& [player, message] : letters) {
    std::span addressed{sessions};
    if (player) addressed = std::ranges::equal_range(addressed, player, {}, entity_of);
    for (const auto& [entity, session] : addressed) session->tell(message);
  }
}

void Room::announce_map_changes() {
  announce_tile_changes();
  const std::span<const sim::Line> spent = world_.spent_lines();
  if (spent.size() == spent_lines_.size()) return;
  for (const SharedMessage& lines : spent_line_messages(spent, spent_lines_, tick_)) {
    for (const auto& member : members_) {
      if (member->session) member->session->tell(lines);
    }
  }
  spent_lines_.assign(spent.begin(), spent.end());
}

// A few changes go out at once, ahead of the script's messages of the same tick.
void Room::announce_tile_changes() {
  constexpr std::size_t kFewTiles = 256;
  const std::vector<sim::Tile> tiles = world_.take_changed_tiles();
  if (tiles.empty()) return;
  const std::vector<ChangedTiles::ChunkId> chunks = changed_tiles_.add(tiles);
  const bool few = tiles.size() <= kFewTiles;
  const auto messages =
      few ? tile_change_messages(tiles, *hosted_, tick_) : std::vector<SharedMessage>{};
  const auto behind_bytes = static_cast<std::size_t>(services_->limits.queued_bytes / 4);
  for (const auto& member : members_) {
    if (!member->session) continue;
    if (few && member->session->outbox().waiting_bytes() < behind_bytes) {
      for (const SharedMessage& message : messages) member->session->tell(message);
    } else {
      for (const ChangedTiles::ChunkId chunk : chunks) member->tiles.owe(chunk);
    }
  }
}

// It queues too little to congest the room. A trickle goes on if something else has done that.
void Room::stream_tiles(Member& member) {
  Session& session = *member.session;
  const auto limit = static_cast<std::size_t>(services_->limits.queued_bytes);
  const std::size_t most_waiting = snapshots_ % 16 == 0 ? limit / 4 : limit / 16;
  if (session.is_cut() || session.outbox().waiting_bytes() >= most_waiting) return;
  const protocol::Camera& camera = member.camera;
  const sim::Cell from = sim::cell_of(camera.origin, world_.map(camera.level).tile);
  member.tiles.take_nearest(changed_tiles_, from, camera.level, [&](ChangedTiles::ChunkId chunk) {
    const std::vector<sim::Tile> tiles = changed_tiles_.tiles_of(chunk, world_);
    session.tell(tile_change_messages(tiles, *hosted_, tick_).front());
    return session.outbox().waiting_bytes() < limit / 16;
  });
}

// The frame builder still knows a target that the hit has despawned.
void Room::announce_hit(const sim::Hit& hit) {
  const protocol::Frame::Entry* target = frames_.find(hit.target);
  if (target == nullptr) return;
  v1::ServerMessage message;
  v1::Hit& out = *message.mutable_hit();
  out.set_tick(tick_);
  out.set_attacker(wire_id(world_.find(hit.attacker)));
  out.set_target(target->id);
  out.set_outcome(outcome_of(hit));
  out.set_damage(hit.damage);
  out.set_killed(hit.killed);
  const SharedMessage bytes = share(message);
  for (const auto& member : members_) {
    if (!member->session) continue;
    const bool strikes = hit.attacker && member->entity == hit.attacker;
    if (strikes || member->camera.sees(*target, member->camera.area)) {
      member->session->tell_unless_behind(bytes);
    }
  }
}

void Room::publish(Time now) {
  if (recorder_) recorder_->pass_time(now);
  send_move_chains();
  const bool snapshot_due = tick_ - frames_.frame().tick() >=
                            static_cast<std::uint32_t>(hosted_->settings.ticks_per_snapshot);
  if (snapshot_due) {
    frames_.capture(world_, tick_);
    ++snapshots_;
  }
  update_send_order();
  // When a queue or a socket's buffer fills, it must not always be the same members who miss out.
  const std::size_t first = sim::Random{tick_}.next() % std::max<std::size_t>(members_.size(), 1);
  const auto member_at = [&](std::size_t turn) {
    return members_[send_order_[turn % members_.size()]].get();
  };
  for (std::size_t turn = first; turn < first + members_.size(); ++turn) {
    sim::prefetch(member_at(turn + 2), sizeof(Member));
    if (const auto& next = member_at(turn + 1)->session) next->prefetch();
    Member* member = member_at(turn);
    if (!member->session) continue;
    if (snapshot_due) {
      aim_camera(*member);
      if (!member->tiles.empty()) stream_tiles(*member);
      member->session->send_snapshot(frames_.frame(), member->camera, world_, member->entity, now);
    } else {
      member->session->send_messages(now);
    }
  }
}

// Neighbours see the same entities, which the one before has then brought into the cache.
void Room::update_send_order() {
  constexpr std::size_t kFewestWorthSorting = 256;
  constexpr std::uint32_t kTicksBetweenSorts = 32;
  constexpr int kBandBits = 8;
  const auto count = static_cast<std::uint32_t>(members_.size());
  if (send_order_.size() > count) std::erase_if(send_order_, [&](auto at) { return at >= count; });
  for (auto at = static_cast<std::uint32_t>(send_order_.size()); at < count; ++at) {
    send_order_.push_back(at);
  }
  if (members_.size() < kFewestWorthSorting || tick_ % kTicksBetweenSorts != 0) return;
  std::vector<std::tuple<sim::LevelId, int, int, std::uint32_t>> places;
  for (const auto& member : members_) {
    const protocol::Camera& camera = member->camera;
    places.emplace_back(camera.level, camera.origin.y >> kBandBits, camera.origin.x,
                        static_cast<std::uint32_t>(places.size()));
  }
  std::ranges::sort(places);
  send_order_.clear();
  for (const auto& [level, band, x, index] : places) send_order_.push_back(index);
}

void Room::send_move_chains() {
  std::map<sim::EntityId, v1::MoveChain> chains;
  for (const auto& member : members_) {
    if (member->entity && member->session && member->session->wants_move_chains) {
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
    member->session->tell_unless_behind(share(message));
  }
}

void Room::aim_camera(Member& member) {
  const sim::Entity* own = world_.find(member.entity);
  const sim::Size view = hosted_->data.view;
  protocol::Camera& camera = member.camera;
  camera = own != nullptr ? camera_on(world_, *own, view)
                          : camera_at(world_, camera.origin, camera.level, view);
}

}  // namespace sidestep::server
