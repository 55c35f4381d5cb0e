#include "protocol/sight/line_of_sight.hpp"

#include <bit>

#include "sim/characters/controls.hpp"

namespace sidestep::protocol {
namespace {

/// A round trip, and the delay in drawing others, take about a quarter of a second.
constexpr int kLeadsPerSecond = 4;
/// A wider shaft would lead round most walls, so only a fall or a dash gets one.
constexpr int kLongestUsualLeadInTiles = 3;
constexpr int kLongestLeadInTiles = 6;
constexpr int kLeastLooksPerSecond = 7;

/// How far a character will have gone by the time that they draw what is sent now, in pixels.
sim::Waypoint drift_of(const sim::World& world, const sim::Entity& player) {
  const std::optional<sim::Condition> condition = sim::condition_of(world, player.id);
  if (!condition) return {};
  const sim::Game& game = world.game();
  const auto travel = [&](sim::Fixed speed) {
    return static_cast<int>(sim::Fixed{speed.raw * game.tick_rate / kLeadsPerSecond}.floor());
  };
  auto [x, y, up] = condition->velocity;
  // Gravity makes that its mean speed.
  const sim::Fixed gain{game.gravity.raw * game.tick_rate / (2 * kLeadsPerSecond)};
  if (up != sim::Fixed{}) up = std::max(up - gain, std::min(up, -game.fall_speed));
  return {travel(x), travel(y), travel(up)};
}

sim::sectors::Planes planes_on_map(const sim::sectors::MapSector& sector) {
  return {sim::Fixed::from_pixels(sector.floor), sim::Fixed::from_pixels(sector.ceiling)};
}

SectorWalls walls_of_sectors(const sim::Level& level) {
  SectorWalls walls{level.layout ? level.layout
                                 : std::make_shared<const sim::sectors::Layout>(level.sectors)};
  for (const auto& sector : level.sectors->sectors) walls.planes.push_back(planes_on_map(sector));
  return walls;
}

}  // namespace

LineOfSight::LineOfSight(const sim::Game& game)
    : game_{&game},
      ticks_between_looks_{std::bit_floor(
          static_cast<std::uint32_t>(std::max(game.tick_rate / kLeastLooksPerSecond, 1)))},
      has_doors_{std::ranges::any_of(
          game.entity_kinds, [](const auto& kind) { return kind.ready_made.door.has_value(); })} {
  for (const sim::Level& level : game.levels) {
    if (level.sectors) {
      levels_.emplace_back(walls_of_sectors(level));
    } else {
      levels_.emplace_back(std::in_place_type<TileWalls>, *level.map);
    }
  }
}

void LineOfSight::update(const sim::World& world, std::span<const sim::Tile> changed) {
  if (game_->kind == sim::WorldKind::kSectors) return update_planes(world);
  for (const sim::Tile& tile : changed) {
    update_cells(world, tile.level, sim::box_of(tile.cell, world.map(tile.level).tile));
  }
  if (has_doors_) update_doors(world);
}

bool LineOfSight::is_clear(sim::LevelId level, const Sightline& line) const {
  return std::visit([&](const auto& walls) { return is_in_sight(walls, line); }, levels_[level]);
}

bool LineOfSight::can_hide(std::uint32_t kind) const {
  if (kind >= game_->entity_kinds.size()) return true;
  const std::optional<sim::Platform>& platform = game_->entity_kinds[kind].ready_made.platform;
  return !platform || platform->path.empty();
}

Sightline LineOfSight::looking_from(const sim::World& world, const sim::Entity& player) const {
  const sim::EntitySpec& spec = player.spec;
  const sim::Size tile = game_->levels[player.position.level].map->tile;
  const int side = std::max(tile.width, tile.height);
  // Where tiles are smaller than bodies, corridors and walls are several wide.
  const int scale = std::max(side, std::min(spec.size.width, spec.size.height));
  const sim::Fixed run{spec.speed.raw * game_->tick_rate / kLeadsPerSecond};
  const auto usual = static_cast<int>(std::clamp<std::int64_t>(
      run.floor(), spec.tile_mover ? side : side / 2, kLongestUsualLeadInTiles * scale));

  const int longest = kLongestLeadInTiles * scale;
  const auto [x, y, up] = drift_of(world, player);
  const int rise = std::clamp(up, -longest, longest);
  Figure figure{player.box(), static_cast<int>(player.position.elevation.floor()), spec.depth};
  int drift = std::max(std::abs(x), std::abs(y));
  if (game_->kind == sim::WorldKind::kSideView) {
    drift = std::max(drift, std::abs(rise));
  } else {
    figure.elevation += std::min(rise, 0);
    figure.depth += std::abs(rise);
  }
  return {.viewer = figure, .lead = std::clamp(drift, usual, longest)};
}

bool LineOfSight::is_shut_door(const sim::Entity& entity) const {
  const sim::EntitySpec& spec = entity.spec;
  return game_->entity_kinds[spec.kind].ready_made.door && spec.solid && spec.depth == 0 &&
         spec.boxes.empty() && (spec.layers & sim::kDefaultLayer) != 0 && !entity.container;
}

void LineOfSight::update_doors(const sim::World& world) {
  std::vector<ShutDoor> doors;
  for (const sim::Entity& entity : world.entities()) {
    if (!is_shut_door(entity)) continue;
    if (entity.id.slot >= doors.size()) doors.resize(entity.id.slot + 1);
    doors[entity.id.slot] = {entity.id, entity.position.level, entity.box()};
  }
  doors_.resize(std::max(doors_.size(), doors.size()));
  doors.resize(doors_.size());
  for (std::size_t slot = 0; slot < doors.size(); ++slot) {
    if (doors[slot] == doors_[slot]) continue;
    for (const ShutDoor& door : {doors[slot], doors_[slot]}) {
      if (door.id) update_cells(world, door.level, door.box);
    }
  }
  doors_ = std::move(doors);
}

void LineOfSight::update_cells(const sim::World& world, sim::LevelId level, const sim::Box& area) {
  const sim::TileMap& map = world.map(level);
  const sim::Cell first = sim::cell_of({area.left, area.top}, map.tile);
  const sim::Cell last = sim::cell_of({area.right - 1, area.bottom - 1}, map.tile);
  for (sim::Cell cell = first; cell.row <= last.row; ++cell.row) {
    for (cell.column = first.column; cell.column <= last.column; ++cell.column) {
      if (!map.contains(cell)) continue;
      std::vector<sim::Box> doors;
      for (const sim::EntityId id : world.entities_in(sim::box_of(cell, map.tile), level)) {
        if (is_shut_door(*world.find(id))) doors.push_back(world.find(id)->box());
      }
      std::get<TileWalls>(levels_[level]).set(cell, world.tile_at(cell, level), doors);
    }
  }
}

void LineOfSight::update_planes(const sim::World& world) {
  for (const auto [index, level] : moved_) {
    std::get<SectorWalls>(levels_[level]).planes[index] =
        planes_on_map(game_->levels[level].sectors->sectors[index]);
  }
  moved_.clear();
  for (const sim::SectorState& state : world.sector_overlay()) {
    std::get<SectorWalls>(levels_[state.sector.level]).planes[state.sector.index] = {state.floor,
                                                                                     state.ceiling};
    moved_.push_back(state.sector);
  }
}

}  // namespace sidestep::protocol
