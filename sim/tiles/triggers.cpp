#include "sim/tiles/triggers.hpp"

#include <algorithm>

#include "sim/tiles/floors.hpp"
#include "sim/world/engine.hpp"

namespace sidestep::sim {

template <class Visit>
void Triggers::for_each_teleporter(const Entity& mover, const Position& at, Visit visit) const {
  const LiveTiles& tiles = engine_.tiles.of_level(at.level);
  for_each_box(box_for(mover.spec, at), mover.spec.boxes, [&](const Box& box) {
    tiles.for_each_in(box, [&](const Tile& tile) {
      const auto* teleport = std::get_if<Teleport>(&tiles.kind(tile.kind).behaviour);
      if (teleport) visit(Arrival{mover.id, teleport->to, teleport->level.value_or(at.level)});
    });
  });
}

void Triggers::run(Notice notice, EntityId mover, const Tile& tile) {
  const LiveTiles& tiles = engine_.tiles.of_level(tile.level);
  const TileBehaviour& behaviour = tiles.kind(tile.kind).behaviour;
  const auto* teleporter = std::get_if<Teleport>(&behaviour);
  if (teleporter) forget_teleporters_left(mover);
  if (notice != Notice::kEntered) return;

  engine_.before_moving(mover);
  if (!engine_.entities.alive(mover) || tiles.at(tile.cell) != tile.kind) return;
  const Entity& entity = engine_.entities.at(mover.slot);
  if (!covers(entity, box_of(tile.cell, tiles.map().tile), tile.level)) return;
  if (engine_.tiles.has_heights() && !is_on_floor_of(tiles, tile, entity)) return;
  if (is_platform(engine_, entity)) return;
  // A door may be built over a teleporter.
  if (is_fixture(engine_, entity) && !engine_.chain.is_moving(mover)) return;
  if (teleporter) {
    teleport(entity, {mover, teleporter->to, teleporter->level.value_or(tile.level)});
  } else {
    redirect(entity, *std::get_if<Redirect>(&behaviour));
  }
}

void Triggers::touch_down(const MoveRecord& move, const Box& from, int elevation) {
  if (move.cancelled) return;
  const LiveTiles& tiles = engine_.tiles.of_level(move.from.level);
  tiles.for_each_in(from, [&](const Tile& tile) {
    const TileKind& kind = tiles.kind(tile.kind);
    if (move.cancelled || !is_trigger(kind)) return;
    const int floor = tile_floor_under(kind, box_of(tile.cell, tiles.map().tile), from,
                                       engine_.entities.at(move.mover.slot).spec.boxes);
    if (floor == kNoFloor || elevation <= floor) return;
    engine_.as_notice([&] { run(Notice::kEntered, move.mover, tile); });
  });
}

void Triggers::redirect(const Entity& mover, const Redirect& redirect) {
  std::int64_t distance = redirect.distance;
  if (mover.spec.tile_mover) {
    const int side = side_along(engine_.tiles.tile_size(mover.position.level), redirect.heading);
    distance = (distance + side - 1) / side * side;
  }
  const Point unit = toward(redirect.heading, 1);
  engine_.world->slide(mover.id, pixels(unit.x * distance, unit.y * distance));
}

void Triggers::teleport(const Entity& mover, const Arrival& route) {
  const EntityId id = mover.id;
  if (route.leads_to_level >= engine_.game->levels.size() ||
      std::ranges::find(arrivals_, id, &Arrival::entity) != arrivals_.end()) {
    return;
  }
  Position to =
      position_of(origin_around(mover.spec, clamped(route.leads_to)), route.leads_to_level);
  to.elevation = mover.position.elevation;
  to = engine_.tiles.nearest_place(mover.spec, to);
  if (engine_.tiles.has_heights()) to.elevation = engine_.tiles.floor_under(mover.spec, to);

  // The jump's own notices enter the far teleporter, so it must be marked beforehand.
  for_each_teleporter(mover, to, [&](const Arrival& arrival) {
    if (std::ranges::count(arrivals_, arrival) == 0) arrivals_.push_back(arrival);
  });
  engine_.world->jump_to(id, to);
  forget_teleporters_left(id);
}

void Triggers::forget_teleporters_left(EntityId mover) {
  std::erase_if(arrivals_, [&](const Arrival& arrival) {
    if (arrival.entity != mover) return false;
    if (!engine_.entities.alive(mover)) return true;
    const Entity& entity = engine_.entities.at(mover.slot);
    bool still_on = false;
    for_each_teleporter(entity, entity.position,
                        [&](const Arrival& under) { still_on |= under == arrival; });
    return entity.container || !still_on;
  });
}

}  // namespace sidestep::sim
