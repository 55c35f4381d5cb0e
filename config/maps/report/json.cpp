#include <fmt/core.h>

#include <ostream>

#include "config/files/words.hpp"
#include "config/maps/report/figures.hpp"
#include "config/maps/report/report.hpp"
#include "config/settings/table.hpp"

namespace sidestep::config {
namespace {

std::string json_list(const auto& items, auto to_json) {
  return '[' + join_with(items, ", ", to_json) + ']';
}

std::string point_json(sim::Point at) { return fmt::format("[{}, {}]", at.x, at.y); }

std::string terrain_members(const sim::TileMap& map) {
  const auto member = [](const TerrainCount& count) {
    return fmt::format(R"("{}": {})", count.name, count.cells);
  };
  return fmt::format(R"("terrain": {{{}}})", join_with(terrain_of(map), ", ", member));
}

std::string start_json(const SectorFigures& figures, const sim::SectorMap& map) {
  if (!figures.start) return "null";
  const sim::sectors::SectorId id = figures.start_sector;
  return fmt::format(R"({{"x": {}, "y": {}, "angle": {}, {}}})", figures.start->at.x,
                     figures.start->at.y, figures.start->angle,
                     id == sim::sectors::kNoSector
                         ? R"("sector": null, "floor": null)"
                         : fmt::format(R"("sector": {}, "floor": {})", id, map.sectors[id].floor));
}

std::string sector_members(const Level& level) {
  const sim::SectorMap& map = *level.sectors;
  const SectorFigures figures = figures_of(level);
  const auto [west, south, east, north] = figures.extent;
  const auto special_json = [](const SpecialCount& count) {
    return fmt::format(R"({{"special": {}, "lines": {}}})", count.special, count.lines);
  };
  return fmt::format(
      R"("vertexes": {}, "linedefs": {}, "sidedefs": {}, "sectors": {}, "things": {}, )"
      R"("nodes": {}, "extent": [{}, {}, {}, {}], "start": {}, "specials": {})",
      level.vertexes, map.lines.size(), level.sidedefs, map.sectors.size(), map.things.size(),
      map.nodes.size(), west, south, east, north, start_json(figures, map),
      json_list(figures.specials, special_json));
}

std::string entity_json(const PlacedEntity& entity) {
  const auto& [left, top, right, bottom] = entity.box;
  return fmt::format(
      R"({{"kind": {}, "box": [{}, {}, {}, {}], "elevation": {}, "path": {}, "behaviours": {}}})",
      json_quoted(entity.kind->name), left, top, right - left, bottom - top, entity.elevation,
      json_list(entity.path, point_json), json_list(behaviours_of(*entity.kind), json_quoted));
}

std::string area_json(const AreaSize& area) {
  return fmt::format(R"({{"name": {}, "cells": {}}})", json_quoted(area.name), area.cells);
}

/// Streams, because a level can have millions of solid tiles.
void write_level_json(std::ostream& out, const Level& level, const sim::Game& game,
                      const std::vector<PlacedEntity>& entities) {
  const sim::TileMap& map = *level.map;
  out << fmt::format(
      R"({{"name": {}, "origin": [{}, {}], "size": [{}, {}], "solid_objects": {}, "spawns": {}, )"
      R"({}, "entities": {}, "areas": {}, "tile_kinds": {}, "solid_tiles": [)",
      json_quoted(level.name), map.first.column, map.first.row, map.columns, map.rows,
      level.solid_objects, json_list(map.spawns, point_json),
      level.sectors ? sector_members(level) : terrain_members(map),
      json_list(entities, entity_json), json_list(areas_on(map, game), area_json),
      json_list(tile_kind_names(map), json_quoted));
  std::string pending;
  std::string_view opening = "[";
  level.solid_tiles.for_each([&](sim::Cell cell) {
    pending.append(opening).append(std::to_string(cell.column)).append(",");
    pending.append(std::to_string(cell.row)).append("]");
    opening = ",[";
    if (pending.size() < 65536) return;
    out << pending;
    pending.clear();
  });
  out << pending << "]}";
}

}  // namespace

void write_map_json(std::ostream& out, const MapFile& file) {
  out << fmt::format(
      R"({{"format": "{}", "kind": "{}", "orientation": "{}", "tile": [{}, {}], "rules": {}, )"
      R"("reasons": {}, "levels": [)",
      file.format, name_of(file.game.kind), to_string(file.orientation), file.tile.width,
      file.tile.height,
      json_list(file.rules, [](const UsedRule& rule) { return json_quoted(rule.text); }),
      json_list(file.rules, [](const UsedRule& rule) { return json_quoted(rule.reason); }));
  const auto entities = placed_entities(file.game);
  for (const Level& level : file.levels) {
    if (&level != file.levels.data()) out << ", ";
    write_level_json(out, level, file.game, entities[level.id]);
  }
  out << "]}\n";
}

}  // namespace sidestep::config
