#include "config/maps/level/level_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "config/maps/raster/cut.hpp"

namespace sidestep::config {
namespace {

void check_reach(const LevelGrid& grid) {
  const auto reach = [](std::int64_t first, std::int64_t count, int size) {
    return std::max({-first, first + count, count}) * size;
  };
  const auto& [first, columns, rows] = grid.cells;
  if (std::max(reach(first.column, columns, grid.tile.width),
               reach(first.row, rows, grid.tile.height)) > sim::kMaxPixel) {
    grid.where.fail(
        fmt::format("the map reaches past the limit of {} pixels from its origin", sim::kMaxPixel));
  }
}

const Figure& solid_figure(const Feature& feature) {
  return feature.shapes.empty() ? feature.area : feature.shapes;
}

}  // namespace

LevelBuilder::LevelBuilder(Loading& loading, const LevelGrid& grid,
                           const std::vector<Feature>& objects)
    : loading_{loading},
      where_{grid.where},
      objects_{objects},
      palette_{loading.budget},
      behaviours_{objects, grid.tile, loading.warnings} {
  loading.budget.check_cells(grid.file_cells.columns, grid.file_cells.rows, where_);
  loading.budget.spend_cells(grid.cells.columns, grid.cells.rows, where_);
  loading.budget.spend(2048 + grid.file_cells.count() / 8, where_);
  check_reach(grid);
  map_.tile = grid.tile;
  map_.first = grid.cells.first;
  map_.columns = grid.cells.columns;
  map_.rows = grid.cells.rows;
  map_.cells.resize(grid.cells.count());
  level_.solid_tiles = CellSet{grid.file_cells};
}

Brush LevelBuilder::brush_for(const Feature& feature, bool is_solid) {
  loading_.budget.spend(768 + feature.type.size(), feature.where);
  // From some cell or other, a brush could reach this far and still be on the map.
  const int width = map_.columns * map_.tile.width;
  const int height = map_.rows * map_.tile.height;
  return make_brush(feature, is_solid, {-width, -height, width, height});
}

Brush LevelBuilder::make_brush(const Feature& feature, bool is_solid, const sim::Box& clip) {
  const bool is_thing = feature.is_object() || feature.sort == Feature::Sort::kAtom;
  Brush brush{.where = feature.where,
              .is_solid_tile = is_solid && !is_thing,
              .is_solid_object = is_solid && is_thing};
  if (is_spawn(feature)) brush.spawn = pixel_at(extent_of(feature.area).centre());

  sim::TileKind kind = behaviours_.read(feature.properties);
  if (const auto* teleport = std::get_if<sim::Teleport>(&kind.behaviour)) {
    arrivals_.push_back({feature.where, teleport->to});
  }
  if (kind != sim::TileKind{} || (!is_thing && !is_solid && !feature.type.empty())) {
    kind.name = feature.type;
    add_under(brush, feature.area, palette_.intern(kind, nullptr, feature.where), clip);
  }
  if (is_platform(feature, loading_.rules.selects_its_object_layer(feature))) {
    add_platform(brush, feature, clip);
  } else if (is_solid) {
    add_solid(brush, feature, clip);
  }
  return brush;
}

void LevelBuilder::add_solid(Brush& brush, const Feature& feature, const sim::Box& clip) {
  const sim::TileKind kind{.name = std::string{feature.type}, .solid = true};
  const Figure& figure = solid_figure(feature);
  const std::size_t strokes_before = brush.strokes.size();
  cut_into_cells(figure, clip, map_.tile, loading_.budget, brush.where, [&](const Cover& cover) {
    brush.strokes.push_back(
        {cover.first, cover.length, palette_.intern(kind, cover.part, brush.where)});
  });
  if (brush.strokes.size() > strokes_before) return;
  // The map's edge is a wall already, so a line along it loses nothing.
  const Vec least = extent_of(figure).least;
  if (figure[0].form == Outline::Form::kLine && (least.x == clip.right || least.y == clip.bottom))
    return;
  loading_.warnings.add(brush.where, figure[0].form == Outline::Form::kPoint
                                         ? "ignored a solid point or text, which has no area"
                                         : "ignored a solid shape that covers no pixel of the map");
}

/// Only whole cells refuse entry by heading, so a platform's top goes to the nearest cell edge.
void LevelBuilder::add_platform(Brush& brush, const Feature& feature, const sim::Box& clip) {
  sim::TileKind kind{.name = std::string{feature.type}};
  kind.no_entry.add(sim::Heading::kSouth);
  const sim::TileKindId id = palette_.intern(kind, nullptr, brush.where);
  if (std::fmod(std::round(extent_of(solid_figure(feature)).least.y), map_.tile.height) != 0) {
    loading_.warnings.add(brush.where, "moved a one-way platform to the nearest edge of a cell");
  }
  const Figure lowered =
      Transform::move({0, std::floor(map_.tile.height / 2.0)})(solid_figure(feature));
  std::map<int, int> top_rows;
  cut_into_cells(lowered, clip, map_.tile, loading_.budget, brush.where, [&](const Cover& cover) {
    loading_.budget.spend(std::size_t{96} * cover.length, brush.where);
    for (int i = 0; i < cover.length; ++i)
      top_rows.emplace(cover.first.column + i, cover.first.row);
  });
  for (const auto& [column, row] : top_rows) brush.strokes.push_back({{column, row}, 1, id});
}

/// On the cells whose middles are in `area`; if there are none, on the one that has its middle.
void LevelBuilder::add_under(Brush& brush, const Figure& area, sim::TileKindId kind,
                             const sim::Box& clip) {
  const sim::Box middle = sim::box_at({map_.tile.width / 2, map_.tile.height / 2}, {1, 1});
  cut_into_cells(area, clip, map_.tile, loading_.budget, brush.where, [&](const Cover& cover) {
    if (cover.part && cover.part->count(middle) == 0) return;
    brush.strokes.push_back({cover.first, cover.length, kind});
  });
  if (!brush.strokes.empty()) return;
  brush.strokes.push_back({sim::cell_of(pixel_at(extent_of(area).centre()), map_.tile), 1, kind});
}

void LevelBuilder::apply(const Brush& brush, sim::Cell cell) {
  if (brush.is_solid_object) {
    loading_.budget.spend(1, brush.where);
    ++level_.solid_objects;
  }
  if (brush.spawn) {
    loading_.budget.spend(1024, brush.where);
    const Vec corner{1.0 * cell.column * map_.tile.width, 1.0 * cell.row * map_.tile.height};
    spawns_.push_back(
        {brush.where, pixel_at(corner + Vec{1.0 * brush.spawn->x, 1.0 * brush.spawn->y})});
  }
  // The first stroke's first cell was paid for with the tile itself.
  if (brush.strokes.size() > 1) loading_.budget.spend(4 * (brush.strokes.size() - 1), brush.where);
  for (const auto& [first, length, kind] : brush.strokes) {
    const std::int64_t row = std::int64_t{cell.row} + first.row - map_.first.row;
    const std::int64_t start = std::int64_t{cell.column} + first.column - map_.first.column;
    if (row < 0 || row >= map_.rows) continue;
    if (length > 1) loading_.budget.spend(length, brush.where);
    const std::int64_t end = std::min<std::int64_t>(start + length, map_.columns);
    for (std::int64_t column = std::max<std::int64_t>(start, 0); column < end; ++column) {
      sim::TileKindId& under = map_.cells[row * map_.columns + column];
      under = palette_.stack(under, kind, brush.where);
    }
  }
}

void LevelBuilder::check_marks() {
  const auto fault_of = [&](sim::Point pixel) -> std::string {
    if (!map_.contains(sim::cell_of(pixel, map_.tile))) return "outside the map";
    return map_.hits_wall(sim::box_at(pixel, {1, 1})) ? "inside a wall" : "";
  };
  for (const auto& [where, pixel] : spawns_) {
    if (const std::string fault = fault_of(pixel); !fault.empty()) {
      loading_.warnings.add(where, "ignored a spawn point that is " + fault);
    } else {
      map_.spawns.push_back(pixel);
    }
  }
  for (const auto& [where, pixel] : arrivals_) {
    if (const std::string fault = fault_of(pixel); !fault.empty()) {
      loading_.warnings.add(where, "this teleporter leads to a place " + fault);
    }
  }
}

Level LevelBuilder::finish(std::string name) && {
  for (const Feature& object : objects_) {
    const bool is_solid = loading_.rules.selects(object);
    if (!is_solid) loading_.rules.warn_if_passed_over(object, loading_.warnings);
    paint(make_brush(object, is_solid, map_.bounds()), {0, 0});
  }
  std::move(palette_).move_into(map_);
  check_marks();
  const bool is_all_wall = std::ranges::all_of(map_.cells, [&](sim::TileKindId id) {
    return map_.kinds[id].solid && !map_.kinds[id].shape;
  });
  if (is_all_wall) {
    loading_.warnings.add(where_,
                          "all of level " + quote(name) + " is solid, so nobody can stand in it");
  }
  level_.name = std::move(name);
  level_.map = std::make_shared<const sim::TileMap>(std::move(map_));
  return std::move(level_);
}

}  // namespace sidestep::config
