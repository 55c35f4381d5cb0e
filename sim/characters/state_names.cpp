#include "sim/characters/state_names.hpp"

#include "sim/characters/machine.hpp"

namespace sidestep::sim {
namespace {

std::span<const std::string_view> built_in_names(StateTrack track) {
  return track == StateTrack::kMove ? move_state_names() : action_state_names();
}

std::span<const StateDefinition> definitions_of(const ScriptedStates* scripted) {
  return scripted ? scripted->all : std::span<const StateDefinition>{};
}

template <class... States>
bool enter_built_in(std::variant<States...>& track, std::string_view name) {
  return name != states::Scripted::kName &&
         ((States::kName == name && (track = States{}, true)) || ...);
}

}  // namespace

std::vector<std::string_view> state_names(const ScriptedStates* scripted, StateTrack track) {
  std::vector<std::string_view> names{built_in_names(track).begin(), built_in_names(track).end()};
  for (const StateDefinition& state : definitions_of(scripted)) {
    if (state.track == track) names.push_back(state.name);
  }
  return names;
}

const StateDefinition* find_scripted(const Kernel& kernel, std::string_view name) {
  for (const StateDefinition& state : definitions_of(kernel.rules.scripted_states.get())) {
    if (state.name == name) return &state;
  }
  return nullptr;
}

std::uint8_t number_of_scripted(const Kernel& kernel, StateTrack track, StateId id) {
  auto number = static_cast<std::uint8_t>(built_in_names(track).size());
  for (const StateDefinition& state : definitions_of(kernel.rules.scripted_states.get())) {
    if (state.track != track) continue;
    if (state.id == id) return number;
    ++number;
  }
  return 0;
}

std::string_view name_of_number(const Kernel& kernel, StateTrack track, std::size_t number) {
  if (number < built_in_names(track).size()) return built_in_names(track)[number];
  const std::vector<std::string_view> names =
      state_names(kernel.rules.scripted_states.get(), track);
  return names[number < names.size() ? number : 0];
}

std::optional<StateTrack> put_in_state(const Kernel& kernel, Character& character,
                                       std::string_view name) {
  if (enter_built_in(character.move, name)) return StateTrack::kMove;
  if (enter_built_in(character.action, name)) return StateTrack::kAction;
  const StateDefinition* state = find_scripted(kernel, name);
  if (!state) return std::nullopt;
  if (state->track == StateTrack::kMove) {
    character.move = states::Scripted{state->id};
  } else {
    character.action = states::Scripted{state->id, state->group};
  }
  StateMemory& memory = memory_of(character, state->id);
  memory = {state->id, std::max(memory.cooldown, state->cooldown)};
  return state->track;
}

Character character_like(const Kernel& kernel, const Appearance& looks) {
  Character character{.health = std::clamp(looks.health, 0, kMaxHealth),
                      .max_health = std::clamp(looks.max_health, 0, kMaxHealth)};
  put_in_state(kernel, character, name_of_number(kernel, StateTrack::kMove, looks.move));
  put_in_state(kernel, character, name_of_number(kernel, StateTrack::kAction, looks.action));
  const auto stage = static_cast<AbilityStage>(looks.stage % kStageNames.size());
  const auto set_stage = [&](auto& state) {
    if constexpr (requires { state.progress; }) state.progress.stage = stage;
    if constexpr (requires { state.stage; }) state.stage = stage;
  };
  std::visit(set_stage, character.action);
  return character;
}

}  // namespace sidestep::sim
