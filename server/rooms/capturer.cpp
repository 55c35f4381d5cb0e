#include "server/rooms/capturer.hpp"

#include "server/rooms/move_chains.hpp"
#include "server/simulation/visibility.hpp"

namespace sidestep::server {

Capturer::Capturer(sim::World& world, const HostedWorld& hosted)
    : world_{&world},
      hosted_{&hosted},
      sight_{hosted.settings.line_of_sight ? std::make_optional<protocol::LineOfSight>(world.game())
                                           : std::nullopt},
      // Long enough to outlast a few lost snapshots.
      spawns_{static_cast<std::uint32_t>(
          std::max(hosted.data.tick_rate / 4, 3 * hosted.settings.ticks_per_snapshot))} {}

const CapturedTick& Capturer::capture_tick(std::uint32_t tick, const sim::TickReport& report) {
  tick_.tick = tick;
  tick_.hits.clear();
  for (const sim::Hit& hit : report.hits) capture_hit(hit);
  spawns_.add(tick, report.spawns);
  tick_.tiles = world_->take_changed_tiles();
  if (sight_) sight_->update(*world_, tick_.tiles);
  for (sim::Tile& tile : tick_.tiles) tile.kind = hosted_->public_tile_kinds[tile.level][tile.kind];
  tick_.newly_spent.clear();
  const std::span<const sim::Line> spent = world_->spent_lines();
  if (spent.size() != tick_.spent_lines.size()) {
    tick_.newly_spent = spent_line_messages(spent, tick_.spent_lines, tick);
    tick_.spent_lines.assign(spent.begin(), spent.end());
  }
  return tick_;
}

void Capturer::capture_hit(const sim::Hit& hit) {
  // The last frame still has a target that the hit has despawned.
  const protocol::Frame::Entry* place = frames_.find(hit.target);
  if (place == nullptr) return;
  CapturedHit& captured = tick_.hits.emplace_back(CapturedHit{*place, mention_of(hit.target)});
  if (world_->find(hit.attacker) != nullptr) captured.attacker = mention_of(hit.attacker);
  captured.message = hit_message(hit, captured.attacker.id, place->id, tick_.tick);
  captured.without_attacker =
      captured.attacker.is_public() ? captured.message : hit_message(hit, 0, place->id, tick_.tick);
}

void Capturer::capture_viewers(const Members& members) const {
  for (const auto& member : members) cameras_.update_viewer(*member);
}

Mention Capturer::mention_of(sim::EntityId entity) const {
  const std::uint32_t frame_tick = frames_.frame().tick();
  if (const sim::Entity* living = world_->find(entity)) {
    return {wire_id(living), visibility_of(*world_, *living), sight_.has_value(), frame_tick};
  }
  const protocol::Frame::Entry* last = frames_.find(entity);
  if (last == nullptr) return {};
  return {last->id, frames_.frame().visibilities().of(entity.slot), sight_.has_value(), frame_tick};
}

const CapturedFrame& Capturer::capture_frame(std::uint32_t tick, const Members& members,
                                             const RoomThreads& threads) {
  const bool snapshot_due = tick - frames_.frame().tick() >=
                            static_cast<std::uint32_t>(hosted_->settings.ticks_per_snapshot);
  frame_.tick = tick;
  // First, while the frame still has the movers that have gone.
  frame_.move_chains = capture_move_chains(members);
  frame_.frame = snapshot_due ? &frames_.frame() : nullptr;
  if (snapshot_due) {
    frames_.capture(*world_, tick);
    capture_viewpoints(members, threads);
  }
  frame_.large_properties = frames_.large_properties();
  return frame_;
}

std::vector<AddressedMessage> Capturer::capture_move_chains(const Members& members) const {
  std::map<sim::EntityId, const Member*> debugging;
  for (const auto& member : members) {
    if (!member->entity || !member->session || !member->session->wants_move_chains) continue;
    cameras_.update_viewer(*member);
    debugging[member->entity] = member.get();
  }
  std::vector<sim::EntityId> players;
  players.reserve(debugging.size());
  for (const auto& [player, member] : debugging) players.push_back(player);
  const std::vector<sim::TracedMove> moves = world_->trace_moves(!players.empty());
  // The last snapshot cannot say whether one who has jumped since is now behind a wall.
  std::set<sim::EntityId> jumpers;
  for (const sim::TracedMove& move : moves) {
    if (sight_ && move.kind == sim::MoveKind::kJump) jumpers.insert(move.mover);
  }
  const auto may_know = [&](sim::EntityId player, sim::EntityId mover) {
    if (mover != player && jumpers.contains(mover)) return false;
    return debugging.at(player)->may_know_of(mention_of(mover));
  };
  return move_chain_messages(moves, players, may_know, frame_.tick);
}

void Capturer::capture_viewpoints(const Members& members, const RoomThreads& threads) {
  stretches_.resize(members.size() / RoomThreads::kClientsInAPart + 1);
  const std::span all{members.begin(), members.end()};
  const auto capture = [&](std::size_t first, std::size_t last, const LinkOutputs& /*outputs*/) {
    capture_players(all.subspan(first, last - first),
                    stretches_[first / RoomThreads::kClientsInAPart]);
  };
  threads.for_each_stretch(all.size(), capture);
  // A camera that follows nobody looks for the floor, which only the world's own thread may do.
  for (Stretch& stretch : stretches_) {
    for (Member* member : std::exchange(stretch.without_entities, {})) capture_camera(*member);
  }
}

void Capturer::capture_players(std::span<const std::unique_ptr<Member>> members,
                               Stretch& stretch) const {
  stretch.own.clear();
  stretch.own.reserve(members.size() * sim::kMaxOwnBytes);  // So that it never moves.
  thread_local std::string own;
  for (std::size_t at = 0; at < members.size(); ++at) {
    if (at + 2 < members.size())
      sim::prefetch(members[at + 2].get(), sizeof(sim::EntityId) + sizeof(Viewpoint));
    Member& member = *members[at];
    if (!member.session) continue;
    member.view.own = {};
    const sim::Entity* entity = world_->find(member.entity);
    if (entity == nullptr) {
      stretch.without_entities.push_back(&member);
      continue;
    }
    capture_camera(member);
    own_packer_.pack(*world_, *entity, member.session->inputs().stand_ins(),
                     spawns_.of(member.entity), own);
    stretch.own += own;
    member.view.own = std::string_view{stretch.own}.substr(stretch.own.size() - own.size());
  }
}

void Capturer::capture_camera(Member& member) const {
  cameras_.update(member);
  if (member.tiles.empty()) return;
  const protocol::Camera& camera = member.view.camera;
  member.view.cell = sim::cell_of(camera.origin, world_->map(camera.level).tile);
}

}  // namespace sidestep::server
