#pragma once

#include <cstddef>

#include "sim/characters/machine.hpp"
#include "sim/characters/tick.hpp"
#include "sim/navigation/walks.hpp"

namespace sidestep::sim {

/// A shot is not fired while this many are in flight.
inline constexpr std::size_t kMaxProjectiles = 4096;
/// Bounds each list of a `TickReport`, in a world whose ticks are never played.
inline constexpr std::size_t kMostReported = 1 << 14;

/// A world's characters and projectiles. Anything that runs a hook or a move may spawn or despawn,
/// so no `Actor` or `Entity` is held across one.
class Characters {
 public:
  Characters(Kernel& own_kernel, Walks& own_walks);

  /// Does nothing unless its kind has a tuning.
  void add(const Entity& entity);
  void remove(EntityId id);

  /// Null unless it is a character. The pointer lasts until the next spawn.
  [[nodiscard]] Actor* find(EntityId id) { return has(id) ? &actors_[id.slot] : nullptr; }
  [[nodiscard]] const Actor* find(EntityId id) const {
    return has(id) ? &actors_[id.slot] : nullptr;
  }
  /// The same, but null once it has been despawned.
  [[nodiscard]] Actor* living(EntityId id) {
    return kernel.entities.alive(id) ? find(id) : nullptr;
  }

  /// Whether entities that are no characters have trails too.
  [[nodiscard]] bool keeps_prop_trails() const { return any_shoots_ || trail_span.asked_for; }
  /// How many ticks a whole trail covers. 0 if nothing is ever tested against one.
  [[nodiscard]] std::size_t trail_length() const {
    return any_swings_ || keeps_prop_trails() ? longest_trail_ : 0;
  }

  [[nodiscard]] CharactersState save() const;
  /// An entity that the state leaves out is no character, whatever its kind: that is how a client
  /// keeps other players still.
  [[nodiscard]] bool accepts(const CharactersState& state, std::span<const Entity> entities) const;
  void restore(CharactersState state);

  /// For `TickReport::spawns`.
  void note_spawn(EntityId player, const Entity& entity);
  /// Whether it is a character that this world only shows; see `predicted`.
  [[nodiscard]] bool is_bystander(EntityId id) const {
    return predicted && id != predicted && has(id);
  }

  Kernel& kernel;
  Walks& walks;
  std::vector<Projectile> projectiles;  ///< Oldest first.
  std::vector<PropTrail> prop_trails;   ///< By slot.
  TrailSpan trail_span;
  /// In a client's world, its player. No other character acts there, or is hurt.
  EntityId predicted;

  // None of these has any bearing on the next tick, so they are not saved.
  std::vector<Decision> decisions;  ///< This tick's, oldest first.
  std::vector<Hit> hits;            ///< Since the last report.
  std::vector<Hit> reported_hits;
  std::vector<PlayerSpawn> spawns;  ///< Likewise.
  std::vector<PlayerSpawn> reported_spawns;
  mutable std::uint32_t stale_claims = 0;  ///< See `TickReport`.
  int hit_depth = 0;
  /// The tiles from which movers have been hit, under that `Kernel::cause`.
  std::vector<Contact> hazards_met;
  std::uint64_t hazards_cause = 0;

 private:
  [[nodiscard]] bool has(EntityId id) const {
    return id && id.slot < actors_.size() && actors_[id.slot].entity == id;
  }

  std::vector<Actor> actors_;  ///< By slot.
  // Of the kinds that have a `lag_limit`:
  std::size_t longest_trail_ = 0;
  bool any_swings_ = false;
  bool any_shoots_ = false;
};

// These are as in controls.hpp.

bool set_velocity(Characters& characters, EntityId id, Velocity velocity);
bool override_move(Characters& characters, EntityId id, const MoveOverride& with);
bool stun(Characters& characters, EntityId id, Ticks ticks);
HitOutcome deal_hit(Characters& characters, const Hit& hit);
bool set_health(Characters& characters, EntityId id, int health, EntityId killer);
bool set_max_health(Characters& characters, EntityId id, int max_health);
bool respawn(Characters& characters, EntityId id);
void keep_trails(Characters& characters);

// The characters' phases of a tick; sim/world/phases.cpp has their order.

/// Notes where entities are.
void lengthen_trails(Characters& characters);
void take_intents(Characters& characters, std::span<const PlayerIntent> players);
/// Fills `decisions`, and changes nothing else.
void decide_all(Characters& characters);
void apply_decisions(Characters& characters);
/// Moves the characters, oldest first.
void take_strides(Characters& characters);
/// Respawns or despawns those whose time has come.
void see_to_the_dead(Characters& characters);
/// Finds whom the strikes reach, and only then hurts anybody.
void resolve_strikes(Characters& characters);
void fly_projectiles(Characters& characters);
void tell_of_state_changes(Characters& characters);
[[nodiscard]] TickReport take_report(Characters& characters);

}  // namespace sidestep::sim
