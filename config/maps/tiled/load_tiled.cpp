#include <algorithm>
#include <limits>

#include "config/maps/formats.hpp"
#include "config/maps/level/level_builder.hpp"
#include "config/maps/tiled/map_reader.hpp"
#include "config/maps/tiled/placement.hpp"

namespace sidestep::config {
namespace {

/// In 64 bits, since chunks can be further apart than an int counts.
struct CellBounds {
  std::int64_t left = std::numeric_limits<int>::max();
  std::int64_t top = std::numeric_limits<int>::max();
  std::int64_t right = std::numeric_limits<int>::min();
  std::int64_t bottom = std::numeric_limits<int>::min();

  [[nodiscard]] bool is_empty() const { return right <= left; }

  [[nodiscard]] CellBounds with(const CellRange& range) const {
    if (range.count() == 0) return *this;
    const std::int64_t column = range.first.column;
    const std::int64_t row = range.first.row;
    return {std::min(left, column), std::min(top, row), std::max(right, column + range.columns),
            std::max(bottom, row + range.rows)};
  }
};

CellRange cells_under(const Feature& object, sim::Size cell) {
  const Extent extent = extent_of(object.area);
  const auto cell_at = [&](Vec point) {
    constexpr double kFar = sim::kMaxPixel;
    return sim::cell_of(
        pixel_at({std::clamp(point.x, -kFar, kFar), std::clamp(point.y, -kFar, kFar)}), cell);
  };
  const sim::Cell first = cell_at(extent.least);
  const sim::Cell last = cell_at(extent.most - Vec{0.5, 0.5});
  return {first, std::max(last.column - first.column, 0) + 1,
          std::max(last.row - first.row, 0) + 1};
}

/// An infinite map is as large as its chunks and its objects, whatever its header says.
CellRange cells_of(const TiledMap& map, const Budget& budget) {
  CellBounds bounds;
  for (const TileLayer& layer : map.tile_layers) {
    for (const TileChunk& chunk : layer.chunks) bounds = bounds.with(chunk.cells);
  }
  if (!map.is_infinite || bounds.is_empty()) {
    bounds = bounds.with(
        {{}, std::max(map.stated_cells.columns, 1), std::max(map.stated_cells.rows, 1)});
  }
  budget.check_cells(bounds.right - bounds.left, bounds.bottom - bounds.top, map.where);
  for (const Feature& object : map.objects) {
    const CellBounds grown = bounds.with(cells_under(object, map.grid.cell()));
    // One stray object far away is no reason to refuse a map.
    if (map.is_infinite && budget.has_cells(grown.right - grown.left, grown.bottom - grown.top)) {
      bounds = grown;
    }
  }
  const auto narrow = [](std::int64_t value) {
    return static_cast<int>(std::min<std::int64_t>(value, std::numeric_limits<int>::max()));
  };
  return {{narrow(bounds.left), narrow(bounds.top)},
          narrow(bounds.right - bounds.left),
          narrow(bounds.bottom - bounds.top)};
}

void paint_layer(LevelBuilder& builder, const TileLayer& layer, const TiledMap& map,
                 Loading& loading) {
  BrushCache brushes;
  for (const TileChunk& chunk : layer.chunks) {
    const sim::Cell first = chunk.cells.first;
    const Place where = chunk.data.place();
    const auto make_brush = [&](std::uint32_t id) {
      const TileUse use = map.tilesets.find(id);
      if (!use.tileset) loading.warnings.add(where, "this layer has a tile that no tileset owns");
      const Feature tile = place_tile(use, *layer.layer, map.grid, loading.budget, where);
      const bool is_solid = loading.rules.selects(tile);
      Brush brush = builder.brush_for(tile, is_solid);
      if (!brush.is_solid_tile && !brush.thing && !brush.is_one_way && !tile.shapes.empty()) {
        loading.warnings.add(where,
                             "ignored the collision shapes of a tile that no rule selects; "
                             "the rule 'tile-shapes' would");
      }
      return brush;
    };
    const std::vector<std::uint32_t> ids = decode_tiles(
        chunk.data.text(), layer.encoding, chunk.cells.count(), chunk.data.text_place());
    loading.budget.spend(ids.size() - std::ranges::count(ids, 0U), where);
    auto next = ids.begin();
    for (int row = 0; next != ids.end(); ++row) {
      for (int column = 0; column < chunk.cells.columns; ++column) {
        const std::uint32_t id = *next++;
        if ((id & TilesetTable::kIdBits) == 0) continue;
        builder.paint(brushes.get(id, [&] { return make_brush(id); }),
                      {first.column + column, first.row + row});
      }
    }
  }
}

std::vector<Feature> tiles_with_classes(const TiledMap& map, Budget& budget) {
  static const Layer no_layer;
  std::vector<Feature> tiles;
  std::set<const Tileset*> seen;
  for (const auto& [first_id, tileset] : map.tilesets.by_first_id) {
    if (!seen.insert(tileset).second) continue;
    for (const auto& [id, tile] : tileset->tiles) {
      if (tile.type.empty()) continue;
      tiles.push_back(place_tile({tileset, &tile}, no_layer, map.grid, budget, tile.where));
    }
  }
  return tiles;
}

Level build_level(const TiledMap& map, Loading& loading) {
  const CellRange cells = cells_of(map, loading.budget);
  LevelBuilder builder{loading, {map.where, map.grid.cell(), cells, cells}};
  for (const TileLayer& layer : map.tile_layers) paint_layer(builder, layer, map, loading);
  return std::move(builder).finish("main", map.objects, tiles_with_classes(map, loading.budget));
}

void try_tiled_conventions(SolidRules& rules) {
  for (const std::string_view name : kSolidLayerNames) {
    rules.try_conventions({"layer:" + std::string{name}, "object-layer:" + std::string{name}},
                          "by convention, a layer of that name is solid");
  }
  for (const std::string name : {"collides", "collidable", "collision", "solid"}) {
    rules.try_conventions({"tile-property:" + name, "layer-property:" + name},
                          "by convention, that property marks what is solid");
  }
  rules.try_conventions({"object-type:collision"},
                        "by convention, objects of that class are solid");
}

bool has_tile_shapes(const TiledMap& map) {
  std::set<const Tileset*> tilesets;
  for (const auto& [first_id, tileset] : map.tilesets.by_first_id) tilesets.insert(tileset);
  const auto has_shapes = [](const auto& tile) { return !tile.second.shapes.empty(); };
  return std::ranges::any_of(
             tilesets,
             [&](const Tileset* set) { return std::ranges::any_of(set->tiles, has_shapes); }) ||
         std::ranges::any_of(map.objects,
                             [](const Feature& object) { return !object.shapes.empty(); });
}

}  // namespace

MapFile load_tiled(const Node& root, Loading& loading) {
  AssetReader assets{loading};
  const TiledMap map = read_tiled_map(root, assets, loading);
  MapFile file{.format = "Tiled", .orientation = map.grid.orientation, .tile = map.grid.tile};

  // Only painting shows which tiles are in use, and so whether the conventions select anything.
  const Budget budget_before = loading.budget;
  const Warnings warnings_before = loading.warnings;
  try_tiled_conventions(loading.rules);
  file.levels.push_back(build_level(map, loading));
  if (loading.rules.is_undecided() && has_tile_shapes(map)) {
    file.levels.clear();
    loading.drafts.clear();
    loading.budget = budget_before;
    loading.warnings = warnings_before;
    loading.rules.try_conventions({"tile-shapes"},
                                  "no other convention fits, and tiles have collision shapes");
    file.levels.push_back(build_level(map, loading));
  }
  return file;
}

}  // namespace sidestep::config
