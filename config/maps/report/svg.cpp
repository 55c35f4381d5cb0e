#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <ostream>
#include <utility>

#include "config/files/unicode.hpp"
#include "config/maps/report/figures.hpp"
#include "config/maps/report/report.hpp"
#include "sim/core/boxes.hpp"
#include "sim/sectors/moves.hpp"

namespace sidestep::config {
namespace {

constexpr double kPageWidth = 1000;
constexpr double kMargin = 20;
constexpr double kTitleHeight = 36;
constexpr std::size_t kMostLabels = 100;

struct Look {
  std::string_view name;
  std::string_view colour;
};

constexpr Look kWallLook{"wall", "#3d4351"};
constexpr Look kOneWayLook{"one-way", "#2b8be8"};
constexpr Look kRedirectLook{"redirect", "#e8882b"};
constexpr Look kTeleportLook{"teleporter", "#8a4fd6"};
constexpr Look kConveyorLook{"conveyor", "#c9b458"};
constexpr Look kLadderLook{"ladder", "#a9743c"};
constexpr Look kWaterLook{"water", "#9fd0f0"};
constexpr Look kHeightLook{"raised", "#7d9a58"};
constexpr Look kAreaLook{"area", "#14a3a3"};
constexpr Look kEntityLook{"entity", "#d6405c"};
constexpr Look kSpawnLook{"spawn", "#1f9d55"};

constexpr Look kSectorStair{"step", "#a9a493"};
constexpr Look kSectorLedge{"ledge", "#2b8be8"};
constexpr Look kSectorSpecial{"line with a special", "#e8882b"};
constexpr Look kSectorExit{"teleporter's exit", "#8a4fd6"};
constexpr Look kSectorHeight{"higher floor", "#7d9a58"};

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : to_valid_utf8(text)) {
    if (c == '<' || c == '>' || c == '&' || c == '"') {
      escaped += fmt::format("&#{};", int{c});
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;  // XML cannot hold most of these.
    }
  }
  return escaped;
}

std::string path_of(const sim::Box& box) {
  return fmt::format("M{} {}H{}V{}H{}z", box.left, box.top, box.right, box.bottom, box.left);
}

/// Calls `visit(first, end)` for each run of the numbers below `count` that pass `test`.
void for_each_run(int count, auto test, auto visit) {
  for (int first = 0; first < count; ++first) {
    int end = first;
    while (end < count && test(end)) ++end;
    if (end > first) visit(first, end);
    first = end;
  }
}

std::string path_of(const sim::Shape& shape) {
  std::string path;
  for (int y = 0; y < shape.size().height; ++y) {
    for_each_run(
        shape.size().width, [&](int x) { return shape.count({x, y, x + 1, y + 1}) > 0; },
        [&](int left, int right) { path += path_of(sim::Box{left, y, right, y + 1}); });
  }
  return path;
}

void draw_dot(std::ostream& out, sim::Point at, double radius, const Look& look) {
  out << fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"{}\" fill=\"{}\"/>\n", at.x, at.y, radius,
                     look.colour);
}

void draw_path(std::ostream& out, const std::string& path, double width, const Look& look) {
  out << fmt::format("<path stroke=\"{}\" stroke-width=\"{}\" d=\"{}\"/>\n", look.colour, width,
                     path);
}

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

const Look& look_of_line(const sim::SectorMap& map, const sim::sectors::MapLine& line) {
  if (line.special != 0) return kSectorSpecial;
  if (!line.is_two_sided() || (line.flags & sim::sectors::kStopsAll) != 0) return kWallLook;
  const int rise = std::abs(map.sectors[line.front].floor - map.sectors[line.back].floor);
  return rise > sim::sectors::MoveOptions{}.step.whole() ? kSectorLedge : kSectorStair;
}

/// In a room's coordinates, where `dot` is one pixel of the page.
void draw_sectors(std::ostream& out, const Level& level, double dot) {
  const sim::SectorMap& map = *level.sectors;
  out << "<g shape-rendering=\"auto\" stroke-linecap=\"round\">\n";
  draw_floors(out, map, figures_of(level));
  for (const auto& [look, width] : {std::pair{&kSectorStair, 0.6},
                                    {&kSectorLedge, 1},
                                    {&kWallLook, 1.5},
                                    {&kSectorSpecial, 2}}) {
    std::string path;
    for (const auto& line : map.lines) {
      if (&look_of_line(map, line) != look) continue;
      path += fmt::format("M{} {}L{} {}", line.from.x, -line.from.y, line.to.x, -line.to.y);
    }
    draw_path(out, path, width * dot, *look);
  }
  for (const auto& thing : map.things) {
    if (thing.type != sim::sectors::kTeleportExit) continue;
    draw_dot(out, {thing.at.x, -thing.at.y}, 4 * dot, kSectorExit);
  }
  out << "</g>\n";
}

/// Draws one level in its own pixels.
class LevelPicture {
 public:
  /// `dot` is one pixel of the page.
  LevelPicture(std::ostream& out, const sim::Game& game, const Level& level, double dot)
      : out_{out}, game_{game}, level_{level}, dot_{dot} {}

  void draw(const std::vector<PlacedEntity>& entities) {
    if (level_.sectors) {
      draw_sectors(out_, level_, dot_);
    } else {
      draw_tiles();
    }
    for (const PlacedEntity& entity : entities) draw_entity(entity, entities.size() <= kMostLabels);
    for (const sim::Point spawn : map_.spawns) draw_dot(out_, spawn, 6 * dot_, kSpawnLook);
  }

 private:
  void draw_tiles() {
    out_ << fmt::format("<path fill=\"#f3f0e7\" d=\"{}\"/>\n", path_of(map_.bounds()));
    for (const sim::TileKind& kind : map_.kinds) highest_ = std::max(highest_, kind.floor_height);
    fill(kWaterLook, [](const sim::TileKind& kind) { return kind.water; });
    fill(kLadderLook, [](const sim::TileKind& kind) { return kind.ladder; });
    fill(kWallLook, [](const sim::TileKind& kind) { return kind.solid && !kind.shape; });
    fill(kRedirectLook,
         [](const auto& kind) { return std::holds_alternative<sim::Redirect>(kind.behaviour); });
    fill(kTeleportLook,
         [](const auto& kind) { return std::holds_alternative<sim::Teleport>(kind.behaviour); });
    fill(kConveyorLook,
         [](const auto& kind) { return std::holds_alternative<sim::Conveyor>(kind.behaviour); });
    out_ << "<defs>\n";
    for (std::size_t i = 0; i < map_.shapes.size(); ++i) {
      out_ << fmt::format("<path id=\"s{}-{}\" fill=\"{}\" d=\"{}\"/>\n", level_.id, i,
                          kWallLook.colour, path_of(map_.shapes[i]));
    }
    out_ << "</defs>\n";
    for (int row = 0; row < map_.rows; ++row) {
      for (int column = 0; column < map_.columns; ++column) draw_details(cell_at(column, row));
    }
    draw_areas();
  }

  void draw_entity(const PlacedEntity& entity, bool is_labelled) {
    const std::string name =
        entity.kind->name + (entity.elevation == 0 ? "" : fmt::format(", {} up", entity.elevation));
    out_ << fmt::format("<path fill=\"{}\" opacity=\"0.7\" d=\"{}\"><title>{}</title></path>\n",
                        kEntityLook.colour, path_of(entity.box), xml_text(name));
    sim::Point from{entity.box.left, entity.box.top};
    if (is_labelled) label(from, -2, name, kEntityLook);
    for (const sim::Point to : entity.path) draw_line(std::exchange(from, to), to, kEntityLook);
  }

  /// The higher the floor, the darker. A ramp has a line that points uphill.
  void draw_height(const sim::TileKind& kind, const sim::Box& box, sim::Point middle) {
    if (kind.floor_height > 0 && !kind.solid) {
      out_ << fmt::format(
          "<path fill=\"{}\" opacity=\"{:.2f}\" d=\"{}\"><title>{} high</title></path>\n",
          kHeightLook.colour, 0.15 + 0.65 * kind.floor_height / highest_, path_of(box),
          kind.floor_height);
    }
    if (kind.ramp.rise != 0) draw_to_edge(middle, kind.ramp.heading, kHeightLook);
  }

  [[nodiscard]] sim::Cell cell_at(int column, int row) const {
    return {map_.first.column + column, map_.first.row + row};
  }

  void label(sim::Point at, double dots_down, std::string_view text, const Look& look) {
    out_ << fmt::format(
        "<text transform=\"translate({} {}) scale({})\" y=\"{}\" font-size=\"11\" "
        "fill=\"{}\">{}</text>\n",
        at.x, at.y, dot_, dots_down, look.colour, xml_text(text));
  }

  void draw_areas() {
    const auto area_at = [&](sim::Cell cell) {
      return map_.contains(cell) ? map_.area_at(cell) : 0;
    };
    for (int row = 0; !map_.areas.empty() && row <= map_.rows; ++row) {
      std::string path;
      for (int column = 0; column <= map_.columns; ++column) {
        const sim::Cell cell = cell_at(column, row);
        const sim::Box box = sim::box_of(cell, map_.tile);
        if (area_at(cell) != area_at({cell.column - 1, cell.row})) {
          path += fmt::format("M{} {}V{}", box.left, box.top, box.bottom);
        }
        if (area_at(cell) != area_at({cell.column, cell.row - 1})) {
          path += fmt::format("M{} {}H{}", box.left, box.top, box.right);
        }
      }
      if (!path.empty()) draw_path(out_, path, 1.5 * dot_, kAreaLook);
    }
    const std::vector<AreaSize> areas = areas_on(map_, game_);
    if (areas.size() > kMostLabels) return;
    for (const AreaSize& area : areas) {
      const sim::Box box = sim::box_of(area.first, map_.tile);
      label({box.left, box.top}, 12, area.name, kAreaLook);
    }
  }

  void fill(const Look& look, bool (*test)(const sim::TileKind&)) {
    for (int row = 0; row < map_.rows; ++row) {
      std::string path;
      for_each_run(
          map_.columns, [&](int column) { return test(map_.kind_at(cell_at(column, row))); },
          [&](int first, int end) {
            sim::Box box = sim::box_of(cell_at(first, row), map_.tile);
            box.right = box.left + (end - first) * map_.tile.width;
            path += path_of(box);
          });
      if (!path.empty()) out_ << fmt::format("<path fill=\"{}\" d=\"{}\"/>\n", look.colour, path);
    }
  }

  void draw_details(sim::Cell cell) {
    const sim::TileKind& kind = map_.kind_at(cell);
    const sim::Box box = sim::box_of(cell, map_.tile);
    const sim::Point middle{box.left + map_.tile.width / 2, box.top + map_.tile.height / 2};
    draw_height(kind, box, middle);
    if (kind.one_way_shape) {
      out_ << fmt::format("<use xlink:href=\"#s{}-{}\" x=\"{}\" y=\"{}\" stroke=\"{}\"/>\n",
                          level_.id, *kind.one_way_shape, box.left, box.top, kOneWayLook.colour);
    } else if (kind.one_way_top) {
      const int y = box.top + *kind.one_way_top;
      draw_line({box.left, y}, {box.right, y}, kOneWayLook);
    }
    if (kind.shape) {
      out_ << fmt::format("<use xlink:href=\"#s{}-{}\" x=\"{}\" y=\"{}\"/>\n", level_.id,
                          *kind.shape, box.left, box.top);
    }
    if (const auto* teleport = std::get_if<sim::Teleport>(&kind.behaviour)) {
      if (!teleport->level) draw_line(middle, teleport->to, kTeleportLook);
      if (teleport->level) {
        label({box.left, box.top}, -2, "to " + game_.levels[*teleport->level].name, kTeleportLook);
      }
    }
    if (const auto* redirect = std::get_if<sim::Redirect>(&kind.behaviour)) {
      draw_toward(middle, redirect->heading, redirect->distance, kRedirectLook);
    }
    if (const auto* conveyor = std::get_if<sim::Conveyor>(&kind.behaviour)) {
      draw_to_edge(middle, conveyor->heading, kWallLook);
    }
    const auto draw_if_closed = [&](sim::Heading way, sim::Point from, sim::Point to) {
      if (kind.no_exit.contains(way) || kind.no_entry.contains(sim::opposite(way))) {
        draw_line(from, to, kOneWayLook);
      }
    };
    draw_if_closed(sim::Heading::kNorth, {box.left, box.top}, {box.right, box.top});
    draw_if_closed(sim::Heading::kSouth, {box.left, box.bottom}, {box.right, box.bottom});
    draw_if_closed(sim::Heading::kEast, {box.right, box.top}, {box.right, box.bottom});
    draw_if_closed(sim::Heading::kWest, {box.left, box.top}, {box.left, box.bottom});
  }

  void draw_to_edge(sim::Point middle, sim::Heading way, const Look& look) {
    draw_toward(middle, way, sim::side_along(map_.tile, way) / 2, look);
  }

  void draw_toward(sim::Point from, sim::Heading way, int distance, const Look& look) {
    const auto [x, y] = sim::toward(way, distance);
    draw_line(from, {from.x + x, from.y + y}, look);
  }

  void draw_line(sim::Point from, sim::Point to, const Look& look) {
    out_ << fmt::format(
        "<path stroke=\"{}\" stroke-width=\"{}\" shape-rendering=\"auto\" d=\"M{} {}L{} {}\"/>\n",
        look.colour, map_.tile.height / 8.0, from.x, from.y, to.x, to.y);
  }

  std::ostream& out_;
  const sim::Game& game_;
  const Level& level_;
  const sim::TileMap& map_ = *level_.map;
  double dot_;
  int highest_ = 1;
};

void write_legend(std::ostream& out, Orientation orientation) {
  const std::vector of_tiles{kWallLook,     kOneWayLook, kRedirectLook, kTeleportLook,
                             kConveyorLook, kLadderLook, kWaterLook,    kHeightLook,
                             kAreaLook,     kEntityLook, kSpawnLook};
  const std::vector of_sectors{kWallLook,   kSectorStair,  kSectorLedge, kSectorSpecial,
                               kSectorExit, kSectorHeight, kEntityLook,  kSpawnLook};
  int x = static_cast<int>(kMargin);
  for (const auto& [name, colour] : orientation == Orientation::kSectors ? of_sectors : of_tiles) {
    out << fmt::format("<path fill=\"{}\" d=\"{}\"/><text x=\"{}\" y=\"28\">{}</text>\n", colour,
                       path_of(sim::box_at({x, 16}, {14, 14})), x + 20, name);
    x += 36 + 8 * static_cast<int>(name.size());
  }
}

}  // namespace

void write_map_svg(std::ostream& out, const MapFile& file) {
  double longest = 0;
  double total_height = 0;
  for (const Level& level : file.levels) {
    const double height = 1.0 * level.map->rows * level.map->tile.height;
    longest = std::max({longest, 1.0 * level.map->columns * level.map->tile.width, height});
    total_height += height;
  }
  const double scale = (kPageWidth - 2 * kMargin) / longest;
  const double page_height =
      total_height * scale + kTitleHeight * static_cast<double>(file.levels.size() + 1) + kMargin;
  out << fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
      "width=\"{0}\" height=\"{1:.0f}\" viewBox=\"0 0 {0} {1:.0f}\" font-family=\"sans-serif\" "
      "font-size=\"15\" shape-rendering=\"crispEdges\">\n<title>{2}</title>\n"
      "<rect width=\"{0}\" height=\"{1:.0f}\" fill=\"white\"/>\n",
      kPageWidth, page_height, xml_text(file.path.filename().string()));
  write_legend(out, file.orientation);
  const auto entities = placed_entities(file.game);
  double top = kTitleHeight;
  for (const Level& level : file.levels) {
    const sim::Box bounds = level.map->bounds();
    top += kTitleHeight;
    out << fmt::format("<text x=\"{}\" y=\"{}\">{}</text>\n", kMargin, top - 10,
                       xml_text(level.name))
        << fmt::format("<g transform=\"translate({} {}) scale({}) translate({} {})\">\n", kMargin,
                       top, scale, -bounds.left, -bounds.top);
    LevelPicture{out, file.game, level, 1 / scale}.draw(entities[level.id]);
    out << "</g>\n";
    top += (bounds.bottom - bounds.top) * scale;
  }
  out << "</svg>\n";
}

}  // namespace sidestep::config
