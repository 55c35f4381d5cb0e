#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ostream>

#include "config/files/unicode.hpp"
#include "config/maps/report/report.hpp"

namespace sidestep::config {
namespace {

constexpr double kPageWidth = 1000;
constexpr double kMargin = 20;
constexpr double kTitleHeight = 36;

constexpr std::string_view kWallColour = "#3d4351";
constexpr std::string_view kRedirectColour = "#e8882b";
constexpr std::string_view kTeleportColour = "#8a4fd6";
constexpr std::string_view kOneWayColour = "#2b8be8";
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
  LevelPicture(std::ostream& out, const sim::TileMap& map, std::size_t number)
      : out_{out}, map_{map}, number_{number} {}

  void draw(double spawn_radius) {
    out_ << fmt::format("<path fill=\"#f3f0e7\" d=\"{}\"/>\n", path_of(map_.bounds()));
    fill(kWallColour, [](const sim::TileKind& kind) { return kind.solid && !kind.shape; });
    fill(kRedirectColour,
         [](const auto& kind) { return std::holds_alternative<sim::Redirect>(kind.behaviour); });
    fill(kTeleportColour,
         [](const auto& kind) { return std::holds_alternative<sim::Teleport>(kind.behaviour); });
    out_ << "<defs>\n";
    for (std::size_t i = 0; i < map_.shapes.size(); ++i) {
      out_ << fmt::format("<path id=\"s{}-{}\" fill=\"{}\" d=\"{}\"/>\n", number_, i, kWallColour,
                          path_of(map_.shapes[i]));
    }
    out_ << "</defs>\n";
    for (int row = 0; row < map_.rows; ++row) {
      for (int column = 0; column < map_.columns; ++column) draw_details(cell_at(column, row));
    }
    for (const auto [x, y] : map_.spawns) {
      out_ << fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"{}\" fill=\"{}\"/>\n", x, y,
                          spawn_radius, kSpawnColour);
    }
  }

 private:
  [[nodiscard]] sim::Cell cell_at(int column, int row) const {
    return {map_.first.column + column, map_.first.row + row};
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
    if (kind.shape) {
      out_ << fmt::format("<use xlink:href=\"#s{}-{}\" x=\"{}\" y=\"{}\"/>\n", number_, *kind.shape,
                          box.left, box.top);
    }
    if (const auto* teleport = std::get_if<sim::Teleport>(&kind.behaviour)) {
      draw_line(middle, teleport->to, kTeleportColour);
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
  const sim::TileMap& map_;
  std::size_t number_;
};

void write_legend(std::ostream& out) {
  int x = static_cast<int>(kMargin);
  for (const auto& [name, colour] : {std::pair{"wall", kWallColour},
                                     {"one-way", kOneWayColour},
                                     {"redirect", kRedirectColour},
                                     {"teleporter", kTeleportColour},
                                     {"spawn", kSpawnColour}}) {
    out << fmt::format("<path fill=\"{}\" d=\"{}\"/><text x=\"{}\" y=\"28\">{}</text>\n", colour,
                       path_of(sim::box_at({x, 16}, {14, 14})), x + 20, name);
    x += 120;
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
  write_legend(out);
  double top = kTitleHeight;
  for (std::size_t i = 0; i < file.levels.size(); ++i) {
    const sim::TileMap& map = *file.levels[i].map;
    const sim::Box bounds = map.bounds();
    top += kTitleHeight;
    out << fmt::format("<text x=\"{}\" y=\"{}\">{}</text>\n", kMargin, top - 10,
                       xml_text(file.levels[i].name))
        << fmt::format("<g transform=\"translate({} {}) scale({}) translate({} {})\">\n", kMargin,
                       top, scale, -bounds.left, -bounds.top);
    LevelPicture{out, map, i}.draw(6 / scale);
    out << "</g>\n";
    top += (bounds.bottom - bounds.top) * scale;
  }
  out << "</svg>\n";
}

}  // namespace sidestep::config
