#include <algorithm>
#include <limits>
#include <type_traits>

#include "sim/game/body_limits.hpp"
#include "sim/game/tuning_fields.hpp"

namespace sidestep::sim {
namespace {

using Fault = std::optional<std::string>;

constexpr std::size_t kMostIds = UINT16_MAX + 1;

constexpr bool is_between(std::int64_t value, std::int64_t low, std::int64_t high) {
  return low <= value && value <= high;
}

bool spans_known_pixels(int first, int count, int side) {
  return count >= 0 && is_between(side, 1, kMaxPixel) &&
         is_between(std::int64_t{first} * side, -kMaxPixel, kMaxPixel) &&
         is_between((std::int64_t{first} + count) * side, -kMaxPixel, kMaxPixel);
}

Fault fault_of_tile(const Game& game, const TileMap& map, const TileKind& kind) {
  for (const std::optional<std::uint32_t> shape : {kind.shape, kind.one_way_shape}) {
    if (shape && *shape >= map.shapes.size()) return "has a shape that the map lacks";
  }
  const auto* redirect = std::get_if<Redirect>(&kind.behaviour);
  const auto* conveyor = std::get_if<Conveyor>(&kind.behaviour);
  const auto* teleport = std::get_if<Teleport>(&kind.behaviour);
  if ((redirect && redirect->heading > Heading::kWest) ||
      (conveyor && conveyor->heading > Heading::kWest) || kind.ramp.heading > Heading::kWest) {
    return "has no such heading";
  }
  if (!is_between(kind.floor_height, -kMaxFloorHeight, kMaxFloorHeight) ||
      !is_between(kind.ramp.rise, 0, kMaxFloorHeight)) {
    return "has a floor or a ramp of more than " + std::to_string(kMaxFloorHeight) + " pixels";
  }
  if (kind.one_way_top && !is_between(*kind.one_way_top, 0, map.tile.height - 1)) {
    return "has a one-way top outside its cell";
  }
  if (kind.grip < Fixed{} || kind.grip > kMaxGrip) {
    return "must have a grip from 0 to " + std::to_string(kMaxGrip.whole());
  }
  if (kind.pace <= Fixed{} || kind.pace > kMaxPace) {
    return "must have a pace above 0, and up to " + std::to_string(kMaxPace.whole());
  }
  if (conveyor && conveyor->speed < Fixed{}) return "conveys at a negative speed";
  if (teleport && teleport->level && *teleport->level >= game.levels.size()) {
    return "teleports to a level that the game lacks";
  }
  return std::nullopt;
}

Fault fault_of_map(const Game& game, const TileMap& map) {
  if (!spans_known_pixels(map.first.column, map.columns, map.tile.width) ||
      !spans_known_pixels(map.first.row, map.rows, map.tile.height)) {
    return "its tiles have no size, or lie too far from the origin";
  }
  const auto count = static_cast<std::uint64_t>(std::int64_t{map.columns} * map.rows);
  if (map.cells.size() != count || (!map.areas.empty() && map.areas.size() != count)) {
    return "its cells do not fill its columns and rows";
  }
  if (std::ranges::any_of(map.cells, [&](TileKindId id) { return id >= map.kinds.size(); })) {
    return "a cell is of a kind that the map lacks";
  }
  if (std::ranges::any_of(map.areas, [&](AreaId id) { return id >= game.areas.size(); })) {
    return "a cell is in an area that the game lacks";
  }
  if (std::ranges::any_of(map.shapes,
                          [&](const Shape& shape) { return shape.size() != map.tile; })) {
    return "a shape is not the size of a tile";
  }
  for (const TileKind& kind : map.kinds) {
    if (const Fault fault = fault_of_tile(game, map, kind))
      return "tile '" + kind.name + "' " + *fault;
  }
  return std::nullopt;
}

Fault fault_of_level(const Game& game, const Level& level) {
  if (!level.map) return "it has no map";
  if ((game.kind == WorldKind::kSectors) != (level.sectors != nullptr)) {
    return "a world of the kind 'sectors' has only sector levels, and no other kind has any";
  }
  if (Fault fault = level.sectors ? sectors::find_fault(*level.sectors) : std::nullopt)
    return fault;
  return fault_of_map(game, *level.map);
}

Fault fault_among_sectors(const EntitySpec& spec, const ReadyMade& all) {
  if (all.platform) return "a sector level has no platforms; use a lift or a moving floor";
  if (is_sector_body(spec)) return std::nullopt;
  return "on a sector level it must be one square box, at most " +
         std::to_string(kWidestSectorBody) + " pixels wide, and no tile mover";
}

/// The levels must have no fault.
Fault fault_of_entities(const Game& game) {
  const TileLimits tiles{game};
  const auto can_spawn = [&](const EntitySpec& spec, const Position& at) {
    return game.kind == WorldKind::kSectors ? sectors_can_hold(game, spec, at)
                                            : tiles.whole_place(spec, at).has_value();
  };
  for (std::size_t id = 0; id < game.entity_kinds.size(); ++id) {
    const EntityKind& kind = game.entity_kinds[id];
    const std::string subject = "kind '" + kind.name + "': ";
    const EntitySpec spec = game.spec_of(static_cast<EntityKindId>(id));
    if (game.kind == WorldKind::kSectors) {
      if (const Fault fault = fault_among_sectors(spec, kind.ready_made)) return subject + *fault;
    }
    if (!can_spawn(spec, {})) {
      return subject + "its size, depth, step, offset, boxes, lips or speed are out of range";
    }
    if (const Fault fault = find_ready_made_fault(kind.ready_made)) return subject + *fault;
  }
  for (const Placement& placement : game.placements) {
    if (placement.kind >= game.entity_kinds.size())
      return "a placement is of a kind that the game lacks";
    const EntitySpec spec = game.spec_of(placement);
    if (can_spawn(spec, placement.at) && placement.facing <= Facing::kNorthWest) continue;
    return "the '" + game.entity_kinds[placement.kind].name + "' at " +
           std::to_string(placement.at.x.floor()) + "," + std::to_string(placement.at.y.floor()) +
           " has an impossible size or place" +
           (spec.tile_mover ? "; a tile mover must be on the corner of a tile" : "");
  }
  return std::nullopt;
}

template <class Field>
bool is_within_range(const Field& field, Unit unit) {
  if constexpr (std::is_same_v<Field, Fixed>) {
    const bool is_share = unit == Unit::kShare || unit == Unit::kHalfLife;
    const Fixed most = unit == Unit::kTime ? Fixed::from_pixels(std::numeric_limits<Ticks>::max())
                                           : kMaxCharacterSpeed;
    return field >= Fixed{} && field <= (is_share ? kWholeShare : most);
  } else if constexpr (std::is_same_v<Field, int>) {
    return field >= 0 && field <= most_of(unit);
  } else if constexpr (std::is_same_v<Field, Ticks>) {
    return unit != Unit::kLag || field <= most_of(unit) * kMostTicksPerSecond;
  } else {
    return true;
  }
}

Fault fault_of_tuning(const Game& game, const Tuning& tuning) {
  Fault fault;
  for_each_setting(
      [&](const char* name, Unit unit, const auto& field) {
        if (!is_within_range(field, unit)) fault = std::string{name} + " is out of range";
      },
      tuning);
  if (tuning.health == 0) return "health is 0; make it 1 or more";
  if (tuning.jump.enabled && tuning.gravity == Fixed{}) {
    return "it can jump, but would never come down; give it gravity, or turn jumping off";
  }
  if (tuning.shoot.enabled && !game.find_entity_kind(tuning.shoot.projectile)) {
    return "its projectile '" + tuning.shoot.projectile + "' is no kind of entity; add that kind";
  }
  if (!fault && tuning.shoot.enabled && game.tile_movers) {
    return "projectiles cannot fly where every entity keeps to the grid; turn off either shooting "
           "or tile_movers";
  }
  return fault;
}

}  // namespace

std::optional<std::string> find_fault(const Game& game) {
  for (const std::size_t count :
       {game.levels.size(), game.areas.size(), game.entity_kinds.size()}) {
    if (count == 0 || count > kMostIds) {
      return "a game needs from 1 to 65536 each of levels, areas and kinds of entity";
    }
  }
  if (game.layer_names.size() > 32) return "a game may have at most 32 collision layers";
  if (game.kind > WorldKind::kSectors) return "the game is of no known kind";
  if (!is_between(game.tick_rate, 1, kMostTicksPerSecond)) {
    return "a game needs from 1 to " + std::to_string(kMostTicksPerSecond) + " ticks a second";
  }
  if (std::min(game.gravity, game.fall_speed) < Fixed{} ||
      std::max(game.gravity, game.fall_speed) > Fixed::from_pixels(kMaxExtent)) {
    return "gravity and the fall speed must be from 0 to " + std::to_string(kMaxExtent) + " pixels";
  }
  if (game.start_level >= game.levels.size()) return "the game starts on a level that it lacks";
  for (const Level& level : game.levels) {
    const Fault fault = fault_of_level(game, level);
    if (fault) return "level '" + level.name + "': " + *fault;
  }
  for (const Landmark& landmark : game.landmarks) {
    if (landmark.level >= game.levels.size()) {
      return "landmark '" + landmark.name + "' is on a level that the game lacks";
    }
  }
  for (const EntityKind& kind : game.entity_kinds) {
    const Fault fault = kind.tuning ? fault_of_tuning(game, *kind.tuning) : std::nullopt;
    if (fault) return "entity kind '" + kind.name + "': " + *fault;
  }
  return fault_of_entities(game);
}

}  // namespace sidestep::sim
