#pragma once

#include "server/rooms/members.hpp"
#include "server/simulation/frame_builder.hpp"
#include "server/simulation/hosted_world.hpp"

namespace sidestep::server {

/// Copies out of a room's world all that its replicator needs. What it gives lasts until the next
/// such call.
class Capturer {
 public:
  /// Both must outlive it.
  Capturer(sim::World& world, const HostedWorld& hosted) : world_{&world}, hosted_{&hosted} {}

  void name(sim::EntityId entity, std::string name) { frames_.name(entity, std::move(name)); }

  /// For just after each tick, and once before the first.
  const CapturedTick& capture_tick(std::uint32_t tick, std::span<const sim::Hit> hits);
  [[nodiscard]] const CapturedTick& last_tick() const { return tick_; }

  /// For after a run of ticks. If a snapshot is due, it also fills in the viewpoint of each member
  /// who has a session.
  const CapturedFrame& capture_frame(std::uint32_t tick, const Members& members);

 private:
  void capture_viewpoint(Member& member);

  sim::World* world_;
  const HostedWorld* hosted_;
  FrameBuilder frames_;
  CapturedTick tick_;
  CapturedFrame frame_;
  std::string own_;  ///< Kept for its capacity.
};

}  // namespace sidestep::server
