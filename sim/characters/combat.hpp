#pragma once

#include <optional>

#include "sim/characters/characters.hpp"
#include "sim/kernel/work_queue.hpp"

// What strides, strikes, projectiles and health share.
namespace sidestep::sim {

/// Calls `call(hooks)` as a notice, if the world has any.
template <class Call>
void tell_hooks(Kernel& kernel, Call call) {
  if (CharacterHooks* hooks = kernel.rules.characters.get())
    kernel.as_notice([&] { call(*hooks); });
}

/// Players have a queue of their own, so that no crowd of NPCs holds them up.
struct CharacterQueues {
  CharacterQueues(Kernel& kernel, std::uint64_t& players_turn, std::uint64_t& npcs_turn)
      : players{kernel, players_turn, kPlayersBudget}, npcs{kernel, npcs_turn} {}

  template <class Job>
  void serve(const Entity& character, Job job) {
    (character.spec.kind == kPlayerKind ? players : npcs).serve(character, job);
  }

  WorkQueue players;
  WorkQueue npcs;
};

/// Within limits, and with only the parts that the kind of world has.
[[nodiscard]] Velocity fitted(const Kernel& kernel, Velocity velocity);

/// A strike's hit, as the target's state leaves it.
[[nodiscard]] Hit hit_of(const Characters& characters, EntityId attacker, EntityId target,
                         const Strike& strike, bool ranged = false);
/// Puts such a hit to the hooks, and applies it.
HitOutcome land(Characters& characters, Hit hit);

/// How far along the segment it first meets the box, in 65536ths.
[[nodiscard]] std::optional<std::int64_t> entry_into(const Box& box, Point from, Point to);
/// Whether no wall, and no solid thing but a character, lies between them.
[[nodiscard]] bool has_clear_line(const Characters& characters, const Entity& from,
                                  const Entity& to);

void launch(Characters& characters, const Viewpoint& shooter, const Strike& strike);

}  // namespace sidestep::sim
