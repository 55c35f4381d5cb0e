#include "sim/world/parts.hpp"

// The calls of `World` that its geometry answers.
namespace sidestep::sim {
namespace {

Geometry& geometry_of(const World& world) { return *world.parts().kernel.geometry; }

}  // namespace

// The ground

Contacts World::sense(EntityId id, int wall_reach) const {
  return entities().alive(id) ? geometry_of(*this).sense(*find(id), wall_reach) : Contacts{};
}
Travelled World::travel(EntityId id, const Stride& stride) {
  return geometry_of(*this).travel(id, stride);
}
void World::move_solids() {
  if (!parts_->kernel.is_in_notice()) geometry_of(*this).move_solids();
}
Fixed World::floor_under(const EntitySpec& spec, const Position& at) const {
  return geometry_of(*this).floor_under(spec, at);
}
MoveResult World::move_platform(EntityId id, Waypoint by) {
  return geometry_of(*this).move_platform(id, by);
}
std::vector<EntityId> World::riders_of(EntityId id) const {
  return entities().alive(id) ? geometry_of(*this).riders_of(*find(id)) : std::vector<EntityId>{};
}
bool World::hits_wall(const Box& box, LevelId level, LayerSet mask) const {
  return geometry_of(*this).hits_wall(box, level, mask);
}

std::optional<Position> World::find_free_place(Size size, LevelId level) {
  return find_place_for({.size = size}, level);
}
std::optional<Position> World::find_place_for(const EntitySpec& spec, LevelId level) {
  EntitySpec locked = spec;
  locked.tile_mover |= game().tile_movers;
  return geometry_of(*this).free_place(locked, level);
}

// Tiles

const TileMap& World::map(LevelId level) const { return *game().levels[level].map; }
TileKindId World::tile_at(Cell cell, LevelId level) const {
  return geometry_of(*this).tile_at(cell, level);
}
bool World::set_tile(Cell cell, TileKindId kind, LevelId level) {
  return geometry_of(*this).set_tile({cell, kind, level});
}
std::vector<Tile> World::take_changed_tiles() { return geometry_of(*this).take_changed_tiles(); }
std::vector<Tile> World::tile_overlay() const { return geometry_of(*this).tile_overlay(); }

// Sectors

bool World::use(EntityId id, Point way) { return geometry_of(*this).use(id, way); }
void World::shoot(EntityId id, Point way) { geometry_of(*this).shoot({id}, way); }
std::optional<SectorState> World::sector(Sector which) const {
  return geometry_of(*this).sector(which);
}
std::optional<Sector> World::sector_at(const Position& point) const {
  return geometry_of(*this).sector_at(point);
}
std::optional<Sector> World::sector_of(EntityId id) const {
  const Entity* entity = find(id);
  return entity && !entity->container ? geometry_of(*this).sector_of(*entity) : std::nullopt;
}
int World::special_of(Line line) const { return geometry_of(*this).special_of(line); }
bool World::move_plane(Sector which, Plane plane, Fixed to, Fixed speed) {
  return geometry_of(*this).move_plane(which, plane, to, speed);
}
bool World::trigger_line(Line line, EntityId by) {
  return geometry_of(*this).trigger_line(line, by);
}
bool World::trigger_special(int special, int tag, LevelId level, EntityId by) {
  return geometry_of(*this).trigger_special(special, tag, level, by);
}
std::span<const SectorState> World::sector_overlay() const {
  return geometry_of(*this).sector_overlay();
}
std::vector<SectorState> World::take_changed_sectors() {
  return geometry_of(*this).take_changed_sectors();
}
std::span<const Line> World::spent_lines() const { return geometry_of(*this).spent_lines(); }

}  // namespace sidestep::sim
