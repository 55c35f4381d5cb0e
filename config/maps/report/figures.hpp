#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "config/maps/load_map.hpp"

namespace sidestep::config {

/// An entity that a room starts with.
struct PlacedEntity {
  const sim::EntityKind* kind = nullptr;
  sim::Box box;
  std::int64_t elevation = 0;
  std::vector<sim::Point> path;  ///< Where a platform's top-left corner goes from `box`.
};

/// By level. They point into `game`.
std::vector<std::vector<PlacedEntity>> placed_entities(const sim::Game& game);

/// The kind's ready-made behaviours, by the names of their settings.
std::vector<std::string_view> behaviours_of(const sim::EntityKind& kind);

/// Whether it has a floor that holds only what comes down on it, or refuses some headings.
bool is_one_way(const sim::TileKind& kind);

/// How many cells there are of each sort that a character can tell from plain ground.
struct TerrainCount {
  std::string_view name;
  std::size_t cells = 0;
};
std::vector<TerrainCount> terrain_of(const sim::TileMap& map);

/// What scripts can hook and set, in order of name.
std::vector<std::string_view> tile_kind_names(const sim::TileMap& map);

struct AreaSize {
  std::string_view name;
  std::size_t cells = 0;
  sim::Cell first;  ///< Its first cell, row after row.
};

/// The areas that have cells on the map.
std::vector<AreaSize> areas_on(const sim::TileMap& map, const sim::Game& game);

struct SpecialCount {
  std::uint16_t special = 0;
  std::size_t lines = 0;
};

/// In the map's own coordinates.
struct SectorFigures {
  std::array<std::int64_t, 4> extent{};  ///< West, south, east and north.
  int lowest = 0;                        ///< Of the floors, as is `highest`.
  int highest = 0;
  std::optional<sim::sectors::MapThing> start;
  sim::sectors::SectorId start_sector = sim::sectors::kNoSector;
  std::vector<SpecialCount> specials;  ///< The commonest first.
};

SectorFigures figures_of(const Level& level);

}  // namespace sidestep::config
