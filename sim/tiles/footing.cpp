#include "sim/tiles/grounds.hpp"

namespace sidestep::sim {
namespace {

bool is_held_up_with(Stepper& stepper, Gait gait) {
  const Gait own = stepper.gait();
  stepper.set_gait(gait);
  const bool held = is_held_up(stepper);
  stepper.set_gait(own);
  return held;
}

}  // namespace

Contacts feel_footing(Stepper& stepper) {
  if (!is_held_up(stepper)) return {};
  Contacts contacts{.floor = true, .one_way = !is_held_up_with(stepper, Gait::kDrop)};
  const Step down = stepper.step_up(-1);
  std::int64_t most = 0;
  stepper.for_each_obstacle(down, [&](const Nearby& obstacle) {
    const std::int64_t under = shared_area(obstacle.box, down.to);
    if (under <= most) return;
    most = under;
    const auto* tile = std::get_if<Tile>(&obstacle.thing);
    const auto* id = std::get_if<EntityId>(&obstacle.thing);
    contacts.grip = tile ? stepper.tiles().kind(tile->kind).grip : kUsualGrip;
    contacts.pace = tile ? stepper.tiles().kind(tile->kind).pace : kUsualPace;
    contacts.standing_on = id ? *id : EntityId{};
  });
  return contacts;
}

bool is_dropping_through(Stepper& stepper) {
  return stepper.gait() == Gait::kDrop && !is_held_up(stepper) &&
         is_held_up_with(stepper, Gait::kAir);
}

bool TileGeometry::has_floor_in(const Box& box, LevelId level, LayerSet mask) const {
  const LiveTiles& tiles = of_level(level);
  bool found = tiles.hits_wall(box, mask);
  tiles.for_each_in(box, [&](const Tile& tile) {
    const TileKind& kind = tiles.kind(tile.kind);
    if (found || (kind.layers & mask) == 0) return;
    const Box cell = tiles.box_of(tile.cell);
    const Box inside = shifted(box, {-cell.left, -cell.top});
    if (const Shape* slope = tiles.slope_of(kind)) {
      found = slope->count(inside) > 0;
      return;
    }
    const std::optional<int> top =
        kind.no_entry.contains(Heading::kSouth) ? 0 : tiles.one_way_top_of(tile.cell, kind);
    found = top && inside.top <= *top && *top < inside.bottom;
  });
  return found;
}

}  // namespace sidestep::sim
