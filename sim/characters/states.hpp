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
#include "sim/characters/scripted.hpp"

// The lists of states; docs/characters.md shows how to add one. A state that `begins` takes over
// from any that is earlier in its list, except that only idling and wielding can be interrupted
// among actions. Its place is also its number on the wire. `Scripted` must be last.
namespace sidestep::sim {
namespace states {

using Moves = std::variant<Stand, Run, Sit, Fall, Glide, WallSlide, Swim, Climb, Jump, Scripted>;
using Actions = std::variant<Idle, Wield, Block, Attack, Charge, Shoot, Roll, Stunned, Scripted>;

/// Stands for a state, without its fields. Unlike an index, it is saved by name.
template <class State>
struct Tag {
  static constexpr std::string_view kName = State::kName;
  friend constexpr bool operator==(Tag, Tag) = default;
};

template <>
struct Tag<Scripted> {
  static constexpr std::string_view kName = Scripted::kName;

  StateId id{};

  static void fields(auto& tag, auto&& visit) { visit("id", tag.id); }
  friend constexpr bool operator==(Tag, Tag) = default;
};

}  // namespace states

using MoveState = states::Moves;
using ActionState = states::Actions;

/// Nothing for a built-in state. It takes a state of either track, or its tag.
template <class... States>
constexpr std::optional<StateId> scripted_id_of(const std::variant<States...>& state) {
  const auto* scripted = std::get_if<sizeof...(States) - 1>(&state);
  return scripted ? std::optional{scripted->id} : std::nullopt;
}

template <class... States>
constexpr std::variant<states::Tag<States>...> which_state(const std::variant<States...>& state) {
  if (const auto id = scripted_id_of(state)) return states::Tag<states::Scripted>{*id};
  constexpr std::array<std::variant<states::Tag<States>...>, sizeof...(States)> kTags{
      states::Tag<States>{}...};
  return kTags[state.index()];
}

}  // namespace sidestep::sim
