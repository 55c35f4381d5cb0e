#include "sim/ready_made/npcs.hpp"

#include <algorithm>
#include <tuple>

#include "sim/ready_made/kind_names.hpp"
#include "sim/walks/walks.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/work_queue.hpp"

namespace sidestep::sim {
namespace {

/// The null id if there is none in sight. Of two as near, the older.
EntityId nearest_of(const Engine& engine, const Entity& npc, const KindNames& kinds, int sight) {
  const Size tile = engine.tiles.tile_size(npc.position.level);
  const Box box = npc.box();
  const Point eye = centre_of(box);
  const std::int64_t reach = std::int64_t{sight + 1} * std::max(tile.width, tile.height);
  EntityId nearest;
  std::tuple<std::int64_t, std::uint64_t> least;
  const Box view = grown(box, static_cast<int>(std::min<std::int64_t>(reach, kMaxPixel)));
  engine.for_each_near(view, npc.position.level, [&](const Entity& other, const Box& seen) {
    if (other.id == npc.id || !is_named_or_player(*engine.game, other, kinds)) return;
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

std::optional<Course> reaction_of(const Engine& engine, const Entity& npc,
                                  const ReadyMade& nature) {
  if (const auto& flee = nature.flee) {
    const EntityId threat = nearest_of(engine, npc, flee->kinds, flee->sight);
    if (threat) return Course::away(threat, flee->sight);
  }
  if (const auto& follow = nature.follow) {
    const EntityId leader = nearest_of(engine, npc, follow->kinds, follow->sight);
    if (leader) return Course::to(leader, follow->distance);
  }
  return std::nullopt;
}

std::optional<Course> whim_of(Engine& engine, const Entity& npc, const Wander& wander) {
  if (engine.random.below(std::max(wander.pause_ticks, kTicksPerThought)) >= kTicksPerThought) {
    return std::nullopt;
  }
  std::optional<Position>& home = engine.extras.of(npc.id.slot).home;
  if (!home || home->level != npc.position.level) home = npc.position;
  const Size tile = engine.tiles.tile_size(home->level);
  Position spot = *home;
  spot.x =
      spot.x + Fixed::from_pixels(std::int64_t{engine.random.between(-wander.range, wander.range)} *
                                  tile.width);
  spot.y =
      spot.y + Fixed::from_pixels(std::int64_t{engine.random.between(-wander.range, wander.range)} *
                                  tile.height);
  const Box box = box_for(npc.spec, spot);
  const LiveTiles& tiles = engine.tiles.of_level(spot.level);
  bool unfit = engine.world->hits_wall(box, spot.level, npc.spec.mask);
  tiles.for_each_in(box, [&](const Tile& under) { unfit |= is_trigger(tiles.kind(under.kind)); });
  if (unfit) return std::nullopt;
  return Course::to(spot);
}

void think(Engine& engine, const Entity& npc, const ReadyMade& nature) {
  const Walk* walk = find_walk(engine, npc.id);
  if (npc.container || (walk && !walk->ready_made)) return;
  std::optional<Course> course = reaction_of(engine, npc, nature);
  if (!course && walk) {
    // Whoever it was reacting to is out of sight. A stroll goes on.
    if (std::holds_alternative<EntityId>(walk->course.target)) engine.world->stop_walking(npc.id);
    return;
  }
  if (!course && nature.wander) course = whim_of(engine, npc, *nature.wander);
  if (course) start_walk(engine, {.walker = npc.id, .course = *course, .ready_made = true});
}

}  // namespace

void run_npcs(Engine& engine) {
  if (!engine.rules.any_npc()) return;
  WorkQueue queue{engine, engine.turns.thoughts[engine.ticks % kTicksPerThought]};
  for (const Entity& entity : engine.entities) {
    if ((engine.ticks + entity.born) % kTicksPerThought != 0) continue;
    const ReadyMade* nature = engine.rules.of_entity(entity.spec.kind).ready_made;
    if (nature) queue.serve(entity, [&] { think(engine, entity, *nature); });
  }
}

}  // namespace sidestep::sim
