#pragma once

#include <array>
#include <string_view>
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

/// Stands for a state, without its fields. Unlike an index, it is saved by name.
template <class State>
struct Tag {
  static constexpr std::string_view kName = State::kName;
  friend constexpr bool operator==(Tag, Tag) = default;
};

}  // namespace states

using MoveState = states::Moves;
using ActionState = states::Actions;

template <class... States>
constexpr std::variant<states::Tag<States>...> which_state(const std::variant<States...>& state) {
  constexpr std::array<std::variant<states::Tag<States>...>, sizeof...(States)> kTags{
      states::Tag<States>{}...};
  return kTags[state.index()];
}

}  // namespace sidestep::sim
