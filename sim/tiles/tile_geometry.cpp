#include "sim/tiles/tile_geometry.hpp"

#include "sim/kernel/rays.hpp"
#include "sim/tiles/plain_slide.hpp"

namespace sidestep::sim {

TileGeometry::TileGeometry(Kernel& kernel, const Game& game)
    : Geometry{game},
      kernel_{kernel},
      side_view_{game.kind == WorldKind::kSideView},
      heights_{game.kind == WorldKind::kIsometric},
      limits_{game} {
  levels_.reserve(game.levels.size());
  for (const Level& level : game.levels) {
    levels_.emplace_back(*level.map, static_cast<LevelId>(levels_.size()));
    for (const TileKind& kind : level.map->kinds) {
      any_belts_ |= std::holds_alternative<Conveyor>(kind.behaviour);
    }
  }
  for (const EntityKind& kind : game.entity_kinds) {
    const std::optional<Platform>& platform = kind.ready_made.platform;
    timetables_.push_back(platform ? Timetable{*platform} : Timetable{});
    any_platforms_ |= platform.has_value();
  }
}

std::optional<Position> TileGeometry::spawn_place(const EntitySpec& spec,
                                                  const Position& position) const {
  const std::optional<Position> place = limits_.whole_place(spec, position);
  return place ? std::optional{above_floor(spec, *place)} : std::nullopt;
}

void TileGeometry::record_overlaps(const Entity& entity, Ledger::Overlap change) {
  Surroundings& surroundings = scratch_at(0).surroundings;
  surroundings.gather_own(kernel_, entity);
  for (const Nearby& nearby : surroundings.things()) {
    if (nearby.heard) kernel_.record(entity, nearby.thing, change);
  }
}

bool TileGeometry::can_jump(const Entity& entity, const Position& to) const {
  return to.level < levels_.size() && (!entity.spec.tile_mover || is_on_grid(*kernel_.game, to));
}

MoveResult TileGeometry::slide(MoveRecord& move, Offset by, std::optional<Axis> lip_axis) {
  Entity& entity = kernel_.at(move.mover);
  if (entity.spec.tile_mover) {
    note_last_axis(entity.motion, by);
    move.to = advanced(move.from, by);
    Stepper stepper{kernel_, move, scratch_at(move.depth), {}};
    return slide_by_tiles(stepper, by);
  }

  Legs legs = start_legs(entity, move, by, lip_axis);
  if (!legs.any_pixels()) return {Outcome::kDone};
  if (try_plain_slide(kernel_, entity, legs)) return {legs.outcome(), legs.most_taken()};
  Stepper stepper{kernel_, move, scratch_at(move.depth), legs.reach()};
  slide_legs(stepper, legs);
  return {legs.outcome(), stepper.moved()};
}

MoveResult TileGeometry::jump(MoveRecord& move, const Position& to) {
  move.to = advanced(move.from, {to.x - move.from.x, to.y - move.from.y});
  move.to.elevation = to.elevation;
  move.to.level = to.level;
  if (!move.to_container) move.to = above_floor(kernel_.at(move.mover).spec, move.to);
  Stepper stepper{kernel_, move, scratch_at(move.depth), {}};
  const Step leap{stepper.box(), box_for(stepper.entity().spec, move.to)};
  if (!stepper.allows(leap)) {
    stepper.bump(leap);
    return {Outcome::kBlocked};
  }
  stepper.record(leap);
  kernel_.relocate(stepper.entity(), move.to, move.to_container);
  kernel_.settle(move.mover);
  return {Outcome::kDone,
          std::max(std::abs(leap.to.left - leap.from.left), std::abs(leap.to.top - leap.from.top))};
}

bool TileGeometry::could_travel(const Entity& entity, Heading heading, int distance) {
  const MoveRecord pretence{.mover = entity.id, .from = entity.position};
  Stepper stepper{kernel_, pretence, scratch_at(0), {}};
  return !stepper.first_refusal(stepper.box(), heading, distance);
}

std::vector<Tile> TileGeometry::tiles_in(const Box& box, LevelId level) const {
  const Box edge = of_level(level).map().bounds();
  const Box inside{std::max(box.left, edge.left), std::max(box.top, edge.top),
                   std::min(box.right, edge.right), std::min(box.bottom, edge.bottom)};
  std::vector<Tile> tiles;
  if (inside.left >= inside.right || inside.top >= inside.bottom) return tiles;
  of_level(level).for_each_in(inside, [&](const Tile& tile) { tiles.push_back(tile); });
  return tiles;
}

std::optional<RayHit> TileGeometry::cast_ray(const Ray& ray) const {
  kernel_.work += kWorkPerPlace;
  return scan_ray(kernel_, ray, ray.to, {.walls = true, .floors = heights_});
}

}  // namespace sidestep::sim
