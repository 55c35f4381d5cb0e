#pragma once

#include <string>

#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {

/// The map of `stage_world` as a world of another kind, or else the level below. Players, and the
/// added kind "orc", are characters with 100 health who can attack, block and roll. A crate falls.
/// In an isometric world the ice is a floor 16 high, and everybody is 16 tall.
///
///     +-----1-----+-----4-----+
///     0  sector 0 2  sector 1 5
///     +-----3-----+-----6-----+
///
/// Each sector is 256 square, with (0, 0) at the top left. Sector 1 is 16 higher, and has special 7
/// and tag 3. Line 2 has tag 9, line 0 is an exit switch, and line 1 a locked switch (blue) that
/// opens tag 3. Players start at (64, 128).
std::shared_ptr<const HostedWorld> set_of(sim::WorldKind kind, const std::string& script);

/// All that was printed, and then each failure.
std::string all_said(const Stage& stage);

}  // namespace sidestep::server
