#pragma once

#include <variant>

#include "sim/characters/actions/attack.hpp"
#include "sim/characters/actions/block.hpp"
#include "sim/characters/actions/charge.hpp"
#include "sim/characters/actions/idle.hpp"
#include "sim/characters/actions/roll.hpp"
#include "sim/characters/actions/shoot.hpp"
#include "sim/characters/actions/stunned.hpp"
#include "sim/characters/actions/wield.hpp"
#include "sim/characters/moves/climb.hpp"
#include "sim/characters/moves/fall.hpp"
#include "sim/characters/moves/glide.hpp"
#include "sim/characters/moves/jump.hpp"
#include "sim/characters/moves/run.hpp"
#include "sim/characters/moves/sit.hpp"
#include "sim/characters/moves/stand.hpp"
#include "sim/characters/moves/swim.hpp"
#include "sim/characters/moves/wall_slide.hpp"

// The lists of states; docs/characters.md shows how to add one. A state that `begins` takes over
// from any that is earlier in its list, except that only idling and wielding can be interrupted
// among actions. Its place is also its number on the wire.
namespace sidestep::sim {
namespace states {

using Moves = std::variant<Stand, Run, Sit, Fall, Glide, WallSlide, Swim, Climb, Jump>;
using Actions = std::variant<Idle, Wield, Block, Attack, Charge, Shoot, Roll, Stunned>;

}  // namespace states

using MoveState = states::Moves;
using ActionState = states::Actions;

}  // namespace sidestep::sim
