#include "sim/behaviours/npcs.hpp"

#include <algorithm>
#include <tuple>

#include "sim/behaviours/kind_names.hpp"
#include "sim/kernel/work_queue.hpp"

namespace sidestep::sim {
namespace {

/// The null id if there is none in sight. Of two as near, the older.
EntityId nearest_of(const Kernel& kernel, const Entity& npc, const KindNames& kinds, int sight) {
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

std::optional<Course> reaction_of(const Kernel& kernel, const Entity& npc,
                                  const ReadyMade& nature) {
  if (const auto& flee = nature.flee) {
    const EntityId threat = nearest_of(kernel, npc, flee->kinds, flee->sight);
    if (threat) return Course::away(threat, flee->sight);
  }
  if (const auto& follow = nature.follow) {
    const EntityId leader = nearest_of(kernel, npc, follow->kinds, follow->sight);
    if (leader) return Course::to(leader, follow->distance);
  }
  return std::nullopt;
}

}  // namespace

Npcs::Npcs(Kernel& kernel, Walks& walks)
    : kernel_{kernel},
      walks_{walks},
      any_{std::ranges::any_of(kernel.game->entity_kinds, [](const EntityKind& kind) {
        return kind.ready_made.wander || kind.ready_made.follow || kind.ready_made.flee;
      })} {}

std::optional<Course> Npcs::whim_of(const Entity& npc, const Wander& wander) {
  if (kernel_.random.below(std::max(wander.pause_ticks, kTicksPerThought)) >= kTicksPerThought) {
    return std::nullopt;
  }
  const Position* home = homes_.find(npc.id.slot);
  if (!home || home->level != npc.position.level) home = &(homes_.of(npc.id.slot) = npc.position);
  const Size tile = kernel_.geometry->cell_size(home->level);
  Position spot = *home;
  spot.x =
      spot.x + Fixed::from_pixels(
                   std::int64_t{kernel_.random.between(-wander.range, wander.range)} * tile.width);
  spot.y =
      spot.y + Fixed::from_pixels(
                   std::int64_t{kernel_.random.between(-wander.range, wander.range)} * tile.height);
  const Box box = box_for(npc.spec, spot);
  bool unfit = kernel_.geometry->hits_wall(box, spot.level, npc.spec.mask);
  kernel_.geometry->for_each_kind_in(box, spot.level,
                                     [&](const TileKind& under) { unfit |= is_trigger(under); });
  if (unfit) return std::nullopt;
  return Course::to(spot);
}

void Npcs::think(const Entity& npc, const ReadyMade& nature) {
  const Walk* walk = walks_.find(npc.id);
  if (npc.container || (walk && !walk->ready_made)) return;
  std::optional<Course> course = reaction_of(kernel_, npc, nature);
  if (!course && walk) {
    // Whoever it was reacting to is out of sight. A stroll goes on.
    if (std::holds_alternative<EntityId>(walk->course.target)) walks_.stop(npc.id);
    return;
  }
  if (!course && nature.wander) course = whim_of(npc, *nature.wander);
  if (course) walks_.start({.walker = npc.id, .course = *course, .ready_made = true});
}

void Npcs::run() {
  if (!any_) return;
  WorkQueue queue{kernel_, kernel_.turns.thoughts[kernel_.ticks % kTicksPerThought]};
  for (const Entity& entity : kernel_.entities) {
    if ((kernel_.ticks + entity.born) % kTicksPerThought != 0) continue;
    const ReadyMade* nature = kernel_.rules.of_entity(entity.spec.kind).ready_made;
    if (nature) queue.serve(entity, [&] { think(entity, *nature); });
  }
}

void Npcs::spawned(const Entity& entity) {
  const ReadyMade* nature = kernel_.rules.of_entity(entity.spec.kind).ready_made;
  if (nature && nature->wander) homes_.of(entity.id.slot) = entity.position;
}

void Npcs::save(WorldState& state) const {
  for (const Entity& entity : kernel_.entities) {
    if (const Position* home = homes_.find(entity.id.slot))
      state.homes.push_back({entity.id, *home});
  }
}

void Npcs::restore(const WorldState& state) {
  homes_.clear();
  for (const Home& home : state.homes) homes_.of(home.entity.slot) = home.at;
}

}  // namespace sidestep::sim
