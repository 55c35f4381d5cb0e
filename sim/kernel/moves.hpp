#pragma once

#include <optional>

#include "sim/kernel/kernel.hpp"

// The moves that every geometry has. `World` documents each of these.
namespace sidestep::sim {

MoveResult slide(Kernel& kernel, EntityId id, Offset by, std::optional<Facing> facing = {},
                 std::optional<Axis> lip_axis = {});
/// A slide of one who is heading along `way`, and faces it; see `lip_axis_of`.
MoveResult slide_along(Kernel& kernel, EntityId id, Offset by, Point way);
/// Readies the entity for a slide at 45 degrees; see `lined_up`.
void line_up(Kernel& kernel, EntityId id, Point way);
MoveResult jump(Kernel& kernel, EntityId id, Offset by, std::optional<Facing> facing = {});
MoveResult jump_to(Kernel& kernel, EntityId id, const Position& to,
                   std::optional<Facing> facing = {});
MoveResult move_by(Kernel& kernel, EntityId id, Offset by, std::optional<Facing> facing);
MoveResult move_to(Kernel& kernel, EntityId id, const Position& to, std::optional<Facing> facing);
MoveResult move_into(Kernel& kernel, EntityId id, EntityId container);

}  // namespace sidestep::sim
