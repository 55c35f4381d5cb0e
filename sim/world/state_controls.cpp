#include "sim/world/state_controls.hpp"

#include "sim/characters/state_names.hpp"
#include "sim/world/parts.hpp"

namespace sidestep::sim {
namespace {

std::optional<Ability> built_in_ability(std::string_view name) {
  const auto found = std::ranges::find(kAbilityNames, name);
  if (found == kAbilityNames.end()) return std::nullopt;
  return static_cast<Ability>(found - kAbilityNames.begin());
}

const Character& character_in(const World& world, EntityId id) {
  return world.parts().characters.find(id)->character;
}

}  // namespace

std::vector<std::string_view> state_names(const World& world, StateTrack track) {
  return state_names(world.parts().kernel.rules.scripted_states.get(), track);
}

std::vector<std::string_view> ability_names(const World& world) {
  std::vector<std::string_view> names{kAbilityNames.begin(), kAbilityNames.end()};
  if (const auto& scripted = world.parts().kernel.rules.scripted_states) {
    for (const StateDefinition& state : scripted->all) names.push_back(state.name);
  }
  return names;
}

std::string_view state_name(const World& world, EntityId id, StateTrack track) {
  const Kernel& kernel = world.parts().kernel;
  const Character& character = character_in(world, id);
  return track == StateTrack::kMove ? name_of_state(kernel, track, character.move)
                                    : name_of_state(kernel, track, character.action);
}

ActionGroup action_group_of(const World& world, EntityId id) {
  return group_of(character_in(world, id).action);
}

std::uint32_t new_presses_of(const World& world, EntityId id) {
  const Actor& actor = *world.parts().characters.find(id);
  return (actor.intent.buttons & ~actor.character.held) | actor.intent.pressed;
}

Ticks cooldown_of(const World& world, EntityId id, std::string_view ability) {
  const Character& character = character_in(world, id);
  const std::optional<Ability> built_in = built_in_ability(ability);
  return built_in ? character.cooldowns[*built_in] : cooldown_of(character, state_id_of(ability));
}

void set_cooldown(World& world, EntityId id, std::string_view ability, Ticks ticks) {
  Character& character = world.parts().characters.find(id)->character;
  const std::optional<Ability> built_in = built_in_ability(ability);
  (built_in ? character.cooldowns[*built_in]
            : memory_of(character, state_id_of(ability)).cooldown) = ticks;
}

}  // namespace sidestep::sim
