#include "sim/world/world.hpp"

#include <utility>

#include "sim/ready_made/npcs.hpp"
#include "sim/ready_made/plates.hpp"
#include "sim/sectors/room/sector_geometry.hpp"
#include "sim/sectors/room/sight.hpp"
#include "sim/walks/walks.hpp"
#include "sim/world/engine.hpp"

namespace sidestep::sim {
namespace {

const Table kNoData;

const Extras* extras_of(const Engine& engine, EntityId id) {
  return engine.entities.find(id) ? engine.extras.find(id.slot) : nullptr;
}

}  // namespace

World::World(std::shared_ptr<const Game> game, std::uint64_t seed, Behaviours behaviours)
    : engine_{std::make_unique<Engine>(*this, std::move(game), seed, std::move(behaviours))} {}

World::World(std::shared_ptr<const TileMap> map, std::uint64_t seed, Behaviours behaviours)
    : World{std::make_shared<const Game>(game_of(std::move(map))), seed, std::move(behaviours)} {}

World::World(World&& other) noexcept { *this = std::move(other); }

World& World::operator=(World&& other) noexcept {
  engine_ = std::move(other.engine_);
  if (engine_) engine_->world = this;
  return *this;
}

World::~World() = default;

const Game& World::game() const { return *engine_->game; }

bool World::set_behaviours(Behaviours behaviours) {
  if (engine_->notice_depth > 0) return false;
  engine_->rules = Rulebook{game(), std::move(behaviours)};
  return true;
}

void World::tick() {
  Engine& engine = *engine_;
  if (engine.notice_depth > 0) return;
  run_npcs(engine);
  run_walks(engine);
  engine.tiles.run_conveyors();
  engine.tiles.retry_teleporters();
  run_plates_and_doors(engine);
  ++engine.ticks;
}

std::uint64_t World::ticks() const { return engine_->ticks; }

Cast& World::cast() { return *engine_->cast; }
const Cast& World::cast() const { return *engine_->cast; }

std::uint64_t World::work_ordered() const { return engine_->work_ordered; }

std::uint64_t World::work_done() const { return engine_->work; }

Random& World::random() { return engine_->random; }

// Tiles

const TileMap& World::map(LevelId level) const { return engine_->tiles.of_level(level).map(); }

TileKindId World::tile_at(Cell cell, LevelId level) const {
  return engine_->tiles.of_level(level).at(cell);
}

bool World::hits_wall(const Box& box, LevelId level, LayerSet mask) const {
  if (engine_->sectors) {
    return (mask & kDefaultLayer) != 0 && hits_sector_wall(engine_->sectors->live(), box, level);
  }
  return engine_->tiles.of_level(level).hits_wall(box, mask);
}

bool World::set_tile(Cell cell, TileKindId kind, LevelId level) {
  return engine_->tiles.set_tile({cell, kind, level});
}

std::vector<Tile> World::take_changed_tiles() { return engine_->tiles.take_changed_tiles(); }

std::vector<Tile> World::tile_overlay() const { return engine_->tiles.overlay(); }

std::span<const Arrival> World::arrivals() const { return engine_->tiles.arrivals(); }

std::optional<Position> World::find_free_place(Size size, LevelId level) {
  return find_place_for({.size = size}, level);
}

std::optional<Position> World::find_place_for(const EntitySpec& spec, LevelId level) {
  EntitySpec locked = spec;
  locked.tile_mover |= game().tile_movers;
  return engine_->geometry.free_place(locked, level);
}

// A game's own data

const Table& World::room_data() const { return engine_->room_data; }
Table& World::room_data() { return engine_->room_data; }
const Table& World::host_data() const { return engine_->host_data; }
Table& World::host_data() { return engine_->host_data; }

const Table& World::data(EntityId id) const {
  const Extras* extras = extras_of(*engine_, id);
  return extras ? extras->data : kNoData;
}

const Table& World::properties(EntityId id) const {
  const Extras* extras = extras_of(*engine_, id);
  return extras ? extras->properties : kNoData;
}

Table* World::edit_data(EntityId id) {
  return find(id) ? &engine_->extras.edit_data(id.slot) : nullptr;
}

Table* World::edit_properties(EntityId id) {
  return find(id) ? &engine_->extras.edit_properties(id.slot) : nullptr;
}

std::size_t World::weigh_entity_tables() { return engine_->extras.weigh(); }

std::uint64_t World::properties_stamp(EntityId id) const {
  const Extras* extras = extras_of(*engine_, id);
  return extras ? extras->properties_stamp : 0;
}

}  // namespace sidestep::sim
