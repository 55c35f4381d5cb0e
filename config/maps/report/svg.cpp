#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ostream>
#include <span>
#include <utility>

#include "config/files/unicode.hpp"
#include "config/maps/report/entities.hpp"
#include "config/maps/report/report.hpp"
#include "config/maps/report/sectors.hpp"
#include "sim/core/boxes.hpp"

namespace sidestep::config {
namespace {

constexpr double kPageWidth = 1000;
constexpr double kMargin = 20;
constexpr double kTitleHeight = 36;
constexpr std::size_t kMostLabels = 100;

constexpr std::string_view kWallColour = "#3d4351";
constexpr std::string_view kRedirectColour = "#e8882b";
constexpr std::string_view kTeleportColour = "#8a4fd6";
constexpr std::string_view kOneWayColour = "#2b8be8";
constexpr std::string_view kConveyorColour = "#c9b458";
constexpr std::string_view kEntityColour = "#d6405c";
constexpr std::string_view kAreaColour = "#14a3a3";
constexpr std::string_view kLadderColour = "#a9743c";
constexpr std::string_view kWaterColour = "#9fd0f0";
constexpr std::string_view kHeightColour = "#7d9a58";
constexpr std::string_view kSpawnColour = "#1f9d55";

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
template <class Test, class Visit>
void for_each_run(int count, Test test, Visit visit) {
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

/// Draws one level in its own pixels.
class LevelPicture {
 public:
  /// `dot` is one pixel of the page.
  LevelPicture(std::ostream& out, const sim::Game& game, std::size_t number, double dot)
      : out_{out}, game_{game}, map_{*game.levels[number].map}, number_{number}, dot_{dot} {}

  void draw(const std::vector<PlacedEntity>& entities) {
    if (const sim::Level& level = game_.levels[number_]; level.sectors) {
      draw_sectors(out_, level, dot_);
    } else {
      draw_tiles();
    }
    for (const PlacedEntity& entity : entities) draw_entity(entity, entities.size() <= kMostLabels);
    for (const auto [x, y] : map_.spawns) {
      out_ << fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"{}\" fill=\"{}\"/>\n", x, y, 6 * dot_,
                          kSpawnColour);
    }
  }

 private:
  void draw_tiles() {
    out_ << fmt::format("<path fill=\"#f3f0e7\" d=\"{}\"/>\n", path_of(map_.bounds()));
    for (const sim::TileKind& kind : map_.kinds) highest_ = std::max(highest_, kind.floor_height);
    fill(kWaterColour, [](const sim::TileKind& kind) { return kind.water; });
    fill(kLadderColour, [](const sim::TileKind& kind) { return kind.ladder; });
    fill(kWallColour, [](const sim::TileKind& kind) { return kind.solid && !kind.shape; });
    fill(kRedirectColour,
         [](const auto& kind) { return std::holds_alternative<sim::Redirect>(kind.behaviour); });
    fill(kTeleportColour,
         [](const auto& kind) { return std::holds_alternative<sim::Teleport>(kind.behaviour); });
    fill(kConveyorColour,
         [](const auto& kind) { return std::holds_alternative<sim::Conveyor>(kind.behaviour); });
    out_ << "<defs>\n";
    for (std::size_t i = 0; i < map_.shapes.size(); ++i) {
      out_ << fmt::format("<path id=\"s{}-{}\" fill=\"{}\" d=\"{}\"/>\n", number_, i, kWallColour,
                          path_of(map_.shapes[i]));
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
                        kEntityColour, path_of(entity.box), xml_text(name));
    sim::Point from{entity.box.left, entity.box.top};
    if (is_labelled) label(from, -2, name, kEntityColour);
    for (const sim::Point to : entity.path) draw_line(std::exchange(from, to), to, kEntityColour);
  }

  /// The higher the floor, the darker. A ramp has a line that points uphill.
  void draw_height(const sim::TileKind& kind, const sim::Box& box, sim::Point middle) {
    if (kind.floor_height > 0 && !kind.solid) {
      out_ << fmt::format(
          "<path fill=\"{}\" opacity=\"{:.2f}\" d=\"{}\"><title>{} high</title></path>\n",
          kHeightColour, 0.15 + 0.65 * kind.floor_height / highest_, path_of(box),
          kind.floor_height);
    }
    if (kind.ramp.rise == 0) return;
    const sim::Point uphill =
        sim::toward(kind.ramp.heading, sim::side_along(map_.tile, kind.ramp.heading) / 2);
    draw_line(middle, {middle.x + uphill.x, middle.y + uphill.y}, kHeightColour);
  }

  [[nodiscard]] sim::Cell cell_at(int column, int row) const {
    return {map_.first.column + column, map_.first.row + row};
  }

  void label(sim::Point at, double dots_down, std::string_view text, std::string_view colour) {
    out_ << fmt::format(
        "<text transform=\"translate({} {}) scale({})\" y=\"{}\" font-size=\"11\" "
        "fill=\"{}\">{}</text>\n",
        at.x, at.y, dot_, dots_down, colour, xml_text(text));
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
      if (path.empty()) continue;
      out_ << fmt::format("<path stroke=\"{}\" stroke-width=\"{}\" d=\"{}\"/>\n", kAreaColour,
                          1.5 * dot_, path);
    }
    const std::vector<AreaSize> areas = areas_on(map_, game_);
    if (areas.size() > kMostLabels) return;
    for (const AreaSize& area : areas) {
      const sim::Box box = sim::box_of(area.first, map_.tile);
      label({box.left, box.top}, 12, area.name, kAreaColour);
    }
  }

  void fill(std::string_view colour, bool (*test)(const sim::TileKind&)) {
    for (int row = 0; row < map_.rows; ++row) {
      std::string path;
      for_each_run(
          map_.columns, [&](int column) { return test(map_.kind_at(cell_at(column, row))); },
          [&](int first, int end) {
            sim::Box box = sim::box_of(cell_at(first, row), map_.tile);
            box.right = box.left + (end - first) * map_.tile.width;
            path += path_of(box);
          });
      if (!path.empty()) out_ << fmt::format("<path fill=\"{}\" d=\"{}\"/>\n", colour, path);
    }
  }

  void draw_details(sim::Cell cell) {
    const sim::TileKind& kind = map_.kind_at(cell);
    const sim::Box box = sim::box_of(cell, map_.tile);
    const sim::Point middle{box.left + map_.tile.width / 2, box.top + map_.tile.height / 2};
    draw_height(kind, box, middle);
    if (kind.one_way_shape) {
      out_ << fmt::format("<use xlink:href=\"#s{}-{}\" x=\"{}\" y=\"{}\" stroke=\"{}\"/>\n",
                          number_, *kind.one_way_shape, box.left, box.top, kOneWayColour);
    } else if (kind.one_way_top) {
      const int y = box.top + *kind.one_way_top;
      draw_line({box.left, y}, {box.right, y}, kOneWayColour);
    }
    if (kind.shape) {
      out_ << fmt::format("<use xlink:href=\"#s{}-{}\" x=\"{}\" y=\"{}\"/>\n", number_, *kind.shape,
                          box.left, box.top);
    }
    if (const auto* teleport = std::get_if<sim::Teleport>(&kind.behaviour)) {
      if (!teleport->level) draw_line(middle, teleport->to, kTeleportColour);
      if (teleport->level) {
        label({box.left, box.top}, -2, "to " + game_.levels[*teleport->level].name,
              kTeleportColour);
      }
    }
    // In the order of sim::Heading: a step that way, and the edge that it leaves a cell by.
    constexpr std::array<sim::Point, 4> kSteps{{{0, -1}, {0, 1}, {1, 0}, {-1, 0}}};
    const std::array<sim::Box, 4> edges{{{box.left, box.top, box.right, box.top},
                                         {box.left, box.bottom, box.right, box.bottom},
                                         {box.right, box.top, box.right, box.bottom},
                                         {box.left, box.top, box.left, box.bottom}}};
    if (const auto* redirect = std::get_if<sim::Redirect>(&kind.behaviour)) {
      const auto [x, y] = kSteps[static_cast<int>(redirect->heading)];
      draw_line(middle, {middle.x + x * redirect->distance, middle.y + y * redirect->distance},
                kRedirectColour);
    }
    if (const auto* conveyor = std::get_if<sim::Conveyor>(&kind.behaviour)) {
      const auto [x, y] = kSteps[static_cast<int>(conveyor->heading)];
      draw_line(middle, {middle.x + x * map_.tile.width / 2, middle.y + y * map_.tile.height / 2},
                kWallColour);
    }
    for (int way = 0; way < 4; ++way) {
      const auto opposite = static_cast<sim::Heading>(way ^ 1);
      if (kind.no_exit.contains(static_cast<sim::Heading>(way)) ||
          kind.no_entry.contains(opposite)) {
        draw_line({edges[way].left, edges[way].top}, {edges[way].right, edges[way].bottom},
                  kOneWayColour);
      }
    }
  }

  void draw_line(sim::Point from, sim::Point to, std::string_view colour) {
    out_ << fmt::format(
        "<path stroke=\"{}\" stroke-width=\"{}\" shape-rendering=\"auto\" d=\"M{} {}L{} {}\"/>\n",
        colour, map_.tile.height / 8.0, from.x, from.y, to.x, to.y);
  }

  std::ostream& out_;
  const sim::Game& game_;
  const sim::TileMap& map_;
  std::size_t number_;
  double dot_;
  int highest_ = 1;
};

constexpr std::array<LegendEntry, 9> kTileLegend{{{"wall", kWallColour},
                                                  {"one-way", kOneWayColour},
                                                  {"redirect", kRedirectColour},
                                                  {"teleporter", kTeleportColour},
                                                  {"conveyor", kConveyorColour},
                                                  {"ladder", kLadderColour},
                                                  {"water", kWaterColour},
                                                  {"raised", kHeightColour},
                                                  {"area", kAreaColour}}};

void write_legend(std::ostream& out, std::span<const LegendEntry> ground) {
  std::vector<LegendEntry> entries{ground.begin(), ground.end()};
  entries.push_back({"entity", kEntityColour});
  entries.push_back({"spawn", kSpawnColour});
  int x = static_cast<int>(kMargin);
  for (const auto& [name, colour] : entries) {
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
  write_legend(out, file.orientation == Orientation::kSectors ? sector_legend() : kTileLegend);
  const auto entities = placed_entities(file.game);
  double top = kTitleHeight;
  for (const Level& level : file.levels) {
    const sim::Box bounds = level.map->bounds();
    top += kTitleHeight;
    out << fmt::format("<text x=\"{}\" y=\"{}\">{}</text>\n", kMargin, top - 10,
                       xml_text(level.name))
        << fmt::format("<g transform=\"translate({} {}) scale({}) translate({} {})\">\n", kMargin,
                       top, scale, -bounds.left, -bounds.top);
    LevelPicture{out, file.game, level.id, 1 / scale}.draw(entities[level.id]);
    out << "</g>\n";
    top += (bounds.bottom - bounds.top) * scale;
  }
  out << "</svg>\n";
}

}  // namespace sidestep::config
