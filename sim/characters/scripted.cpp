#include "sim/characters/scripted.hpp"

#include <algorithm>

#include "sim/characters/machine.hpp"
#include "sim/core/aim.hpp"
#include "sim/core/random.hpp"

namespace sidestep::sim {
namespace {

using states::Scripted;

struct ScriptedTick {
  const StateDefinition* definition = nullptr;
  ScriptedUpdate update;
};

std::optional<ScriptedTick> play_scripted(const StateDefinition& state, bool is_first,
                                          Character& character, const Situation& now) {
  const auto place = static_cast<std::size_t>(&state - now.scripted->all.data());
  if (is_first && (cooldown_of(character, state.id) > 0 ||
                   std::ranges::find(state.kinds, now.kind) == state.kinds.end() ||
                   !now.scripted->begins(place, now.self))) {
    return std::nullopt;
  }
  StateMemory& memory = memory_of(character, state.id);
  std::optional<ScriptedUpdate> update =
      now.scripted->handle(place, now.self, is_first ? std::string_view{} : memory.table);
  if (!update) return std::nullopt;
  if (is_first) memory.cooldown = state.cooldown;
  memory.table = std::move(update->table);
  return ScriptedTick{&state, std::move(*update)};
}

/// The first of the track's states that takes the tick. The current one may only go on.
std::optional<ScriptedTick> choose_scripted(StateTrack track, const Scripted* current,
                                            bool current_may_go_on, Character& character,
                                            const Situation& now) {
  for (const StateDefinition& state : now.scripted->all) {
    const bool is_current = current && current->id == state.id;
    if (state.track != track || (is_current && !current_may_go_on)) continue;
    if (auto tick = play_scripted(state, !is_current, character, now)) return tick;
  }
  return std::nullopt;
}

Movement scripted_movement(const ScriptedUpdate& update, const Situation& now, Fixed speed) {
  Movement movement = steered(now, std::min(scaled(speed, update.pace), kMaxCharacterSpeed));
  if (update.along) {
    const Velocity along = within_limits({update.along->x, update.along->y, {}});
    const Point way{static_cast<int>(along.x.raw), static_cast<int>(along.y.raw)};
    movement = steady({along.x, along.y});
    movement.stride.lip_axis = lip_axis_of(way);
    if (way != Point{}) movement.stride.facing = facing_of(way);
  }
  if (update.facing) movement.stride.facing = update.facing;
  if (!update.up) return weighed_down(now, movement);
  movement.velocity.up = movement.stride.step.up = within_limits({.up = *update.up}).up;
  if (*update.up != Fixed{} || !now.contacts.floor) movement.stride.gait = Gait::kAir;
  movement.spends_jump = *update.up > Fixed{};
  return movement;
}

}  // namespace

StateId state_id_of(std::string_view name) {
  std::uint64_t hash = 0;
  for (const char letter : name) hash = Random{hash ^ static_cast<std::uint8_t>(letter)}.next();
  return StateId{static_cast<std::uint32_t>(hash >> 36)};  // So that it takes four bytes to send.
}

const StateDefinition* ScriptedStates::find(StateId id) const {
  const auto found = std::ranges::find(all, id, &StateDefinition::id);
  return found != all.end() ? &*found : nullptr;
}

Ticks cooldown_of(const Character& character, StateId id) {
  const auto found = std::ranges::find(character.memories, id, &StateMemory::id);
  return found != character.memories.end() ? found->cooldown : Ticks{0};
}

StateMemory& memory_of(Character& character, StateId id) {
  const auto found = std::ranges::find(character.memories, id, &StateMemory::id);
  return found != character.memories.end() ? *found
                                           : character.memories.emplace_back(StateMemory{id});
}

void age_memories(Character& character) {
  const auto is_under_way = [&](StateId id) {
    return scripted_id_of(character.move) == id || scripted_id_of(character.action) == id;
  };
  for (StateMemory& memory : character.memories) {
    if (memory.cooldown > 0) --memory.cooldown;
    if (!is_under_way(memory.id)) memory.table.clear();
  }
  std::erase_if(character.memories, [](const StateMemory& memory) {
    return memory.cooldown == 0 && memory.table.empty();
  });
}

std::optional<Update<MoveState, Movement>> run_scripted_move(Character& character,
                                                             const Situation& now) {
  const auto tick = choose_scripted(StateTrack::kMove, std::get_if<Scripted>(&character.move),
                                    /*current_may_go_on=*/true, character, now);
  if (!tick) return std::nullopt;
  return {{Scripted{tick->definition->id}, scripted_movement(tick->update, now, now.speed)}};
}

std::optional<Update<ActionState, Conduct>> run_scripted_action(Character& character,
                                                                const Situation& now,
                                                                bool may_begin) {
  const auto* current = std::get_if<Scripted>(&character.action);
  const StateDefinition* under_way = current ? now.scripted->find(current->id) : nullptr;
  std::optional<ScriptedTick> tick;
  if (under_way && under_way->track == StateTrack::kAction) {
    tick = play_scripted(*under_way, /*is_first=*/false, character, now);
  }
  if (!tick && may_begin) {
    tick =
        choose_scripted(StateTrack::kAction, current, /*current_may_go_on=*/false, character, now);
  }
  if (!tick) return std::nullopt;

  const auto& [state, update] = *tick;
  Conduct conduct{.pace = update.pace, .facing = update.facing};
  if (update.along || update.up) {
    conduct.movement = scripted_movement(update, now, scaled(now.speed, now.contacts.pace));
  }
  if (update.blow) conduct.strike = {state->name, aimed_way(now), *update.blow, update.reach};
  return {{Scripted{state->id, state->group, update.stage, update.dodges}, conduct}};
}

}  // namespace sidestep::sim
