#include "config/maps/level/level_builder.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "config/maps/level/terrain.hpp"

namespace sidestep::config {
namespace {

void check_reach(const LevelGrid& grid) {
  const auto reach = [](std::int64_t first, std::int64_t count, int size) {
    return std::max({-first, first + count, count}) * size;
  };
  const auto& [first, columns, rows] = grid.cells;
  if (std::max(reach(first.column, columns, grid.tile.width),
               reach(first.row, rows, grid.tile.height)) > sim::kMaxPixel) {
    grid.where.fail("the map reaches past the limit of {} pixels from its origin", sim::kMaxPixel);
  }
}

/// How far below the top of a cell the cover starts, in the middle column; nothing if it misses it.
std::optional<int> top_of(const Cover& cover, sim::Size tile) {
  for (int y = 0; y < tile.height; ++y) {
    if (!cover.part || cover.part->count(sim::box_at({tile.width / 2, y}, {1, 1})) > 0) return y;
  }
  return std::nullopt;
}

/// On the cells whose middles are in `area`; if there are none, on the one that has its middle.
std::vector<Brush::Stroke> strokes_under(const Figure& area, sim::TileKindId kind,
                                         const Raster& raster) {
  const sim::Box middle = sim::box_at({raster.tile.width / 2, raster.tile.height / 2}, {1, 1});
  std::vector<Brush::Stroke> strokes;
  raster.cut(area, [&](const Cover& cover) {
    if (cover.part && cover.part->count(middle) == 0) return;
    strokes.push_back({cover.first, cover.length, kind});
  });
  if (!strokes.empty()) return strokes;
  return {{sim::cell_of(pixel_at(extent_of(area).centre()), raster.tile), 1, kind}};
}

}  // namespace

LevelBuilder::LevelBuilder(Loading& loading, const LevelGrid& grid)
    : loading_{loading}, where_{grid.where}, palette_{loading.budget} {
  loading.budget.check_cells(grid.file_cells.columns, grid.file_cells.rows, where_);
  loading.budget.spend_cells(grid.cells.columns, grid.cells.rows, where_);
  loading.budget.spend(2048 + grid.file_cells.count() / 8, where_);
  check_reach(grid);
  const auto& [first, columns, rows] = grid.cells;
  map_ = {.tile = grid.tile, .first = first, .columns = columns, .rows = rows};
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
  Brush brush{.where = feature.where,
              .is_solid_tile = is_solid && !feature.is_thing(),
              .is_solid_object = is_solid && feature.is_thing()};
  const Raster raster{clip, map_.tile, loading_.budget, feature.where};
  Catalogue& catalogue = loading_.catalogue;
  if (feature.is_thing() && !(feature.id.empty() && feature.name.empty())) {
    brush.mark = {feature.id, trim(feature.name), rounded_box(feature.area)};
  }
  if (const sim::AreaId area = catalogue.area_for(feature, loading_.warnings); area != 0) {
    brush.area_strokes = strokes_under(feature.area, area, raster);
  }
  if (auto thing = catalogue.thing_for(feature, is_solid, loading_.budget, loading_.warnings)) {
    brush.thing = std::make_shared<const Thing>(std::move(*thing));
  } else if (feature.sort != Feature::Sort::kArea) {
    if (is_spawn(feature)) brush.spawn = pixel_at(extent_of(feature.area).centre());
    add_ground(brush, feature, is_solid, raster);
  }
  brush.is_idle = brush.strokes.empty() && brush.area_strokes.empty() && !brush.spawn &&
                  !brush.mark && !brush.thing && !brush.is_solid_object;
  return brush;
}

void LevelBuilder::add_ground(Brush& brush, const Feature& feature, bool is_solid,
                              const Raster& raster) {
  auto [kind, is_said_solid, teleport, is_declared, is_said_one_way, slope] =
      loading_.catalogue.ground_for(feature, is_solid, map_.tile, loading_.budget,
                                    loading_.warnings);
  is_solid = is_said_solid.value_or(is_solid);
  brush.is_solid_tile = is_solid && !feature.is_thing();
  brush.is_solid_object = is_solid && feature.is_thing();
  if (is_solid && !kind.name.empty()) solid_classes_.insert(fold(kind.name));
  if (!teleport.empty()) {
    const auto [link, is_new] = links_by_target_.try_emplace(teleport, draft_.links.size());
    if (is_new) draft_.links.push_back({feature.where, teleport});
    kind.behaviour = sim::Teleport{{static_cast<int>(link->second), 0}};
  }
  const sim::TileKind inert{.name = kind.name,
                            .layers = kind.layers,
                            .no_way_round = kind.no_way_round,
                            .properties = kind.properties};
  const bool is_of_note = is_declared || (!feature.is_thing() && inert != sim::TileKind{});
  if (kind != inert || (is_of_note && !is_solid)) {
    brush.strokes = strokes_under(feature.area, palette_.intern(kind, brush.where), raster);
  }
  brush.is_one_way = is_said_one_way.value_or(feature.sort == Feature::Sort::kObject &&
                                              is_one_of(feature.type, {"platform"}) &&
                                              loading_.rules.selects_its_object_layer(feature));
  const Figure& plain = slope.empty() ? feature.area : slope;
  const Figure& figure = feature.shapes.empty() ? plain : feature.shapes;
  sim::TileKind surface = inert;
  surface.grip = kind.grip;
  surface.pace = kind.pace;
  if (brush.is_one_way && loading_.catalogue.world_kind() == sim::WorldKind::kSideView) {
    add_one_way_top(brush, figure, std::move(surface), raster);
  } else if (brush.is_one_way) {
    add_one_way_edge(brush, figure, {.name = std::string{feature.type}}, raster);
  } else if (is_solid) {
    add_solid(brush, figure, std::move(surface), raster);
  } else if (feature.is_object() && brush.strokes.empty() && !brush.spawn &&
             brush.area_strokes.empty()) {
    loading_.catalogue.warn_of_slip(feature, loading_.budget, loading_.warnings);
  }
}

void LevelBuilder::add_solid(Brush& brush, const Figure& figure, sim::TileKind kind,
                             const Raster& raster) {
  kind.solid = true;
  const std::size_t strokes_before = brush.strokes.size();
  raster.cut(figure, [&](const Cover& cover) {
    kind.shape = std::nullopt;
    if (cover.part) kind.shape = palette_.intern(*cover.part, brush.where);
    brush.strokes.push_back({cover.first, cover.length, palette_.intern(kind, brush.where)});
  });
  if (brush.strokes.size() > strokes_before) return;
  // The map's edge is a wall already, so a line along it loses nothing.
  const Vec least = extent_of(figure).least;
  const bool is_on_edge = least.x == raster.clip.right || least.y == raster.clip.bottom;
  if (figure[0].form == Outline::Form::kLine && is_on_edge) return;
  loading_.warnings.add(brush.where, "ignored a solid {}",
                        figure[0].form == Outline::Form::kPoint
                            ? "point or text, which has no area"
                            : "shape that covers no pixel of the map");
}

/// Only whole cells refuse entry by heading, so a platform's top goes to the nearest cell edge.
void LevelBuilder::add_one_way_edge(Brush& brush, const Figure& figure, sim::TileKind kind,
                                    const Raster& raster) {
  kind.no_entry.add(sim::Heading::kSouth);
  const sim::TileKindId id = palette_.intern(kind, brush.where);
  if (std::fmod(std::round(extent_of(figure).least.y), map_.tile.height) != 0) {
    loading_.warnings.add(brush.where, "moved a one-way platform to the nearest edge of a cell");
  }
  const Figure lowered = Transform::move({0, std::floor(map_.tile.height / 2.0)})(figure);
  std::map<int, int> top_rows;
  raster.cut(lowered, [&](const Cover& cover) {
    raster.spend(std::size_t{96} * cover.length);
    for (int i = 0; i < cover.length; ++i)
      top_rows.emplace(cover.first.column + i, cover.first.row);
  });
  for (const auto& [column, row] : top_rows) brush.strokes.push_back({{column, row}, 1, id});
}

/// A slope has the pixels of its top edge. A level floor goes across each cell whose middle column
/// the figure is in; if there is none, across the one at its centre.
void LevelBuilder::add_one_way_top(Brush& brush, const Figure& figure, sim::TileKind kind,
                                   const Raster& raster) {
  const auto slope = raster.skyline(figure);
  for (const auto& [cell, piece] : slope) {
    kind.one_way_top = piece.top;
    kind.one_way_shape = palette_.intern(piece.pixels, brush.where);
    brush.strokes.push_back({{cell.first, cell.second}, 1, palette_.intern(kind, brush.where)});
  }
  if (!slope.empty()) return;
  const int height = map_.tile.height;
  std::map<int, int> tops;  // By column, in pixels.
  raster.cut(figure, [&](const Cover& cover) {
    raster.spend(std::size_t{96} * cover.length + height);
    const std::optional<int> top = top_of(cover, map_.tile);
    for (int i = 0; top && i < cover.length; ++i)
      tops.emplace(cover.first.column + i, cover.first.row * height + *top);
  });
  if (tops.empty()) {
    const Extent extent = extent_of(figure);
    tops[sim::tile_of(pixel_at(extent.centre()).x, map_.tile.width)] = pixel_at(extent.least).y;
  }
  for (const auto& [column, y] : tops) {
    const int row = sim::tile_of(y, height);
    kind.one_way_top = y - row * height;
    brush.strokes.push_back({{column, row}, 1, palette_.intern(kind, brush.where)});
  }
}

void LevelBuilder::apply(const Brush& brush, sim::Cell cell) {
  if (brush.is_solid_object) {
    loading_.budget.spend(1, brush.where);
    ++level_.solid_objects;
  }
  if (brush.spawn || brush.mark || brush.thing) place_marks(brush, cell);
  // Calls `visit(index, kind)` for each cell of the map that the strokes reach from `cell`.
  const auto for_each_cell = [&](const std::vector<Brush::Stroke>& strokes, auto visit) {
    // The first stroke's first cell was paid for with the tile itself.
    if (strokes.size() > 1) loading_.budget.spend(4 * (strokes.size() - 1), brush.where);
    for (const auto& [first, length, kind] : strokes) {
      const std::int64_t row = std::int64_t{cell.row} + first.row - map_.first.row;
      const std::int64_t start = std::int64_t{cell.column} + first.column - map_.first.column;
      if (row < 0 || row >= map_.rows) continue;
      if (length > 1) loading_.budget.spend(length, brush.where);
      const std::int64_t end = std::min<std::int64_t>(start + length, map_.columns);
      for (std::int64_t column = std::max<std::int64_t>(start, 0); column < end; ++column) {
        visit(row * map_.columns + column, kind);
      }
    }
  };
  for_each_cell(brush.strokes, [&](std::size_t at, sim::TileKindId kind) {
    map_.cells[at] = palette_.stack(map_.cells[at], kind, brush.where);
  });
  if (brush.area_strokes.empty()) return;
  if (map_.areas.empty()) {
    loading_.budget.spend(sizeof(sim::AreaId) * map_.cells.size(), brush.where);
    map_.areas.resize(map_.cells.size());
  }
  for_each_cell(brush.area_strokes, [&](std::size_t at, sim::TileKindId area) {
    map_.areas[at] = static_cast<sim::AreaId>(area);
  });
}

void LevelBuilder::place_marks(const Brush& brush, sim::Cell cell) {
  const Vec corner{1.0 * cell.column * map_.tile.width, 1.0 * cell.row * map_.tile.height};
  const auto moved = [&](int x, int y) { return pixel_at(corner + Vec{1.0 * x, 1.0 * y}); };
  const auto moved_box = [&](const sim::Box& box) {
    const sim::Point least = moved(box.left, box.top);
    const sim::Point most = moved(box.right, box.bottom);
    return sim::Box{least.x, least.y, most.x, most.y};
  };
  if (brush.spawn) {
    loading_.budget.spend(1024, brush.where);
    spawns_.emplace_back(brush.where, moved(brush.spawn->x, brush.spawn->y));
  }
  if (brush.mark) {
    loading_.budget.spend(256 + 4 * brush.mark->name.size(), brush.where);
    draft_.marks.push_back({brush.mark->id, brush.mark->name, moved_box(brush.mark->box)});
  }
  if (brush.thing) {
    const sim::Placement& placement = brush.thing->placement;
    loading_.budget.spend(512 + placement.data.weight() + placement.properties.weight(),
                          brush.where);
    draft_.things.push_back(
        {brush.where, moved_box(brush.thing->box), placement, brush.thing->least_floor});
  }
}

/// Each class is solid if the rules would select it, or if they did wherever the map uses it.
std::vector<sim::TileKindId> LevelBuilder::named_kinds(std::vector<Feature> tiles) {
  const Layer no_layer;
  for (const TileSettings& tile : loading_.catalogue.world().tiles) {
    tiles.push_back({.sort = Feature::Sort::kTile,
                     .where = {where_.source},
                     .type = tile.name,
                     .area = rectangle({}, to_vec(map_.tile))});
  }
  std::set<std::string> names;
  std::vector<sim::TileKindId> kinds;
  for (Feature& tile : tiles) {
    const std::string name = fold(tile.type);
    if (name.empty() || !names.insert(name).second) continue;
    loading_.budget.spend(768, tile.where);
    tile.layer = &no_layer;
    Brush brush{.where = tile.where};
    add_ground(brush, tile, solid_classes_.contains(name) || loading_.rules.would_select(tile),
               {sim::box_of({0, 0}, map_.tile), map_.tile, loading_.budget, tile.where});
    sim::TileKindId kind = 0;
    for (const Brush::Stroke& stroke : brush.strokes) {
      if (stroke.first == sim::Cell{}) kind = palette_.stack(kind, stroke.kind, tile.where);
    }
    kinds.push_back(kind);
  }
  return kinds;
}

void LevelBuilder::keep_sound_spawns() {
  const bool is_side_view = loading_.catalogue.world_kind() == sim::WorldKind::kSideView;
  for (auto [where, pixel] : spawns_) {
    // A point that is snapped to the ground is on the ground's own top pixel.
    if (is_side_view && !fault_of_place(map_, pixel).empty()) pixel.y -= (map_.tile.height + 1) / 2;
    const std::string fault = fault_of_place(map_, pixel);
    if (fault.empty()) map_.spawns.push_back(pixel);
    if (!fault.empty()) loading_.warnings.add(where, "ignored a spawn point that is {}", fault);
  }
}

Level LevelBuilder::finish(std::string name, const std::vector<Feature>& objects,
                           std::vector<Feature> tiles) && {
  for (const Feature& object : objects) {
    const bool is_solid = loading_.rules.selects(object);
    const Brush brush = make_brush(object, is_solid, map_.bounds());
    if (!is_solid && !brush.thing) loading_.rules.warn_if_passed_over(object, loading_.warnings);
    paint(brush, {0, 0});
  }
  const std::vector<sim::TileKindId> named = named_kinds(std::move(tiles));
  if (loading_.catalogue.world_kind() == sim::WorldKind::kIsometric) {
    fit_ramps(map_, palette_, where_, loading_.warnings);
  }
  std::move(palette_).move_into(map_, named);
  for (sim::TileKind& kind : map_.kinds) {
    if (kind.ramp.rise == kUnfittedRise) kind.ramp.rise = usual_rise(map_.tile);
  }
  keep_sound_spawns();
  const bool is_all_wall = std::ranges::all_of(map_.cells, [&](sim::TileKindId id) {
    return map_.kinds[id].solid && !map_.kinds[id].shape;
  });
  if (is_all_wall) {
    loading_.warnings.add(where_, "all of level {} is solid, so nobody can stand in it",
                          quote(name));
  }
  level_.name = std::move(name);
  loading_.drafts.push_back(std::move(draft_));
  return std::move(level_);
}

}  // namespace sidestep::config
