#pragma once

#include "server/rooms/cameras.hpp"
#include "server/rooms/recent_spawns.hpp"
#include "server/rooms/state_capturer.hpp"

namespace sidestep::server {

/// Copies out of a room's world all that its replicator needs. What it gives lasts until the next
/// such call.
class Capturer {
 public:
  /// Both must outlive it.
  Capturer(sim::World& world, const HostedWorld& hosted);
  Capturer(const Capturer&) = delete;
  Capturer& operator=(const Capturer&) = delete;

  void name(sim::EntityId entity, std::string name) { frames_.name(entity, std::move(name)); }

  /// For just after each tick, and once before the first. If there are hits, `capture_viewers`
  /// must come before they are announced.
  const CapturedTick& capture_tick(std::uint32_t tick, const sim::TickReport& report);
  [[nodiscard]] const CapturedTick& last_tick() const { return tick_; }

  /// For after each step.
  const CapturedState& capture_state(std::uint32_t tick, const Members& members) {
    return state_.capture(*world_, tick, members);
  }

  /// For before a message that names an entity: brings each member's `Viewer` up to date.
  void capture_viewers(const Members& members) const;
  /// One that has gone is as the last frame had it, and one that no frame had is nobody.
  [[nodiscard]] Mention mention_of(sim::EntityId entity) const;

  /// For after a run of ticks. If a snapshot is due, it also fills in the viewpoint of each member
  /// who has a session.
  const CapturedFrame& capture_frame(std::uint32_t tick, const Members& members,
                                     const RoomThreads& threads);

 private:
  /// What one thread has captured of some members.
  struct alignas(64) Stretch {
    std::string own;  ///< End to end.
    std::vector<Member*> without_entities;
  };

  void capture_hit(const sim::Hit& hit);
  void capture_viewpoints(const Members& members, const RoomThreads& threads);
  void capture_players(std::span<const std::unique_ptr<Member>> members, Stretch& stretch) const;
  void capture_camera(Member& member) const;
  [[nodiscard]] std::vector<AddressedMessage> capture_move_chains(const Members& members) const;

  sim::World* world_;
  const HostedWorld* hosted_;
  std::optional<protocol::LineOfSight> sight_;
  RecentSpawns spawns_;
  FrameBuilder frames_{sight_ ? &*sight_ : nullptr};
  Cameras cameras_{*world_, *hosted_, frames_};
  CapturedTick tick_;
  CapturedFrame frame_;
  StateCapturer state_;
  sim::OwnPacker own_packer_{world_->game()};
  std::vector<Stretch> stretches_;
};

}  // namespace sidestep::server
