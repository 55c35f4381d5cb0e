#pragma once

#include "sim/characters/actor.hpp"

// Runs the handlers. All of it is pure.
namespace sidestep::sim {

class Characters;
struct Game;

/// One tick of a track: that of the state's own handler, unless it is over or another takes over.
[[nodiscard]] Update<MoveState, Movement> run_track(const MoveState& state, const Situation& now);
[[nodiscard]] Update<ActionState, Conduct> run_track(const ActionState& state,
                                                     const Situation& now);

// The same for the world's scripted states, which it must have. Nothing if none takes the tick.
// They keep `character.memories` up to date.

[[nodiscard]] std::optional<Update<MoveState, Movement>> run_scripted_move(Character& character,
                                                                           const Situation& now);
[[nodiscard]] std::optional<Update<ActionState, Conduct>> run_scripted_action(Character& character,
                                                                              const Situation& now,
                                                                              bool may_begin);
/// For the end of a tick: counts cooldowns down, and forgets the states that are over.
void age_memories(Character& character);
[[nodiscard]] Ticks cooldown_of(const Character& character, StateId id);
/// Makes it if there is none.
StateMemory& memory_of(Character& character, StateId id);

[[nodiscard]] ActionGroup group_of(const ActionState& state);
[[nodiscard]] AbilityStage stage_of(const ActionState& state);
/// What a defender in this state makes of a hit. Unless it has a `resolve`, the hit lands.
[[nodiscard]] Hit resolve(const ActionState& state, const Hit& hit, const Tuning& tuning);

/// Whether its stick and its floor's pace alone say how it walks, however it was moving.
[[nodiscard]] bool is_plain_walker(const Game& game, const Tuning& tuning);

/// What a character is going to do in this tick.
struct Decision {
  EntityId entity;
  Character next;
  Stride stride;
  std::optional<Strike> strike;
  std::optional<Way> use;
  /// What a tile mover follows in place of the stride, since it goes by whole tiles.
  Stick stick;
  Fixed speed;
};

/// Both tracks, and the overrides.
[[nodiscard]] Decision decide(const Character& character, Situation now);
/// The same for one of the world's characters, by its intent. It only reads, so characters may be
/// asked in any order.
[[nodiscard]] Decision decide(const Characters& characters, EntityId id);

}  // namespace sidestep::sim
