#pragma once

#include <cstdint>
#include <optional>

#include "sim/characters/controls.hpp"
#include "sim/characters/states.hpp"

namespace sidestep::sim {

/// What one tick of an entity's states leaves for the next. A client needs it to predict itself.
struct Character {
  MoveState move;
  ActionState action;
  Velocity velocity;
  Grace grace;
  std::uint32_t held = 0;  ///< The buttons that were down, to tell presses by.
  int health = 0;          ///< At 0 it is dead.
  std::optional<MoveOverride> move_override;
  std::optional<Ticks> action_override;  ///< How much longer. 0 is until it is released.
  friend bool operator==(const Character&, const Character&) = default;
};

/// Whether a world could hold it.
[[nodiscard]] bool is_valid(const Character& character);

}  // namespace sidestep::sim
