#pragma once

#include "server/rooms/move_chains.hpp"
#include "server/rooms/state_capturer.hpp"
#include "server/simulation/frame_builder.hpp"

namespace sidestep::server {

/// Copies out of a room's world all that its replicator needs. What it gives lasts until the next
/// such call.
class Capturer {
 public:
  /// Both must outlive it.
  Capturer(sim::World& world, const HostedWorld& hosted) : world_{&world}, hosted_{&hosted} {}

  void name(sim::EntityId entity, std::string name) { frames_.name(entity, std::move(name)); }

  /// For just after each tick, and once before the first.
  const CapturedTick& capture_tick(std::uint32_t tick, std::span<const sim::Hit> hits) {
    tick_.tick = tick;
    tick_.hits.clear();
    for (const sim::Hit& hit : hits) {
      // The last frame still has a target that the hit has despawned.
      const protocol::Frame::Entry* target = frames_.find(hit.target);
      if (target == nullptr) continue;
      const std::uint32_t attacker = wire_id(world_->find(hit.attacker));
      tick_.hits.push_back({*target, hit.attacker, hit_message(hit, attacker, target->id, tick)});
    }
    tick_.tiles = world_->take_changed_tiles();
    for (sim::Tile& tile : tick_.tiles)
      tile.kind = hosted_->public_tile_kinds[tile.level][tile.kind];
    tick_.newly_spent.clear();
    const std::span<const sim::Line> spent = world_->spent_lines();
    if (spent.size() != tick_.spent_lines.size()) {
      tick_.newly_spent = spent_line_messages(spent, tick_.spent_lines, tick);
      tick_.spent_lines.assign(spent.begin(), spent.end());
    }
    return tick_;
  }

  /// For after each step.
  const CapturedState& capture_state(std::uint32_t tick, const Members& members) {
    return state_.capture(*world_, tick, members);
  }

  [[nodiscard]] const CapturedTick& last_tick() const { return tick_; }

  /// For after a run of ticks. If a snapshot is due, it also fills in the viewpoint of each member
  /// who has a session.
  const CapturedFrame& capture_frame(std::uint32_t tick, const Members& members) {
    const bool snapshot_due = tick - frames_.frame().tick() >=
                              static_cast<std::uint32_t>(hosted_->settings.ticks_per_snapshot);
    if (snapshot_due) frames_.capture(*world_, tick);
    frame_.tick = tick;
    frame_.frame = snapshot_due ? &frames_.frame() : nullptr;
    frame_.large_properties = frames_.large_properties();
    frame_.own.clear();
    std::vector<sim::EntityId> debugging;
    for (const auto& member : members) {
      if (!member->session) continue;
      if (snapshot_due) capture_viewpoint(*member);
      if (member->entity && member->session->wants_move_chains) debugging.push_back(member->entity);
    }
    frame_.move_chains =
        move_chain_messages(world_->trace_moves(!debugging.empty()), debugging, tick);
    return frame_;
  }

 private:
  void capture_viewpoint(Member& member) {
    Viewpoint& view = member.view;
    view.own_at = static_cast<std::uint32_t>(frame_.own.size());
    if (const sim::Entity* entity = world_->find(member.entity)) {
      view.camera = camera_on(*world_, *entity, hosted_->data.view);
      sim::pack_own(*world_, *entity, member.session->inputs().stand_ins(), own_);
      frame_.own += own_;
    } else {
      view.camera = camera_at(*world_, view.camera.origin, view.camera.level, hosted_->data.view);
    }
    view.own_size = static_cast<std::uint32_t>(frame_.own.size()) - view.own_at;
    if (member.tiles.empty()) return;
    view.cell = sim::cell_of(view.camera.origin, world_->map(view.camera.level).tile);
  }

  sim::World* world_;
  const HostedWorld* hosted_;
  FrameBuilder frames_;
  CapturedTick tick_;
  CapturedFrame frame_;
  StateCapturer state_;
  std::string own_;  ///< Kept for its capacity.
};

}  // namespace sidestep::server
