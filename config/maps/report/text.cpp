#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ostream>
#include <ranges>

#include "config/files/words.hpp"
#include "config/maps/report/figures.hpp"
#include "config/maps/report/report.hpp"
#include "config/maps/syntax/source.hpp"
#include "config/settings/table.hpp"

namespace sidestep::config {
namespace {

char glyph_of(const sim::TileKind& kind) {
  if (kind.solid && !kind.shape) return '#';
  if (std::holds_alternative<sim::Teleport>(kind.behaviour)) return 'T';
  if (std::holds_alternative<sim::Redirect>(kind.behaviour)) return 'R';
  if (std::holds_alternative<sim::Conveyor>(kind.behaviour)) return 'C';
  if (kind.solid) return '+';
  if (kind.ladder) return 'H';
  if (is_one_way(kind)) return '=';
  if (kind.water) return '~';
  if (kind.ramp.rise != 0) return '/';
  if (kind.floor_height != 0) return kind.floor_height > 0 ? '^' : 'v';
  return '.';
}

/// The first few, if there are any.
void write_list(std::ostream& out, std::string_view title, const auto& items, auto show) {
  constexpr std::size_t kMostListed = 12;
  if (items.empty()) return;
  out << "  " << title << ": " << join_with(items | std::views::take(kMostListed), ", ", show);
  if (items.size() > kMostListed) out << ", and " << items.size() - kMostListed << " more";
  out << '\n';
}

void write_contents(std::ostream& out, const sim::TileMap& map, const sim::Game& game,
                    const std::vector<PlacedEntity>& entities) {
  std::map<std::string, std::size_t> counts;
  for (const PlacedEntity& entity : entities) {
    const std::vector<std::string_view> behaviours = behaviours_of(*entity.kind);
    ++counts[quote(entity.kind->name) +
             (behaviours.empty() ? "" : fmt::format(" ({})", join_with(behaviours, ", ")))];
  }
  write_list(out, "entities", counts,
             [](const auto& kind) { return fmt::format("{} {}", kind.second, kind.first); });
  write_list(out, "areas", areas_on(map, game),
             [](const AreaSize& area) { return quote(area.name); });
  write_list(out, "kinds of tile", tile_kind_names(map), quote);
}

void write_sectors_text(std::ostream& out, const Level& level) {
  const sim::SectorMap& map = *level.sectors;
  const SectorFigures figures = figures_of(level);
  const auto [west, south, east, north] = figures.extent;
  out << fmt::format("\nLevel {}: from ({}, {}) to ({}, {}), with floors from {} to {}\n",
                     quote(level.name), west, south, east, north, figures.lowest, figures.highest)
      << fmt::format(
             "  vertexes: {}, linedefs: {}, sidedefs: {}, sectors: {}, things: {}, nodes: {}\n",
             level.vertexes, map.lines.size(), level.sidedefs, map.sectors.size(),
             map.things.size(), map.nodes.size());
  if (const auto& start = figures.start) {
    const sim::sectors::SectorId id = figures.start_sector;
    out << fmt::format("  starts: {}; the first is at ({}, {}), facing {} degrees, {}\n",
                       starts_of(map).size(), start->at.x, start->at.y, start->angle,
                       id == sim::sectors::kNoSector ? "outside the map"
                                                     : fmt::format("in sector {} on a floor at {}",
                                                                   id, map.sectors[id].floor));
  } else {
    out << "  starts: none, so players start on free ground\n";
  }
  write_list(out, "lines", figures.specials, [](const SpecialCount& count) {
    return fmt::format("{} of special {}", count.lines, count.special);
  });
}

/// Returns whether it was small enough to draw.
bool write_level_text(std::ostream& out, const Level& level, const sim::Game& game,
                      const std::vector<PlacedEntity>& entities) {
  const sim::TileMap& map = *level.map;
  std::string glyphs;
  for (const sim::TileKindId id : map.cells) glyphs += glyph_of(map.kinds[id]);
  out << fmt::format("\nLevel {}: {} x {} cells from ({}, {})\n", quote(level.name), map.columns,
                     map.rows, map.first.column, map.first.row)
      << fmt::format("  solid tiles: {}, solid objects: {}, spawn points: {}\n",
                     level.solid_tiles.size(), level.solid_objects, map.spawns.size())
      << fmt::format("  cells that redirect: {}, that teleport: {}, that convey: {}\n",
                     std::ranges::count(glyphs, 'R'), std::ranges::count(glyphs, 'T'),
                     std::ranges::count(glyphs, 'C'));
  std::vector<TerrainCount> terrain = terrain_of(map);
  std::erase_if(terrain, [](const TerrainCount& count) { return count.cells == 0; });
  write_list(out, "terrain", terrain, [](const TerrainCount& count) {
    return fmt::format("{} {}", count.cells, count.name);
  });
  write_contents(out, map, game, entities);
  if (map.columns > 96 || map.rows > 64) return false;
  for (const PlacedEntity& entity : entities) {
    const sim::Box& box = entity.box;
    const sim::Cell cell =
        sim::cell_of({(box.left + box.right) / 2, (box.top + box.bottom) / 2}, map.tile);
    if (map.contains(cell)) glyphs[map.index_of(cell)] = 'e';
  }
  for (const sim::Point spawn : map.spawns)
    glyphs[map.index_of(sim::cell_of(spawn, map.tile))] = '@';
  out << '\n';
  for (std::size_t at = 0; at < glyphs.size(); at += map.columns) {
    out << "  " << glyphs.substr(at, map.columns) << '\n';
  }
  return true;
}

}  // namespace

void write_map_text(std::ostream& out, const MapFile& file) {
  const auto entities = placed_entities(file.game);
  if (file.orientation == Orientation::kSectors) {
    out << file.format << " map, of sectors, with y growing north\n";
    for (const Level& level : file.levels) {
      write_sectors_text(out, level);
      write_contents(out, *level.map, file.game, entities[level.id]);
    }
    return;
  }
  out << fmt::format("{} map, {}, with tiles of {} x {} pixels\nKind of world: {}\n", file.format,
                     to_string(file.orientation), file.tile.width, file.tile.height,
                     name_of(file.game.kind));
  for (const auto& [text, reason] : file.rules)
    out << fmt::format("Solid: {} ({})\n", text, reason);
  if (file.rules.empty())
    out << "Solid: nothing by rule (none was given, and no convention fits)\n";
  bool has_drawn = false;
  for (const Level& level : file.levels) {
    has_drawn |= write_level_text(out, level, file.game, entities[level.id]);
  }
  if (has_drawn) {
    out << "\n# solid   + solid in part   = one-way   R redirect   T teleporter   C conveyor   "
           "e entity   @ spawn\nH ladder   ~ water   / ramp   ^ raised   v sunken\n";
  }
}

}  // namespace sidestep::config
