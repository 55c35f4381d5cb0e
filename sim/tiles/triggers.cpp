// The behaviours that a map's tiles have when they are entered: `Redirect` and `Teleport`.

#include <algorithm>

#include "sim/kernel/change.hpp"
#include "sim/kernel/moves.hpp"
#include "sim/tiles/tile_geometry.hpp"

namespace sidestep::sim {
namespace {

/// Calls `visit(arrival)` for each teleporter's cell that the mover would cover there.
template <class Visit>
void for_each_teleporter(const Kernel& kernel, const Entity& mover, const Position& at,
                         Visit visit) {
  const LiveTiles& tiles = live_tiles(kernel, at.level);
  for_each_box(box_for(mover.spec, at), mover.spec.boxes, [&](const Box& box) {
    tiles.for_each_in(box, [&](const Tile& tile) {
      const auto* teleport = std::get_if<Teleport>(&tiles.kind(tile.kind).behaviour);
      if (teleport) visit(Arrival{mover.id, teleport->to, teleport->level.value_or(at.level)});
    });
  });
}

void forget_teleporters_left(const Kernel& kernel, std::vector<Arrival>& arrivals, EntityId mover) {
  std::erase_if(arrivals, [&](const Arrival& arrival) {
    if (arrival.entity != mover) return false;
    if (!kernel.entities.alive(mover)) return true;
    const Entity& entity = kernel.at(mover);
    bool still_on = false;
    for_each_teleporter(kernel, entity, entity.position,
                        [&](const Arrival& under) { still_on |= under == arrival; });
    return entity.container || !still_on;
  });
}

/// False if it was blocked.
bool jump_to_exit(Kernel& kernel, std::vector<Arrival>& arrivals, const Entity& mover,
                  const Position& to) {
  const EntityId id = mover.id;
  // The jump's own notices enter the far teleporter, so it must be marked beforehand.
  for_each_teleporter(kernel, mover, to, [&](const Arrival& arrival) {
    if (std::ranges::count(arrivals, arrival) == 0) arrivals.push_back(arrival);
  });
  const Outcome outcome = jump_to(kernel, id, to).outcome;
  forget_teleporters_left(kernel, arrivals, id);
  return outcome != Outcome::kBlocked;
}

bool is_taken(const Kernel& kernel, const Entity& mover, const Position& exit) {
  const Box box = box_for(mover.spec, exit);
  bool taken = false;
  kernel.for_each_near(box, exit.level, [&](const Entity& other, const Box&) {
    taken |=
        other.id != mover.id && is_stopped_by(kernel, mover, other) && !other.spec.one_way &&
        covers(other, box, exit.level) &&
        share_height(exit.elevation, mover.spec.depth, other.position.elevation, other.spec.depth);
  });
  return taken;
}

std::optional<Tile> teleporter_under(const Kernel& kernel, EntityId id) {
  if (!kernel.entities.alive(id)) return std::nullopt;
  const Entity& entity = kernel.at(id);
  const LiveTiles& tiles = live_tiles(kernel, entity.position.level);
  std::optional<Tile> found;
  tiles.for_each_in(entity.box(), [&](const Tile& tile) {
    if (!found && std::holds_alternative<Teleport>(tiles.kind(tile.kind).behaviour) &&
        covers(entity, tiles.box_of(tile.cell), tile.level)) {
      found = tile;
    }
  });
  return found;
}

void send_on(Kernel& kernel, const Entity& mover, const Redirect& redirect) {
  const std::int64_t step = least_step(kernel, mover, redirect.heading);
  const std::int64_t distance = (redirect.distance + step - 1) / step * step;
  const Point unit = toward(redirect.heading, 1);
  slide(kernel, mover.id, pixels(unit.x * distance, unit.y * distance));
}

}  // namespace

void TileGeometry::run_trigger(Notice notice, EntityId mover, const Tile& tile) {
  const LiveTiles& tiles = of_level(tile.level);
  if (!is_trigger(tiles.kind(tile.kind))) return;
  const TileBehaviour& behaviour = tiles.kind(tile.kind).behaviour;
  const auto* teleporter = std::get_if<Teleport>(&behaviour);
  if (teleporter) {
    kernel_.work += (arrivals_.size() + awaiting_exit_.size()) / 2;
    forget_teleporters_left(kernel_, arrivals_, mover);
  }
  if (notice != Notice::kEntered) return;

  if (!Change{kernel_, mover}.entity() || tiles.at(tile.cell) != tile.kind) return;
  const Entity& entity = kernel_.at(mover);
  if (!covers(entity, tiles.box_of(tile.cell), tile.level)) return;
  if (heights_ && !tiles.is_on_floor_of(tile, entity)) return;
  if (is_platform(kernel_, entity)) return;
  // A door may be built over a teleporter.
  if (is_fixture(kernel_, entity) && !kernel_.chain.is_moving(mover)) return;
  if (teleporter) {
    teleport(entity, teleporter->to, teleporter->level.value_or(tile.level));
  } else {
    send_on(kernel_, entity, *std::get_if<Redirect>(&behaviour));
  }
}

void TileGeometry::touch_down(const MoveRecord& move, const Box& from, int elevation) {
  if (move.cancelled) return;
  const LiveTiles& tiles = of_level(move.from.level);
  tiles.for_each_in(from, [&](const Tile& tile) {
    const TileKind& kind = tiles.kind(tile.kind);
    if (move.cancelled || !is_trigger(kind)) return;
    const int floor =
        tile_floor_under(kind, tiles.box_of(tile.cell), from, kernel_.at(move.mover).spec.boxes);
    if (floor == kNoFloor || elevation <= floor) return;
    kernel_.as_notice([&] { run_trigger(Notice::kEntered, move.mover, tile); });
  });
}

void TileGeometry::teleport(const Entity& mover, Point centre, LevelId level) {
  const EntityId id = mover.id;
  if (level >= levels_.size() ||
      std::ranges::find(arrivals_, id, &Arrival::entity) != arrivals_.end()) {
    return;
  }
  Position to = position_of(origin_around(mover.spec, clamped(centre)), level);
  to.elevation = mover.position.elevation;
  to = nearest_place(mover.spec, to);
  if (heights_) to.elevation = floor_under(mover.spec, to);

  // Whoever is in the way is bumped once, and not again at every tick of the wait.
  const bool waited = std::ranges::count(awaiting_exit_, id) > 0;
  bool waits = waited && is_taken(kernel_, mover, to);
  if (!waits)
    waits = !jump_to_exit(kernel_, arrivals_, mover, to) && is_taken(kernel_, kernel_.at(id), to);
  if (waits) {
    const Entity& blocked = kernel_.at(id);
    const std::optional<Position> beside = place_beside(blocked, to);
    waits = !beside || !jump_to_exit(kernel_, arrivals_, blocked, *beside);
  }
  if (waits && !waited) awaiting_exit_.push_back(id);
  if (!waits) std::erase(awaiting_exit_, id);
}

void TileGeometry::retry_teleporters() {
  WorkQueue queue{kernel_, kernel_.turns.teleporters};
  std::erase_if(awaiting_exit_, [&](EntityId id) { return !teleporter_under(kernel_, id); });
  std::uint64_t place = 0;
  roll_ = awaiting_exit_;
  for (const EntityId id : roll_) {
    queue.serve(place++, kernel_.entities.find(id), [&] {
      const std::optional<Tile> tile = teleporter_under(kernel_, id);
      if (tile) kernel_.as_notice([&] { run_trigger(Notice::kEntered, id, *tile); });
    });
  }
}

}  // namespace sidestep::sim
