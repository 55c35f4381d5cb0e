#include "sim/kernel/kernel.hpp"

#include <algorithm>
#include <utility>

namespace sidestep::sim {

Kernel::Kernel(std::shared_ptr<const Game> shared, std::uint64_t seed, Features& above)
    : game{std::move(shared)}, features{above}, random{seed} {
  for (const Level& level : game->levels) {
    for (const TileKind& kind : level.map->kinds) has_paces |= kind.pace != kUsualPace;
  }
  reset_grids();
}

const Extras& Kernel::extras_of(EntityId id) const {
  static const Extras none;
  const Extras* own = entities.find(id) ? extras.find(id.slot) : nullptr;
  return own ? *own : none;
}

void Kernel::put_down(const Entity& entity) {
  if (!entity.container) return grids[entity.position.level].insert(entity.id.slot, entity.box());
  std::vector<EntityId>& contents = extras.of(entity.container.slot).contents;
  const auto born = [&](EntityId id) { return at(id).born; };
  contents.insert(std::ranges::lower_bound(contents, entity.born, {}, born), entity.id);
  ++contained_;
}

void Kernel::lift(const Entity& entity) {
  if (!entity.container) return grids[entity.position.level].erase(entity.id.slot);
  std::erase(extras.of(entity.container.slot).contents, entity.id);
  --contained_;
}

void Kernel::relocate(Entity& entity, const Position& to, EntityId container) {
  lift(entity);
  entity.position = to;
  entity.container = container;
  entity.motion.remainder = {};
  entity.motion.rise_remainder = {};
  entity.motion.velocity = {};
  ++entity.jumps;
  put_down(entity);
  carry_contents(entity);
}

Work Kernel::carry_all_in(const Entity& entity) {
  const Work before = work;
  for (const EntityId id : contents_of(entity)) {
    Entity& inside = at(id);
    inside.position = entity.position;
    ++work;
    carry_all_in(inside);
  }
  return work - before;
}

std::span<const EntityId> Kernel::contents_of(const Entity& entity) const {
  const Extras* own = extras.find(entity.id.slot);
  return own ? std::span{own->contents} : std::span<const EntityId>{};
}

const Entity& Kernel::outermost(const Entity& entity) const {
  return entity.container ? outermost(at(entity.container)) : entity;
}

void Kernel::reset_grids() {
  grids.clear();
  for (const Level& level : game->levels) grids.emplace_back(level.map->bounds());
  contained_ = 0;
}

std::vector<EntityId> Kernel::entities_in(const Box& box, LevelId level) const {
  // Beyond any entity, and leaves the grid room for its sums.
  constexpr int kReach = 2 * kMaxPixel + (1 << 26);
  const Point low = clamped({box.left, box.top}, kReach);
  const Point high = clamped({box.right, box.bottom}, kReach);
  std::vector<EntityId> found;
  if (level >= grids.size() || low.x >= high.x || low.y >= high.y) return found;
  for_each_near({low.x, low.y, high.x, high.y}, level, [&](const Entity& entity, const Box&) {
    if (covers(entity, box, level)) found.push_back(entity.id);
  });
  work += kWorkOfSorting * found.size();
  sort_oldest_first(found);
  return found;
}

}  // namespace sidestep::sim
