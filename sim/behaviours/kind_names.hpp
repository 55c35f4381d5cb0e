#pragma once

#include <algorithm>

#include "sim/game/game.hpp"

namespace sidestep::sim {

inline bool is_named(const Game& game, const Entity& entity, const KindNames& names) {
  const EntityKindId kind = entity.spec.kind;
  return kind < game.entity_kinds.size() &&
         std::ranges::count(names, game.entity_kinds[kind].name) > 0;
}

/// For the lists in which no names means players.
inline bool is_named_or_player(const Game& game, const Entity& entity, const KindNames& names) {
  return names.empty() ? entity.spec.kind == kPlayerKind : is_named(game, entity, names);
}

}  // namespace sidestep::sim
