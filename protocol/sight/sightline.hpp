#pragma once

#include "sim/core/boxes.hpp"

namespace sidestep::protocol {

/// The space that an entity takes up, in pixels.
struct Figure {
  sim::Box box;
  int elevation = 0;
  int depth = 0;
};

/// Asks whether a viewer can see any part of a target on its level, or soon could.
///
/// The answer comes from a *shaft*: the space between the two, widened by how far each may move.
/// The target is in sight if there is a way to it that stays in the shaft. Every straight line is
/// such a way, so nothing that can be seen is hidden. And the way starts where the viewer stands,
/// so however wide the shaft is, it never leads through a wall.
struct Sightline {
  Figure viewer;
  Figure target;
  /// How far the viewer may move before they draw the answer, since they are predicted. The target
  /// is drawn in the past, and needs less.
  int lead = 0;

  [[nodiscard]] double eye_x() const { return (viewer.box.left + viewer.box.right) / 2.0; }
  [[nodiscard]] double eye_y() const { return (viewer.box.top + viewer.box.bottom) / 2.0; }
  [[nodiscard]] int target_lead() const { return lead / 2; }

  // Stairs and jumps are slower than running, so heights get half of each lead.
  [[nodiscard]] int viewer_top() const { return viewer.elevation + viewer.depth + lead / 2; }
  [[nodiscard]] int viewer_bottom() const { return viewer.elevation - lead / 2; }
  [[nodiscard]] int target_top() const { return target.elevation + target.depth + lead / 4; }
  [[nodiscard]] int target_bottom() const { return target.elevation - lead / 4; }
};

}  // namespace sidestep::protocol
