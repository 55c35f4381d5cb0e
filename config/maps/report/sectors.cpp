#include "config/maps/report/sectors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <ostream>
#include <string>
#include <utility>

#include "sim/sectors/moves.hpp"

namespace sidestep::config {
namespace {

constexpr LegendEntry kSectorWall{"wall", "#3d4351"};
constexpr LegendEntry kSectorStair{"step", "#a9a493"};
constexpr LegendEntry kSectorLedge{"ledge", "#2b8be8"};
constexpr LegendEntry kSectorSpecial{"line with a special", "#e8882b"};
constexpr LegendEntry kSectorExit{"teleporter's exit", "#8a4fd6"};
constexpr LegendEntry kSectorHeight{"higher floor", "#7d9a58"};

using PagePoint = std::pair<int, int>;

PagePoint page_point(sim::sectors::Vertex vertex) { return {vertex.x, -vertex.y}; }

/// Joins edges, end to start, into the loops of a path.
std::string outline_path(std::multimap<PagePoint, PagePoint> edges) {
  std::string path;
  while (!edges.empty()) {
    auto edge = edges.begin();
    path += fmt::format("M{} {}", edge->first.first, edge->first.second);
    while (edge != edges.end()) {
      const PagePoint to = edge->second;
      path += fmt::format("L{} {}", to.first, to.second);
      edges.erase(edge);
      edge = edges.find(to);
    }
  }
  return path;
}

void draw_floors(std::ostream& out, const sim::SectorMap& map, const SectorFigures& figures) {
  std::vector<std::multimap<PagePoint, PagePoint>> edges(map.sectors.size());
  for (const auto& line : map.lines) {
    if (line.front == line.back) continue;
    edges[line.front].emplace(page_point(line.from), page_point(line.to));
    if (line.is_two_sided()) edges[line.back].emplace(page_point(line.to), page_point(line.from));
  }
  for (std::size_t id = 0; id < map.sectors.size(); ++id) {
    const auto& sector = map.sectors[id];
    const double height =
        1.0 * (sector.floor - figures.lowest) / std::max(figures.highest - figures.lowest, 1);
    out << fmt::format(
        "<path fill=\"{}\" opacity=\"{:.2f}\" d=\"{}\"><title>sector {}: floor {}, ceiling {}, tag "
        "{}</title></path>\n",
        kSectorHeight.colour, 0.12 + 0.68 * height, outline_path(std::move(edges[id])), id,
        sector.floor, sector.ceiling, sector.tag);
  }
}

const LegendEntry& look_of_line(const sim::SectorMap& map, const sim::sectors::MapLine& line) {
  if (line.special != 0) return kSectorSpecial;
  if (!line.is_two_sided() || (line.flags & sim::sectors::kStopsAll) != 0) return kSectorWall;
  const int rise = std::abs(map.sectors[line.front].floor - map.sectors[line.back].floor);
  return rise > sim::sectors::MoveOptions{}.step.whole() ? kSectorLedge : kSectorStair;
}

}  // namespace

SectorFigures figures_of(const sim::Level& level) {
  const sim::SectorMap& map = *level.sectors;
  const sim::sectors::Layout layout{level.sectors};
  const auto& [low, high] = layout.extent();
  const auto [lowest, highest] =
      std::ranges::minmax_element(map.sectors, {}, &sim::sectors::MapSector::floor);
  SectorFigures figures{{low.x.floor(), low.y.floor(), high.x.floor(), high.y.floor()},
                        lowest->floor,
                        highest->floor};
  if (const auto starts = starts_of(map); !starts.empty()) {
    figures.start = starts.front();
    figures.start_sector = layout.sector_at(vec_of(starts.front().at));
  }
  std::map<std::uint16_t, std::size_t> counts;
  for (const auto& line : map.lines) {
    if (line.special != 0) ++counts[line.special];
  }
  for (const auto& [special, lines] : counts) figures.specials.push_back({special, lines});
  std::ranges::stable_sort(figures.specials, std::greater{}, &SpecialCount::lines);
  return figures;
}

std::span<const LegendEntry> sector_legend() {
  static constexpr std::array kEntries{kSectorWall,    kSectorStair, kSectorLedge,
                                       kSectorSpecial, kSectorExit,  kSectorHeight};
  return kEntries;
}

void draw_sectors(std::ostream& out, const sim::Level& level, double dot) {
  const sim::SectorMap& map = *level.sectors;
  out << "<g shape-rendering=\"auto\" stroke-linecap=\"round\">\n";
  draw_floors(out, map, figures_of(level));
  for (const auto& [look, width] : {std::pair{&kSectorStair, 0.6},
                                    {&kSectorLedge, 1},
                                    {&kSectorWall, 1.5},
                                    {&kSectorSpecial, 2}}) {
    std::string path;
    for (const auto& line : map.lines) {
      if (&look_of_line(map, line) != look) continue;
      path += fmt::format("M{} {}L{} {}", line.from.x, -line.from.y, line.to.x, -line.to.y);
    }
    out << fmt::format("<path stroke=\"{}\" stroke-width=\"{}\" d=\"{}\"/>\n", look->colour,
                       width * dot, path);
  }
  for (const auto& thing : map.things) {
    if (thing.type != sim::sectors::kTeleportExit) continue;
    out << fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"{}\" fill=\"{}\"/>\n", thing.at.x,
                       -thing.at.y, 4 * dot, kSectorExit.colour);
  }
  out << "</g>\n";
}

}  // namespace sidestep::config
