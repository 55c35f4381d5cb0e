#pragma once

#include "server/rooms/members.hpp"
#include "server/simulation/frame_builder.hpp"

namespace sidestep::server {

/// Works out where each member looks from, and what they may see.
class Cameras {
 public:
  /// All three must outlive it.
  Cameras(const sim::World& world, const HostedWorld& hosted, const FrameBuilder& frames)
      : world_{&world}, hosted_{&hosted}, frames_{&frames} {}

  /// Brings only their `Viewer` up to date. Gives the entity whose eyes they have, or null.
  const sim::Entity* update_viewer(Member& member) const;
  /// Brings all of their camera up to date. The frame must be so already.
  void update(Member& member) const;

 private:
  /// The player whom a spectator has asked to follow, while they may see that one. Else null.
  [[nodiscard]] const sim::Entity* followed_by(const Member& member) const;

  const sim::World* world_;
  const HostedWorld* hosted_;
  const FrameBuilder* frames_;
};

}  // namespace sidestep::server
