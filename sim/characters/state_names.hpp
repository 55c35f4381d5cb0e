#pragma once

#include "sim/characters/actor.hpp"
#include "sim/kernel/kernel.hpp"

// The names and numbers of a world's states. On each track the built-in ones come first, and then
// the script's.
namespace sidestep::sim {

/// `scripted` may be null.
[[nodiscard]] std::vector<std::string_view> state_names(const ScriptedStates* scripted,
                                                        StateTrack track);
/// Null unless the world's script has it.
[[nodiscard]] const StateDefinition* find_scripted(const Kernel& kernel, std::string_view name);

/// 0 for a state that the script no longer has.
[[nodiscard]] std::uint8_t number_of_scripted(const Kernel& kernel, StateTrack track, StateId id);
[[nodiscard]] std::string_view name_of_number(const Kernel& kernel, StateTrack track,
                                              std::size_t number);

/// These two take a state of that track, or its tag.
[[nodiscard]] std::uint8_t number_of_state(const Kernel& kernel, StateTrack track,
                                           const auto& state) {
  const std::optional<StateId> id = scripted_id_of(state);
  return id ? number_of_scripted(kernel, track, *id) : static_cast<std::uint8_t>(state.index());
}
[[nodiscard]] std::string_view name_of_state(const Kernel& kernel, StateTrack track,
                                             const auto& state) {
  return name_of_number(kernel, track, number_of_state(kernel, track, state));
}

/// Puts the character in that state, as it is before its first tick. Gives its track, or nothing if
/// there is none of that name.
std::optional<StateTrack> put_in_state(const Kernel& kernel, Character& character,
                                       std::string_view name);
/// A character that looks like this, for a client to show its script.
[[nodiscard]] Character character_like(const Kernel& kernel, const Appearance& looks);

}  // namespace sidestep::sim
