#pragma once

#include "protocol/snapshots/frame.hpp"
#include "sim/game/game.hpp"

namespace sidestep::protocol {

/// Where a client is looking from, and who they are.
struct Camera {
  /// What the script lets the viewer know of an entity.
  enum class Access : std::uint8_t { kNone, kInSight, kInView, kAlways };

  sim::Point origin;      ///< The snapshot's x and y.
  sim::Box area;          ///< Entities that overlap this come into view.
  std::uint32_t own = 0;  ///< The id of an entity that goes before all others.
  sim::LevelId level = 0;
  int elevation = 0;
  std::uint32_t following = 0;  ///< The id of the entity that a spectator follows.
  Viewer viewer;

  /// Whether it is in the picture, hidden or not.
  [[nodiscard]] bool frames(const Frame::Entry& entry, const sim::Box& within) const {
    return entry.level == level && (entry.carrier == 0 || entry.carrier == viewer.carrier) &&
           sim::overlaps(entry.box(), within);
  }

  [[nodiscard]] Access access_to(const Frame& frame, std::uint32_t index) const {
    const Frame::Entry& entry = frame.entries()[index];
    const Visibilities& visibilities = frame.visibilities();
    if (entry.id == viewer.entity) return Access::kInView;
    if (visibilities.is_special(index)) {
      const Visibility& visibility = visibilities.of(index);
      if (!visibility.admits(viewer)) return Access::kNone;
      if (visibility.always && visibility.always->includes(viewer)) return Access::kAlways;
    }
    if (frame.sight() == nullptr || viewer.sees_all) return Access::kInView;
    if (viewer.entity != 0) return entry.carrier == 0 ? Access::kInSight : Access::kInView;
    // A spectator can look anywhere, and could tell the players what they saw.
    const bool is_team_mate = !viewer.team.empty() && viewer.team == visibilities.of(index).team;
    const bool is_player = frame.traits(index).kind == sim::kPlayerKind;
    return is_player && !is_team_mate ? Access::kNone : Access::kInView;
  }
};

}  // namespace sidestep::protocol
