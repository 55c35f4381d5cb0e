#include <fmt/format.h>

#include <ostream>

#include "config/files/unicode.hpp"
#include "config/maps/report/entities.hpp"
#include "config/maps/report/report.hpp"
#include "config/maps/report/sectors.hpp"
#include "config/settings/table.hpp"

namespace sidestep::config {
namespace {

template <class Items, class Write>
void write_json_list(std::ostream& out, const Items& items, Write write) {
  out << '[';
  for (const auto& item : items) {
    if (&item != items.data()) out << ", ";
    write(item);
  }
  out << ']';
}

void write_json_points(std::ostream& out, const std::vector<sim::Point>& points) {
  write_json_list(out, points, [&](sim::Point at) { out << fmt::format("[{}, {}]", at.x, at.y); });
}

void write_terrain_json(std::ostream& out, const sim::TileMap& map) {
  std::vector<std::string> members;
  for (const auto& [name, cells] : terrain_of(map))
    members.push_back(fmt::format(R"("{}": {})", name, cells));
  out << fmt::format(R"(, "terrain": {{{}}})", fmt::join(members, ", "));
}

void write_sectors_json(std::ostream& out, const Level& level, const sim::Level& built) {
  const sim::SectorMap& map = *built.sectors;
  const SectorFigures figures = figures_of(built);
  out << fmt::format(
      R"(, "vertexes": {}, "linedefs": {}, "sidedefs": {}, "sectors": {}, "things": {}, "nodes": {})",
      level.vertexes, map.lines.size(), level.sidedefs, map.sectors.size(), map.things.size(),
      map.nodes.size());
  out << fmt::format(R"(, "extent": [{}], "start": )", fmt::join(figures.extent, ", "));
  if (const auto& start = figures.start) {
    out << fmt::format(R"({{"x": {}, "y": {}, "angle": {}, )", start->at.x, start->at.y,
                       start->angle);
    const sim::sectors::SectorId id = figures.start_sector;
    out << (id == sim::sectors::kNoSector
                ? R"("sector": null, "floor": null})"
                : fmt::format(R"("sector": {}, "floor": {}}})", id, map.sectors[id].floor));
  } else {
    out << "null";
  }
  out << R"(, "specials": )";
  write_json_list(out, figures.specials, [&](const SpecialCount& count) {
    out << fmt::format(R"({{"special": {}, "lines": {}}})", count.special, count.lines);
  });
}

void write_contents_json(std::ostream& out, const sim::TileMap& map, const sim::Game& game,
                         const std::vector<PlacedEntity>& entities) {
  const auto write_name = [&](std::string_view name) { out << json_quoted(name); };
  out << R"(, "entities": )";
  write_json_list(out, entities, [&](const PlacedEntity& entity) {
    const auto& [left, top, right, bottom] = entity.box;
    out << fmt::format(R"({{"kind": {}, "box": [{}, {}, {}, {}], "elevation": {}, "path": )",
                       json_quoted(entity.kind->name), left, top, right - left, bottom - top,
                       entity.elevation);
    write_json_points(out, entity.path);
    out << R"(, "behaviours": )";
    write_json_list(out, behaviours_of(*entity.kind), write_name);
    out << '}';
  });
  out << R"(, "areas": )";
  write_json_list(out, areas_on(map, game), [&](const AreaSize& area) {
    out << fmt::format(R"({{"name": {}, "cells": {}}})", json_quoted(area.name), area.cells);
  });
  out << R"(, "tile_kinds": )";
  write_json_list(out, tile_kind_names(map), write_name);
}

/// Streams, because a level can have millions of solid tiles.
void write_level_json(std::ostream& out, const Level& level, const sim::Game& game,
                      const std::vector<PlacedEntity>& entities) {
  const sim::TileMap& map = *level.map;
  out << fmt::format(
      R"({{"name": {}, "origin": [{}, {}], "size": [{}, {}], "solid_objects": {}, "spawns": )",
      json_quoted(level.name), map.first.column, map.first.row, map.columns, map.rows,
      level.solid_objects);
  write_json_points(out, map.spawns);
  if (game.levels[level.id].sectors) {
    write_sectors_json(out, level, game.levels[level.id]);
  } else {
    write_terrain_json(out, map);
  }
  write_contents_json(out, map, game, entities);
  out << R"(, "solid_tiles": [)";
  std::string pending;
  std::string_view opening = "[";
  level.solid_tiles.for_each([&](sim::Cell cell) {
    pending.append(opening).append(fmt::format_int{cell.column}.c_str()).append(",");
    pending.append(fmt::format_int{cell.row}.c_str()).append("]");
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
      R"({{"format": "{}", "kind": "{}", "orientation": "{}", "tile": [{}, {}], "rules": )",
      file.format, name_of(file.game.kind), to_string(file.orientation), file.tile.width,
      file.tile.height);
  write_json_list(out, file.rules, [&](const UsedRule& rule) { out << json_quoted(rule.text); });
  out << R"(, "reasons": )";
  write_json_list(out, file.rules, [&](const UsedRule& rule) { out << json_quoted(rule.reason); });
  out << R"(, "levels": )";
  const auto entities = placed_entities(file.game);
  write_json_list(out, file.levels, [&](const Level& level) {
    write_level_json(out, level, file.game, entities[level.id]);
  });
  out << "}\n";
}

}  // namespace sidestep::config
