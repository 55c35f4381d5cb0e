#pragma once

#include "sim/characters/scripted.hpp"

// As controls.hpp, for whoever must know of a script's states as well as the built-in ones.
namespace sidestep::sim {

/// By their numbers in an `Appearance`.
[[nodiscard]] std::vector<std::string_view> state_names(const World& world, StateTrack track);
/// The built-in abilities, and then all the script's states.
[[nodiscard]] std::vector<std::string_view> ability_names(const World& world);

// The rest need a character, and one of those abilities.

[[nodiscard]] std::string_view state_name(const World& world, EntityId id, StateTrack track);
[[nodiscard]] ActionGroup action_group_of(const World& world, EntityId id);
/// The buttons of its intent that were up when its states last ran.
[[nodiscard]] std::uint32_t new_presses_of(const World& world, EntityId id);
[[nodiscard]] Ticks cooldown_of(const World& world, EntityId id, std::string_view ability);
void set_cooldown(World& world, EntityId id, std::string_view ability, Ticks ticks);

}  // namespace sidestep::sim
