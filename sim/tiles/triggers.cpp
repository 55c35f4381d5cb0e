#include "sim/tiles/triggers.hpp"

#include <algorithm>

#include "sim/core/boxes.hpp"

namespace sidestep::sim {

void Triggers::run(World& world, Notice notice, EntityId mover, const Tile& tile) {
  const Teleport* teleporter = teleport_of(tile);
  if (teleporter) forget_teleporters_left(world, mover);

  const bool is_on_tile = world.entities().alive(mover) && tiles_.at(tile.cell) == tile.kind &&
                          overlaps(world.find(mover)->box(), box_of(tile.cell, tiles_.map().tile));
  if (notice != Notice::kEntered || !is_on_tile) return;

  if (teleporter) {
    teleport(world, mover, teleporter->to);
  } else if (const auto* redirect = std::get_if<Redirect>(&tiles_.kind(tile.kind).behaviour)) {
    const Point unit = toward(redirect->heading, 1);
    const std::int64_t distance = redirect->distance;
    world.slide(mover, pixels(unit.x * distance, unit.y * distance));
  }
}

void Triggers::teleport(World& world, EntityId mover, Point to) {
  if (std::ranges::find(arrivals_, mover, &Arrival::entity) != arrivals_.end()) return;
  const Size size = world.find(mover)->spec.size;
  const Point corner{std::clamp(to.x, -kMaxPixel, kMaxPixel) - size.width / 2,
                     std::clamp(to.y, -kMaxPixel, kMaxPixel) - size.height / 2};

  // The jump's own notices enter the far teleporter, so it must be marked beforehand.
  tiles_.for_each_in(box_at(corner, size), [&](const Tile& tile) {
    const Teleport* far = teleport_of(tile);
    if (far && std::ranges::count(arrivals_, Arrival{mover, far->to}) == 0) {
      arrivals_.push_back({mover, far->to});
    }
  });
  Position destination = position_of(corner);
  destination.elevation = world.find(mover)->position.elevation;
  world.jump_to(mover, destination);
  forget_teleporters_left(world, mover);
}

void Triggers::forget_teleporters_left(const World& world, EntityId mover) {
  std::erase_if(arrivals_, [&](const Arrival& arrival) {
    if (arrival.entity != mover) return false;
    if (!world.entities().alive(mover)) return true;
    bool still_on = false;
    tiles_.for_each_in(world.find(mover)->box(), [&](const Tile& tile) {
      const Teleport* under = teleport_of(tile);
      still_on |= under && under->to == arrival.leads_to;
    });
    return !still_on;
  });
}

const Teleport* Triggers::teleport_of(const Tile& tile) const {
  return std::get_if<Teleport>(&tiles_.kind(tile.kind).behaviour);
}

}  // namespace sidestep::sim
