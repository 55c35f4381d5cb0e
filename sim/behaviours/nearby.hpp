#pragma once

#include <algorithm>
#include <tuple>

#include "sim/kernel/kernel.hpp"

// Finding the entities that a behaviour reacts to.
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

/// The null id if there is none in sight. Of two as near, the older.
inline EntityId nearest_of(const Kernel& kernel, const Entity& npc, const KindNames& kinds,
                           int sight) {
  const Size tile = kernel.geometry->cell_size(npc.position.level);
  const Box box = npc.box();
  const Point eye = centre_of(box);
  const std::int64_t reach = std::int64_t{sight + 1} * std::max(tile.width, tile.height);
  EntityId nearest;
  std::tuple<std::int64_t, std::uint64_t> least;
  const Box view = grown(box, static_cast<int>(std::min<std::int64_t>(reach, kMaxPixel)));
  kernel.for_each_near(view, npc.position.level, [&](const Entity& other, const Box& seen) {
    if (other.id == npc.id || !is_named_or_player(*kernel.game, other, kinds)) return;
    if (tiles_between(box, seen, tile) > sight) return;
    const std::int64_t x = centre_of(seen).x - eye.x;
    const std::int64_t y = centre_of(seen).y - eye.y;
    const std::tuple rank{x * x + y * y, other.born};
    if (nearest && least < rank) return;
    nearest = other.id;
    least = rank;
  });
  return nearest;
}

/// Whether it overlaps another that `counts`.
template <class Counts>
bool is_occupied(const Kernel& kernel, const Entity& entity, Counts counts) {
  bool found = false;
  kernel.for_each_near(entity.box(), entity.position.level, [&](const Entity& other, const Box&) {
    found = found || (other.id != entity.id && counts(other) && overlaps(entity, other));
  });
  return found;
}

}  // namespace sidestep::sim
