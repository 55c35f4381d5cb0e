#pragma once

#include <array>
#include <span>
#include <string_view>

#include "sim/core/id.hpp"

namespace sidestep::sim {

class World;

enum class AbilityStage : std::uint8_t { kNone, kBuildUp, kAction, kRecovery };
inline constexpr std::array<std::string_view, 4> kStageNames{"none", "build_up", "action",
                                                             "recovery"};

/// What clients see of a character. All 0 for any other entity.
struct Appearance {
  std::uint8_t move = 0;    ///< An index into `move_state_names`. Below 32, as is the next.
  std::uint8_t action = 0;  ///< An index into `action_state_names`.
  std::uint8_t stage = 0;   ///< An `AbilityStage`: none, build-up, action or recovery.
  std::uint16_t aim = 0;    ///< As `Intent::aim`, but 0 while the action state is idle.
  int health = 0;           ///< 0 is dead, if there is a `max_health`.
  int max_health = 0;
  friend constexpr bool operator==(const Appearance&, const Appearance&) = default;
};

[[nodiscard]] Appearance appearance_of(const World& world, EntityId id);

/// A new state renumbers those after it, so clients should go by these names. The states of a
/// predicted script follow them.
[[nodiscard]] std::span<const std::string_view> move_state_names();
[[nodiscard]] std::span<const std::string_view> action_state_names();
/// The name of each action state's group, in the same order: "attack" for a charge.
[[nodiscard]] std::span<const std::string_view> action_group_names();

}  // namespace sidestep::sim
