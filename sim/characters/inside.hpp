#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/characters/cast.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/work_queue.hpp"

// What the files of this folder share. Anything that runs a hook or a move may spawn or despawn, so
// no `Actor` or `Entity` is held across one.
namespace sidestep::sim {

/// Null unless it is a character that has not been despawned.
[[nodiscard]] inline Actor* living_actor(World& world, EntityId id) {
  return world.entities().alive(id) ? world.cast().find(id) : nullptr;
}

/// Calls `call(hooks)` as a notice, if the world has any.
template <class Call>
void tell_hooks(World& world, Call call) {
  Engine& engine = world.engine();
  if (CharacterHooks* hooks = engine.rules.of_characters()) engine.as_notice([&] { call(*hooks); });
}

/// Players have a queue of their own, so that no crowd of NPCs holds them up.
struct CharacterQueues {
  CharacterQueues(Engine& engine, std::uint64_t& players_turn, std::uint64_t& npcs_turn)
      : players{engine, players_turn, kPlayersBudget}, npcs{engine, npcs_turn} {}

  template <class Job>
  void serve(const Entity& character, Job job) {
    (character.spec.kind == kPlayerKind ? players : npcs).serve(character, job);
  }

  WorkQueue players;
  WorkQueue npcs;
};

/// Within limits, and with only the parts that the kind of world has.
[[nodiscard]] Velocity fitted(const World& world, Velocity velocity);

// health.cpp

/// A strike's hit, as the target's state leaves it.
[[nodiscard]] Hit hit_of(const World& world, EntityId attacker, EntityId target,
                         const Strike& strike, bool ranged = false);
/// Puts such a hit to the hooks, and applies it.
HitOutcome land(World& world, Hit hit);
/// Respawns or despawns those whose time has come.
void see_to_the_dead(World& world, std::span<const Decision> decisions);

// blows.cpp

/// How far along the segment it first meets the box, in 65536ths.
[[nodiscard]] std::optional<std::int64_t> entry_into(const Box& box, Point from, Point to);
/// Whether no wall, and no solid thing but a character, lies between them.
[[nodiscard]] bool has_clear_line(const World& world, const Entity& from, const Entity& to);
/// Notes where each character is. For the start of a tick.
void lengthen_trails(World& world);
/// Finds whom the strikes reach, and only then hurts anybody. Gives how many claims were too old.
std::uint32_t deal_blows(World& world, std::span<const Decision> decisions);

// projectiles.cpp

void launch(World& world, EntityId shooter, const Strike& strike);
void fly_projectiles(World& world);

}  // namespace sidestep::sim
