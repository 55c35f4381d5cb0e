#pragma once

#include "sim/kernel/kernel.hpp"
#include "sim/sectors/room/specials.hpp"

namespace sidestep::sim {

// Each of these may give notices, unless it says not, and is true if it started anything.

/// Does what the line says, if that is how it is set off, and by whom. `kSwitch` stands for `kDoor`
/// as well.
bool set_off(Kernel& kernel, Line line, EntityId by, Trigger how, bool from_front);
/// The same, without asking how or by whom. `by` may be null.
bool run_line(Kernel& kernel, Line line, EntityId by);
/// The same, for a special that is on no line.
bool run_special(Kernel& kernel, const Special& special, int tag, LevelId level, EntityId by);

/// What has no use button opens plain doors by bumping them. Gives no notices.
void open_for_npc(Kernel& kernel, Line line, const Entity& mover);

/// Sends an entity to the teleport exit in a sector that has the tag.
bool teleport_to_tag(Kernel& kernel, EntityId id, int tag, LevelId level);

}  // namespace sidestep::sim
