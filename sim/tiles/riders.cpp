#include "sim/tiles/riders.hpp"

#include <algorithm>

#include "sim/world/engine.hpp"

namespace sidestep::sim {
namespace {

bool has_an_up(const Engine& engine) {
  return engine.game->kind == WorldKind::kSideView || engine.game->kind == WorldKind::kIsometric;
}

bool stands_on(const Engine& engine, const Entity& rider, const Entity& support) {
  if (rider.id == support.id || !is_stopped_by(engine, rider, support)) return false;
  if (engine.game->kind == WorldKind::kIsometric) {
    return rider.spec.depth > 0 && support.spec.depth > 0 &&
           rider.position.elevation == top_of(support) && share_ground(rider, support);
  }
  bool found = false;
  for_each_box(rider, [&](const Box& own) {
    for_each_box(support, [&](const Box& box) {
      found |= own.bottom == box.top && own.left < box.right && box.left < own.right;
    });
  });
  return found && share_height(rider, support);
}

template <class Visit>
void for_each_touching(const Engine& engine, const Entity& entity, Visit visit) {
  engine.for_each_near(grown(entity.box(), 1), entity.position.level,
                       [&](const Entity& other, const Box&) { visit(other); });
}

bool rides_an_older_one(const Engine& engine, const Entity& rider, const Entity& carrier) {
  bool found = false;
  for_each_touching(engine, rider, [&](const Entity& other) {
    found |=
        other.born < carrier.born && is_platform(engine, other) && stands_on(engine, rider, other);
  });
  return found;
}

}  // namespace

bool is_platform(const Engine& engine, const Entity& entity) {
  const ReadyMade* ready_made = engine.rules.of_entity(entity.spec.kind).ready_made;
  return ready_made && ready_made->platform;
}

bool is_fixture(const Engine& engine, const Entity& entity) {
  const ReadyMade* ready_made = engine.rules.of_entity(entity.spec.kind).ready_made;
  return entity.spec.anchored ||
         (ready_made && (ready_made->plate || ready_made->door || ready_made->platform));
}

bool settles(const Engine& engine, const EntitySpec& spec) {
  return spec.falls && has_an_up(engine);
}

bool walks_on_floors(const Engine& engine, const EntitySpec& spec) {
  if (engine.game->kind != WorldKind::kSideView || spec.tile_mover) return false;
  const Tuning* tuning = engine.game->tuning_of(spec.kind);
  return tuning ? tuning->gravity > Fixed{} : spec.falls;
}

bool is_stopped_by(const Engine& engine, const Entity& mover, const Entity& other) {
  return other.spec.solid && (mover.spec.mask & other.spec.layers) != 0 &&
         (mover.spec.solid || (settles(engine, mover.spec) && is_fixture(engine, other)));
}

bool list_riders(const Engine& engine, const Entity& carrier, bool shared, const WorkLimit& limit,
                 std::vector<EntityId>& riders) {
  riders.clear();
  if (carrier.container || !has_an_up(engine)) return true;
  const auto add_those_on = [&](const Entity& support) {
    for_each_touching(engine, support, [&](const Entity& other) {
      if (limit.is_spent() || other.id == carrier.id || !stands_on(engine, other, support)) return;
      if (!is_loose(engine, other) || std::ranges::count(riders, other.id) > 0) return;
      if (shared || !rides_an_older_one(engine, other, carrier)) riders.push_back(other.id);
    });
  };
  add_those_on(carrier);
  for (std::size_t next = 0; next < riders.size() && !limit.is_spent();) {
    engine.work += next / 8;  // For searching the list.
    add_those_on(engine.entities.at(riders[next++].slot));
  }
  std::ranges::sort(riders, {}, [&](EntityId id) { return engine.entities.at(id.slot).born; });
  return !limit.was_cut_short();
}

}  // namespace sidestep::sim
