#include <algorithm>

#include "sim/kernel/change.hpp"
#include "sim/sectors/room/line_actions.hpp"
#include "sim/sectors/room/probe.hpp"

namespace sidestep::sim {
namespace {

constexpr int kTeleportFreezeTics = 18;

/// Of several, the first in the lowest sector.
const sectors::MapThing* find_teleport_exit(const sectors::Layout& layout, int tag) {
  const sectors::MapThing* found = nullptr;
  sectors::SectorId lowest = sectors::kNoSector;
  for (const sectors::MapThing& thing : layout.map().things) {
    if (thing.type != sectors::kTeleportExit) continue;
    const sectors::SectorId sector = layout.sector_at(sectors::vec_of(thing.at));
    if (sector >= lowest || layout.map().sectors[sector].tag != tag) continue;
    found = &thing;
    lowest = sector;
  }
  return found;
}

/// The solid bodies that `visitor` is inside, oldest first.
std::vector<EntityId> bodies_in_the_way(const Kernel& kernel, const Entity& visitor) {
  std::vector<EntityId> found = kernel.entities_in(grown(visitor.box(), 1), visitor.position.level);
  std::erase_if(found, [&](EntityId id) {
    const Entity& other = kernel.at(id);
    return id == visitor.id || !other.spec.solid || other.spec.one_way ||
           !is_blocked_by(visitor.spec, other.spec.layers) ||
           !share_ground(sector_body(visitor), sector_body(other)) ||
           !(kernel.game->tall_bodies || share_height(visitor, other));
  });
  return found;
}

/// Squishes the characters that are there. False if the visitor may not, or is gone.
bool make_way_for(Kernel& kernel, const Entity& visitor) {
  const std::vector<EntityId> victims = bodies_in_the_way(kernel, visitor);
  // By custom the last level of a set lets anything arrive on anyone.
  const bool stomps = visitor.spec.kind == kPlayerKind ||
                      kernel.game->levels[visitor.position.level].name == "MAP30";
  if (!stomps) return victims.empty();
  for (const EntityId id : victims) {
    if (!kernel.entities.alive(visitor.id)) break;
    if (kernel.entities.alive(id) && kernel.features.health_of(id)) kernel.squish({id, visitor.id});
  }
  return kernel.entities.alive(visitor.id);
}

}  // namespace

bool teleport_to_tag(Kernel& kernel, EntityId id, int tag, LevelId level) {
  const sectors::Space space = live_sectors(kernel).space(level);
  kernel.work += space.layout.map().things.size();
  const sectors::MapThing* exit = find_teleport_exit(space.layout, tag);
  Entity* entity = exit ? Change{kernel, id}.entity() : nullptr;
  if (!entity) return false;

  const sectors::Vec centre = sectors::vec_of(exit->at);
  const Fixed floor = space.planes[space.layout.sector_at(centre)].floor;
  Entity visitor = *entity;
  visitor.position = origin_at(visitor.spec, centre, floor, level);
  // Maps put exits nearer to walls than a body is wide, and one that was left in a wall could never
  // move again.
  const std::optional<Position> clear = fit_near(kernel, visitor, Probe::Sees::kWalls);
  if (!clear) return false;
  visitor.position = *clear;
  if (!make_way_for(kernel, visitor)) return false;

  const Change change{kernel, id};
  entity = change.entity();
  if (!entity) return false;
  visitor.spec = entity->spec;
  const std::optional<Position> to = fit_near(kernel, visitor, Probe::Sees::kWallsAndBodies);
  if (!to || !is_in_sector_range(*to)) return false;

  const auto arrive = [&](MoveRecord& move) {
    move.to = *to;
    move.to_container = {};
    kernel.relocate_and_record(*entity, *to, {});
    const int freeze =
        (kTeleportFreezeTics * kernel.game->tick_rate + kTicsPerSecond / 2) / kTicsPerSecond;
    const bool player = entity->spec.kind == kPlayerKind;
    kernel.features.freeze(id, static_cast<Ticks>(player ? std::max(freeze, 1) : 1));
    kernel.settle(id);
    return MoveResult{Outcome::kDone};
  };
  const Facing facing = facing_of_angle(exit->angle);
  return change.run_move(MoveKind::kJump, facing, arrive).outcome != Outcome::kRefused;
}

}  // namespace sidestep::sim
