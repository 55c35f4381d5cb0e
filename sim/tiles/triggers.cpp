#include "sim/tiles/triggers.hpp"

#include <algorithm>

#include "sim/kernel/change.hpp"
#include "sim/kernel/moves.hpp"
#include "sim/kernel/state.hpp"
#include "sim/kernel/work_queue.hpp"
#include "sim/tiles/floors.hpp"
#include "sim/tiles/tile_geometry.hpp"

namespace sidestep::sim {

template <class Visit>
void Triggers::for_each_teleporter(const Entity& mover, const Position& at, Visit visit) const {
  const LiveTiles& tiles = live_tiles(kernel_, at.level);
  for_each_box(box_for(mover.spec, at), mover.spec.boxes, [&](const Box& box) {
    tiles.for_each_in(box, [&](const Tile& tile) {
      const auto* teleport = std::get_if<Teleport>(&tiles.kind(tile.kind).behaviour);
      if (teleport) visit(Arrival{mover.id, teleport->to, teleport->level.value_or(at.level)});
    });
  });
}

void Triggers::run(Notice notice, EntityId mover, const Tile& tile) {
  const LiveTiles& tiles = live_tiles(kernel_, tile.level);
  const TileBehaviour& behaviour = tiles.kind(tile.kind).behaviour;
  const auto* teleporter = std::get_if<Teleport>(&behaviour);
  if (teleporter) {
    kernel_.work += (arrivals_.size() + awaiting_exit_.size()) / 2;
    forget_teleporters_left(mover);
  }
  if (notice != Notice::kEntered) return;

  if (!Change{kernel_, mover}.entity() || tiles.at(tile.cell) != tile.kind) return;
  const Entity& entity = kernel_.at(mover);
  if (!covers(entity, tiles.box_of(tile.cell), tile.level)) return;
  if (tile_geometry(kernel_).has_heights() && !is_on_floor_of(tiles, tile, entity)) return;
  if (is_platform(kernel_, entity)) return;
  // A door may be built over a teleporter.
  if (is_fixture(kernel_, entity) && !kernel_.chain.is_moving(mover)) return;
  if (teleporter) {
    teleport(entity, {mover, teleporter->to, teleporter->level.value_or(tile.level)});
  } else {
    redirect(entity, *std::get_if<Redirect>(&behaviour));
  }
}

void Triggers::touch_down(const MoveRecord& move, const Box& from, int elevation) {
  if (move.cancelled) return;
  const LiveTiles& tiles = live_tiles(kernel_, move.from.level);
  tiles.for_each_in(from, [&](const Tile& tile) {
    const TileKind& kind = tiles.kind(tile.kind);
    if (move.cancelled || !is_trigger(kind)) return;
    const int floor =
        tile_floor_under(kind, tiles.box_of(tile.cell), from, kernel_.at(move.mover).spec.boxes);
    if (floor == kNoFloor || elevation <= floor) return;
    kernel_.as_notice([&] { run(Notice::kEntered, move.mover, tile); });
  });
}

void Triggers::redirect(const Entity& mover, const Redirect& redirect) {
  std::int64_t distance = redirect.distance;
  if (mover.spec.tile_mover) {
    const int side =
        side_along(kernel_.geometry->cell_size(mover.position.level), redirect.heading);
    distance = (distance + side - 1) / side * side;
  }
  const Point unit = toward(redirect.heading, 1);
  slide(kernel_, mover.id, pixels(unit.x * distance, unit.y * distance));
}

void Triggers::teleport(const Entity& mover, const Arrival& route) {
  const EntityId id = mover.id;
  if (route.leads_to_level >= kernel_.game->levels.size() ||
      std::ranges::find(arrivals_, id, &Arrival::entity) != arrivals_.end()) {
    return;
  }
  Position to =
      position_of(origin_around(mover.spec, clamped(route.leads_to)), route.leads_to_level);
  to.elevation = mover.position.elevation;
  to = kernel_.geometry->nearest_place(mover.spec, to);
  if (tile_geometry(kernel_).has_heights())
    to.elevation = tile_geometry(kernel_).floor_under(mover.spec, to);

  // Whoever is in the way is bumped once, and not again at every tick of the wait.
  const bool waited = std::ranges::count(awaiting_exit_, id) > 0;
  bool waits = waited && is_taken(mover, to);
  if (!waits) waits = !jump_to_exit(mover, to) && is_taken(kernel_.at(id), to);
  if (waits) {
    const Entity& blocked = kernel_.at(id);
    const std::optional<Position> beside = tile_geometry(kernel_).place_beside(blocked, to);
    waits = !beside || !jump_to_exit(blocked, *beside);
  }
  if (waits && !waited) awaiting_exit_.push_back(id);
  if (!waits) std::erase(awaiting_exit_, id);
}

bool Triggers::jump_to_exit(const Entity& mover, const Position& to) {
  const EntityId id = mover.id;
  // The jump's own notices enter the far teleporter, so it must be marked beforehand.
  for_each_teleporter(mover, to, [&](const Arrival& arrival) {
    if (std::ranges::count(arrivals_, arrival) == 0) arrivals_.push_back(arrival);
  });
  const Outcome outcome = jump_to(kernel_, id, to).outcome;
  forget_teleporters_left(id);
  return outcome != Outcome::kBlocked;
}

bool Triggers::is_taken(const Entity& mover, const Position& exit) const {
  const Box box = box_for(mover.spec, exit);
  bool taken = false;
  kernel_.for_each_near(box, exit.level, [&](const Entity& other, const Box&) {
    taken |=
        other.id != mover.id && is_stopped_by(kernel_, mover, other) && !other.spec.one_way &&
        covers(other, box, exit.level) &&
        share_height(exit.elevation, mover.spec.depth, other.position.elevation, other.spec.depth);
  });
  return taken;
}

std::optional<Tile> Triggers::teleporter_under(EntityId id) const {
  if (!kernel_.entities.alive(id)) return std::nullopt;
  const Entity& entity = kernel_.at(id);
  const LiveTiles& tiles = live_tiles(kernel_, entity.position.level);
  std::optional<Tile> found;
  tiles.for_each_in(entity.box(), [&](const Tile& tile) {
    if (!found && std::holds_alternative<Teleport>(tiles.kind(tile.kind).behaviour) &&
        covers(entity, tiles.box_of(tile.cell), tile.level)) {
      found = tile;
    }
  });
  return found;
}

void Triggers::retry_teleporters() {
  WorkQueue queue{kernel_, kernel_.turns.teleporters};
  std::erase_if(awaiting_exit_, [&](EntityId id) { return !teleporter_under(id); });
  std::uint64_t place = 0;
  retried_ = awaiting_exit_;
  for (const EntityId id : retried_) {
    queue.serve(place++, kernel_.entities.find(id), [&] {
      const std::optional<Tile> tile = teleporter_under(id);
      if (tile) kernel_.as_notice([&] { run(Notice::kEntered, id, *tile); });
    });
  }
}

void Triggers::save(WorldState& state) const {
  state.arrivals = arrivals_;
  state.awaiting_exit = awaiting_exit_;
}

void Triggers::restore(const WorldState& state) {
  arrivals_ = state.arrivals;
  awaiting_exit_ = state.awaiting_exit;
}

void Triggers::forget_teleporters_left(EntityId mover) {
  std::erase_if(arrivals_, [&](const Arrival& arrival) {
    if (arrival.entity != mover) return false;
    if (!kernel_.entities.alive(mover)) return true;
    const Entity& entity = kernel_.at(mover);
    bool still_on = false;
    for_each_teleporter(entity, entity.position,
                        [&](const Arrival& under) { still_on |= under == arrival; });
    return entity.container || !still_on;
  });
}

}  // namespace sidestep::sim
