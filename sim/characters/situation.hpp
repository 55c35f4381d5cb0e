#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/characters/appearance.hpp"
#include "sim/characters/controls.hpp"
#include "sim/core/entity.hpp"
#include "sim/core/intent.hpp"
#include "sim/core/move.hpp"
#include "sim/game/tuning.hpp"

// What a state's handler reads, and what it gives back.
namespace sidestep::sim {

class ScriptedStates;

enum class ActionGroup : std::uint8_t { kIdle, kWield, kAttack, kBlock, kDodge, kStunned };
inline constexpr std::array<std::string_view, 6> kActionGroupNames{"idle",  "wield", "attack",
                                                                   "block", "dodge", "stunned"};

/// What makes a jump forgiving. It outlives any one state.
struct Grace {
  Ticks coyote = 0;  ///< For this long it may still jump, with nothing underfoot.
  Ticks buffer = 0;  ///< For this long a press that came too early still counts.
  friend constexpr bool operator==(Grace, Grace) = default;
};

/// One character, as it was before the tick. Speeds are in pixels a tick.
struct Situation {
  const Tuning& tuning;
  bool side_view = false;
  Stick stick;
  std::uint32_t held = 0;     ///< `Button`s.
  std::uint32_t pressed = 0;  ///< Those that have just gone down.
  std::uint16_t aim = 0;      ///< As `Intent::aim`.
  Contacts contacts;
  Velocity velocity;
  Facing facing = Facing::kSouth;
  Fixed speed;  ///< At full tilt. For a move state, the paces of the action and the floor count.
  Grace grace;
  Cooldowns cooldowns;
  ActionGroup doing = ActionGroup::kIdle;
  bool dead = false;
  bool walking = false;          ///< A walk is taking it somewhere, whatever its stick says.
  const World* world = nullptr;  ///< For anything else that a state wants to know.
  EntityId self;
  EntityKindId kind = 0;
  const ScriptedStates* scripted = nullptr;  ///< Null if the world has none.

  [[nodiscard]] bool holds(Button button) const { return (held & button) != 0; }
  [[nodiscard]] bool presses(Button button) const { return (pressed & button) != 0; }
  /// On a floor, and not on its way up from it.
  [[nodiscard]] bool grounded() const { return contacts.floor && velocity.up <= Fixed{}; }
  [[nodiscard]] bool wants_jump() const { return presses(kJumpButton) || grace.buffer > 0; }
};

/// How a character gets about in one tick.
struct Movement {
  Velocity velocity;  ///< At the end of the tick.
  /// Its step is the mean velocity over the tick, so that a path does not depend on the tick rate.
  Stride stride;
  bool holds_on = false;     ///< It could jump from here, though not from a floor.
  bool spends_jump = false;  ///< It has used up the press, and its footing.
};

/// A blow at whatever is within reach, or a projectile that carries one.
struct Strike {
  std::string_view ability;
  Way way;
  Tuning::Blow blow;
  int reach = 0;
  const Tuning::Shoot* shot = nullptr;
};

/// What an action does in one tick.
struct Conduct {
  Fixed pace = kWholeShare;
  std::optional<Facing> facing;      ///< In place of the move state's.
  std::optional<Movement> movement;  ///< If there is one, the move state is skipped.
  /// While a state gives one tick after tick, each target is struck only once.
  std::optional<Strike> strike;
};

/// A handler's answer: the state as the tick leaves it, and a `Movement` or a `Conduct`.
template <class State, class Effect>
struct Update {
  State next;
  Effect effect;
};

/// Nothing if the state is over. Another then has this same tick.
template <class State>
using MoveUpdate = std::optional<Update<State, Movement>>;
template <class State>
using ActionUpdate = std::optional<Update<State, Conduct>>;

/// Where an ability was in the last tick that it played.
struct Progress {
  AbilityStage stage = AbilityStage::kNone;  ///< None before its first.
  Ticks ticks_left = 0;                      ///< Of that stage.

  /// One tick on. A stage of n ticks lasts exactly n. Nothing once the last is over.
  [[nodiscard]] constexpr std::optional<Progress> next(const Tuning::Stages& stages) const {
    if (ticks_left > 0) return Progress{stage, static_cast<Ticks>(ticks_left - 1)};
    const std::array<Ticks, 3> lengths{stages.build_up, stages.action, stages.recovery};
    for (auto done = static_cast<std::size_t>(stage); done < lengths.size(); ++done) {
      if (lengths[done] == 0) continue;
      return Progress{static_cast<AbilityStage>(done + 1), static_cast<Ticks>(lengths[done] - 1)};
    }
    return std::nullopt;
  }

  friend constexpr bool operator==(Progress, Progress) = default;
};

}  // namespace sidestep::sim
