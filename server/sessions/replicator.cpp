#include "server/sessions/replicator.hpp"

#include <algorithm>
#include <tuple>

#include "sim/core/random.hpp"

namespace sidestep::server {

constexpr TableId kScriptTable{protocol::Scope::SCOPE_SCRIPT};

void Replicator::greet(Recipient& recipient, std::uint32_t entity, const CapturedTick& last) {
  recipient.session->tell(welcome_message(entity, last.tick));
  for (const SharedMessage& lines : spent_line_messages(last.spent_lines, {}, last.tick)) {
    recipient.session->tell(lines);
  }
  for (ChangedTiles::ChunkId chunk = 0; chunk < changed_tiles_.chunk_count(); ++chunk) {
    recipient.tiles.owe(chunk);
  }
  if (script_) state_of(*recipient.session).offer(kScriptTable, script_, last.tick);
}

void Replicator::share_script(const SharedVersion& script, std::uint32_t tick) {
  if (script_ == script) return;
  script_ = script;
  for (Recipient* each : recipients_) {
    if (each->session) state_of(*each->session).offer(kScriptTable, script_, tick);
  }
}

void Replicator::tell(std::span<const AddressedMessage> messages,
                      void (Session::*how)(const SharedMessage&)) {
  const auto entity_of = [](const auto& entry) { return entry.first; };
  std::vector<std::pair<sim::EntityId, Session*>> by_entity;  // Made when it is first needed.
  for (const auto& [player, message, echo] : messages) {
    if (!player) {
      for (Recipient* each : recipients_) {
        if (each->session) (*each->session.*how)(echo.or_else(message, each->entity));
      }
      continue;
    }
    if (by_entity.empty()) {
      for (Recipient* each : recipients_) {
        if (each->session) by_entity.emplace_back(each->entity, &*each->session);
      }
      std::ranges::sort(by_entity, {}, entity_of);
    }
    const auto found = std::ranges::lower_bound(by_entity, player, {}, entity_of);
    if (found == by_entity.end() || found->first != player) continue;
    (found->second->*how)(echo.or_else(message, player));
  }
}

StateStream& Replicator::state_of(Session& session) const {
  if (!session.state) {
    session.state = std::make_unique<StateStream>(queue_limit_, session.link().is_reliable());
  }
  return *session.state;
}

void Replicator::send_state(const CapturedState& captured) {
  if (!captured.is_used) return;
  ChangeCache changes;
  for (Recipient* each : recipients_) {
    if (!each->session) continue;
    StateStream& state = state_of(*each->session);
    const OwnTables& own = each->tables;
    state.offer({protocol::Scope::SCOPE_ROOM}, captured.room, captured.tick);
    state.offer({protocol::Scope::SCOPE_TEAM}, own.team, captured.tick);
    state.offer({protocol::Scope::SCOPE_PRIVATE}, own.private_state.version(), captured.tick);
    state.send(*each->session, changes);
  }
}

void Replicator::announce(const CapturedTick& captured) {
  for (const CapturedHit& hit : captured.hits) announce_hit(hit);
  if (!captured.tiles.empty()) announce_tiles(captured.tiles, captured.tick);
  for (const SharedMessage& lines : captured.newly_spent) {
    tell(std::array{AddressedMessage{.message = lines}});
  }
}

void Replicator::announce_hit(const CapturedHit& hit) {
  for (Recipient* each : recipients_) {
    if (!each->session) continue;
    const protocol::Camera& camera = each->view.camera;
    const bool strikes = hit.attacker.id != 0 && hit.attacker.id == camera.viewer.entity;
    if (!(strikes || camera.frames(hit.place, camera.area)) || !each->may_know_of(hit.target))
      continue;
    each->session->tell_unless_behind(each->may_know_of(hit.attacker) ? hit.message
                                                                      : hit.without_attacker);
  }
}

// A few changes go out at once, ahead of the script's messages of the same tick.
void Replicator::announce_tiles(std::span<const sim::Tile> tiles, std::uint32_t tick) {
  constexpr std::size_t kFewTiles = 256;
  const std::vector<ChangedTiles::ChunkId> chunks = changed_tiles_.add(tiles);
  const bool few = tiles.size() <= kFewTiles;
  const auto messages = few ? tile_change_messages(tiles, tick) : std::vector<SharedMessage>{};
  for (Recipient* each : recipients_) {
    if (!each->session) continue;
    if (few && each->session->outbox().waiting_bytes() < queue_limit_ / 4) {
      for (const SharedMessage& message : messages) each->session->tell(message);
    } else {
      for (const ChangedTiles::ChunkId chunk : chunks) each->tiles.owe(chunk);
    }
  }
}

// It queues too little to congest the room. A trickle goes on if something else has done that.
void Replicator::stream_tiles(Recipient& recipient, std::uint32_t tick) const {
  Session& session = *recipient.session;
  const std::size_t most_waiting = queue_limit_ / (snapshots_ % 16 == 0 ? 4 : 16);
  if (session.is_cut() || session.outbox().waiting_bytes() >= most_waiting) return;
  const Viewpoint& view = recipient.view;
  recipient.tiles.take_nearest(
      changed_tiles_, view.cell, view.camera.level, [&](ChangedTiles::ChunkId chunk) {
        session.tell(tile_change_messages(changed_tiles_.tiles_of(chunk), tick).front());
        return session.outbox().waiting_bytes() < queue_limit_ / 16;
      });
}

void Replicator::publish(const CapturedFrame& captured, const RoomThreads& threads, Time now) {
  tell(captured.move_chains, &Session::tell_unless_behind);
  if (captured.frame != nullptr) ++snapshots_;
  update_send_order(captured.tick);
  // When a queue or a socket's buffer fills, it must not always be the same clients who miss out.
  const std::size_t count = recipients_.size();
  const std::size_t start = sim::Random{captured.tick}.next() % std::max<std::size_t>(count, 1);
  const auto recipient_at = [&](std::size_t turn) {
    return recipients_[send_order_[(start + turn) % count]];
  };
  ChangeCache changes;
  const auto send_stretch = [&](std::size_t first, std::size_t last, const LinkOutputs& outputs) {
    for (std::size_t turn = first; turn < last; ++turn) {
      // Another thread may be busy with those after the last.
      if (turn + 2 < last) sim::prefetch(recipient_at(turn + 2), sizeof(Recipient));
      if (turn + 1 < last) {
        if (const auto& next = recipient_at(turn + 1)->session) next->prefetch_to_send();
      }
      Recipient& each = *recipient_at(turn);
      if (!each.session) continue;
      if (captured.frame != nullptr) {
        send_snapshot(each, captured, changes, outputs, now);
      } else {
        each.session->send_messages(outputs, now);
      }
    }
  };
  threads.for_each_stretch(count, send_stretch);
  if (captured.frame != nullptr) for_viewers_ = ViewerMessages{captured.frame->tick()};
}

// Entities' tables are offered only with a snapshot of the same frame, since only then is it known
// what the client sees.
void Replicator::send_snapshot(Recipient& recipient, const CapturedFrame& captured,
                               ChangeCache& changes, const LinkOutputs& outputs, Time now) const {
  Session& session = *recipient.session;
  if (session.state) session.state->adapt(session, now);
  if (!recipient.tiles.empty()) stream_tiles(recipient, captured.tick);
  const Viewpoint& view = recipient.view;
  ViewerMessages::Chosen last_words = for_viewers_.of_those_gone(session, *captured.frame);
  if (!session.write_snapshot(*captured.frame, view.camera, view.own, now)) return;
  if (const std::span<const SharedVersion> large = captured.large_properties; !large.empty()) {
    session.snapshots().for_each_in_view([&](std::uint32_t index, std::uint32_t id) {
      if (index >= large.size() || !large[index]) return;
      state_of(session).offer({protocol::Scope::SCOPE_ENTITY, id}, large[index], captured.tick);
    });
  }
  if (session.state) {
    session.state->withdraw_other_entities(captured.tick);
    session.state->send(session, changes);
  }
  for_viewers_.tell(session, recipient.entity, std::move(last_words));
  session.send_snapshot(outputs, now);
}

// Neighbours see the same entities, which the one before has then brought into the cache.
void Replicator::update_send_order(std::uint32_t tick) {
  constexpr std::size_t kFewestWorthSorting = 256;
  constexpr std::uint32_t kTicksBetweenSorts = 32;
  constexpr int kBandBits = 8;
  const auto count = static_cast<std::uint32_t>(recipients_.size());
  if (send_order_.size() > count) std::erase_if(send_order_, [&](auto at) { return at >= count; });
  for (auto at = static_cast<std::uint32_t>(send_order_.size()); at < count; ++at) {
    send_order_.push_back(at);
  }
  if (count < kFewestWorthSorting || tick % kTicksBetweenSorts != 0) return;
  std::vector<std::tuple<sim::LevelId, int, int, std::uint32_t>> places;
  for (const Recipient* each : recipients_) {
    const protocol::Camera& camera = each->view.camera;
    places.emplace_back(camera.level, camera.origin.y >> kBandBits, camera.origin.x,
                        static_cast<std::uint32_t>(places.size()));
  }
  std::ranges::sort(places);
  send_order_.clear();
  for (const auto& [level, band, x, index] : places) send_order_.push_back(index);
}

}  // namespace sidestep::server
