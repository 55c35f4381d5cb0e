#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sim/characters/cast_state.hpp"
#include "sim/characters/machine.hpp"
#include "sim/game/game.hpp"
#include "sim/world/entity_table.hpp"

namespace sidestep::sim {

/// A shot is not fired while this many are in flight.
inline constexpr std::size_t kMaxProjectiles = 4096;

/// A world's characters and projectiles. For sim's own code; controls.hpp is the way in for others.
class Cast {
 public:
  /// `game` must outlive this.
  explicit Cast(const Game& game);

  /// Does nothing unless its kind has a tuning.
  void add(const Entity& entity);
  void remove(EntityId id);

  /// Null unless it is a character. The pointer lasts until the next spawn.
  [[nodiscard]] Actor* find(EntityId id) { return has(id) ? &actors_[id.slot] : nullptr; }
  [[nodiscard]] const Actor* find(EntityId id) const {
    return has(id) ? &actors_[id.slot] : nullptr;
  }

  /// How many past positions each character keeps. 0 if no blow is ever tested against them.
  [[nodiscard]] std::size_t trail_length() const { return trail_length_; }

  [[nodiscard]] CastState save(const EntityTable& entities) const;
  /// An entity that the state leaves out is no character, whatever its kind: that is how a client
  /// keeps other players still.
  [[nodiscard]] bool accepts(const CastState& state, std::span<const Entity> entities) const;
  void restore(const CastState& state);

  std::vector<Projectile> projectiles;  ///< Oldest first.

  // None of these has any bearing on the next tick, so they are not saved.
  std::vector<Decision> decisions;
  std::vector<Hit> hits;  ///< Since the last report.
  std::vector<Hit> reported_hits;
  int hit_depth = 0;

 private:
  [[nodiscard]] bool has(EntityId id) const {
    return id && id.slot < actors_.size() && actors_[id.slot].entity == id;
  }

  const Game* game_;
  std::vector<Actor> actors_;  ///< By slot.
  std::size_t trail_length_ = 0;
};

}  // namespace sidestep::sim
