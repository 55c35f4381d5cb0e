#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "config/maps/report/report.hpp"
#include "config/maps/syntax/source.hpp"

namespace sidestep::config {
namespace {

char glyph_of(const sim::TileKind& kind) {
  if (kind.solid && !kind.shape) return '#';
  if (std::holds_alternative<sim::Teleport>(kind.behaviour)) return 'T';
  if (std::holds_alternative<sim::Redirect>(kind.behaviour)) return 'R';
  if (kind.solid) return '+';
  return kind.no_entry.bits != 0 || kind.no_exit.bits != 0 ? '=' : '.';
}

/// Returns whether it was small enough to draw.
bool write_level_text(std::ostream& out, const Level& level) {
  const sim::TileMap& map = *level.map;
  std::string glyphs;
  for (const sim::TileKindId id : map.cells) glyphs += glyph_of(map.kinds[id]);
  out << fmt::format("\nLevel {}: {} x {} cells from ({}, {})\n", quote(level.name), map.columns,
                     map.rows, map.first.column, map.first.row)
      << fmt::format("  solid tiles: {}, solid objects: {}, spawn points: {}\n",
                     level.solid_tiles.size(), level.solid_objects, map.spawns.size())
      << fmt::format("  cells that redirect: {}, that teleport: {}, that are one-way: {}\n",
                     std::ranges::count(glyphs, 'R'), std::ranges::count(glyphs, 'T'),
                     std::ranges::count(glyphs, '='));
  if (map.columns > 96 || map.rows > 64) return false;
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
  out << fmt::format("{} map, {}, with tiles of {} x {} pixels\n", file.format,
                     to_string(file.orientation), file.tile.width, file.tile.height);
  for (const auto& [text, reason] : file.rules)
    out << fmt::format("Solid: {} ({})\n", text, reason);
  if (file.rules.empty()) out << "Solid: no rule was given, and no convention fits\n";
  bool has_drawn = false;
  for (const Level& level : file.levels) has_drawn |= write_level_text(out, level);
  if (has_drawn) {
    out << "\n# solid   + solid in part   = one-way   R redirect   T teleporter   @ spawn\n";
  }
}

}  // namespace sidestep::config
