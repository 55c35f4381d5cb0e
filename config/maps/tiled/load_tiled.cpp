#include <algorithm>
#include <cmath>
#include <limits>

#include "config/files/words.hpp"
#include "config/maps/level/level_builder.hpp"
#include "config/maps/tiled/asset_reader.hpp"

namespace sidestep::config {
namespace {

constexpr int kLargestInt = std::numeric_limits<int>::max();

Orientation read_orientation(const Node& node) {
  const std::string name = fold(node.text());
  if (!node || name == "orthogonal") return Orientation::kOrthogonal;
  if (name == "isometric") return Orientation::kIsometric;
  node.fail("the orientation {} is not supported; only orthogonal and isometric maps are",
            quote(node.text()));
}

/// XML says how on <data>, and JSON on the layer.
TileEncoding read_encoding(const Node& holder, const Node& data) {
  const Node encoding = holder["encoding"];
  const Node compression = holder["compression"];
  const std::string name = fold(encoding.text());
  if (data.is_list() || name.empty() || name == "csv") return TileEncoding::kCsv;
  if (name != "base64") {
    encoding.fail("the encoding {} is not csv or base64", quote(encoding.text()));
  }
  const std::string method = fold(compression.text());
  if (method.empty()) return TileEncoding::kBase64;
  if (method == "zlib" || method == "gzip") return TileEncoding::kZlib;
  if (method == "zstd") return TileEncoding::kZstd;
  compression.fail("the compression {} is not gzip, zlib or zstd", quote(compression.text()));
}

CellRange read_range(const Node& node, const CellRange& fallback) {
  return {{node["x"].int_or(0, -kLargestInt, kLargestInt),
           node["y"].int_or(0, -kLargestInt, kLargestInt)},
          node["width"].int_or(fallback.columns, 0, kLargestInt),
          node["height"].int_or(fallback.rows, 0, kLargestInt)};
}

struct LayerReader {
  TiledMap& map;
  AssetReader& assets;
  Loading& loading;

  void read_group(const Node& group, const Layer& parent, const std::string& path) {
    for (const Node& node : group.is_xml() ? group.children() : group.list("layers", "")) {
      const std::string sort = node.sort();
      if (sort == "layer" || sort == "tilelayer") {
        read_tiles(node, add_layer(node, parent, path));
      } else if (sort == "objectgroup") {
        read_objects(node, add_layer(node, parent, path));
      } else if (sort == "group") {
        const Layer& layer = add_layer(node, parent, path);
        read_group(node, layer, path + fold(layer.name) + '/');
      } else if (sort == "imagelayer") {
        loading.warnings.add(node.place(), "ignored an image layer");
      } else if (!node.is_xml()) {
        loading.warnings.add(node.place(), "ignored a layer of the unknown type {}", quote(sort));
      }
    }
  }

  const Layer& add_layer(const Node& node, const Layer& parent, const std::string& path) {
    Layer& layer = map.layers.emplace_back(
        Layer{node["name"].text(), parent.aliases, read_properties(node, loading.budget),
              parent.offset + Vec{node["offsetx"].decimal_or(0), node["offsety"].decimal_or(0)}});
    layer.aliases.insert({fold(layer.name), path + fold(layer.name)});
    for (const std::string& alias : layer.aliases)
      loading.budget.spend(256 + alias.size(), node.place());
    inherit(layer.properties, parent.properties, loading.budget, node.place());
    if (!map.grid.is_isometric()) return layer;
    if (layer.offset.x != parent.offset.x) {
      loading.warnings.add(node.place(), "ignored a layer's sideways offset on an isometric map");
    }
    if (layer.offset.y != parent.offset.y &&
        loading.catalogue.world_kind() != sim::WorldKind::kIsometric) {
      loading.warnings.add(
          node.place(), "ignored a layer's offset, which only an isometric world takes for height");
    }
    return layer;
  }

  void read_tiles(const Node& node, const Layer& layer) {
    const Node holder = node.is_xml() ? node.required("data") : node;
    const auto data_of = [](const Node& part) {
      return part.is_xml() ? part : part.required("data");
    };
    TileLayer tiles{&layer};
    for (const Node& chunk : holder.list("chunks", "chunk")) {
      tiles.chunks.push_back({read_range(chunk, {{}, 16, 16}), data_of(chunk)});
    }
    const bool is_empty =
        map.is_infinite && trim((node.is_xml() ? holder : node["data"]).text()).empty();
    if (tiles.chunks.empty() && !is_empty) {
      tiles.chunks.push_back({read_range(node, map.stated_cells), data_of(holder)});
    }
    if (tiles.chunks.empty()) return;
    tiles.encoding = read_encoding(holder, tiles.chunks[0].data);
    for (const auto& [cells, data] : tiles.chunks) {
      if (data.is_list() && !data.children().empty()) {
        data.fail("the tile data must be a list of whole numbers and nothing else");
      }
      loading.budget.check_cells(cells.columns, cells.rows, data.place());
      // Only one chunk is unpacked at a time, so this is work. Starting an unpacker is more.
      loading.budget.spend(2 * cells.count() + (tiles.encoding == TileEncoding::kCsv ? 0 : 256),
                           data.place());
    }
    map.tile_layers.push_back(std::move(tiles));
  }

  void read_objects(const Node& node, const Layer& layer) {
    for (const Node& object : node.list("objects", "object")) {
      map.objects.push_back(
          place_object(assets.read_object(object, map.tilesets), layer, map.grid, loading.budget));
    }
  }
};

/// By its `height` property, or else by how far it is drawn above the lowest layer of tiles.
void raise_layers(TiledMap& map, Warnings& warnings) {
  constexpr double kHighestLayer = 100000;
  double lowest = map.tile_layers.empty() ? 0 : map.tile_layers[0].layer->offset.y;
  for (const TileLayer& tiles : map.tile_layers) lowest = std::max(lowest, tiles.layer->offset.y);
  for (Layer& layer : map.layers) {
    double height = map.grid.is_isometric() ? lowest - layer.offset.y : 0;
    if (const Property* said = find_property(layer.properties, "height")) {
      const std::optional<double> number = parse_decimal(said->value);
      if (!number) warnings.add(said->where, "ignored a layer's height, which is no number");
      height = number.value_or(height);
    }
    if (!(std::abs(height) <= kHighestLayer)) {
      map.where.fail("the layer {} is more than 100000 pixels high", quote(layer.name));
    }
    layer.elevation = static_cast<int>(std::lround(height));
  }
}

/// Gives a route to each object whose `path` property is the id or the name of a polyline or a
/// polygon.
void attach_routes(std::vector<Feature>& objects, Budget& budget) {
  const auto has_path = [](const Feature& object) { return object.properties.contains("path"); };
  if (std::ranges::none_of(objects, has_path)) return;
  NameIndex lines;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const Outline::Form form = objects[i].area[0].form;
    const bool is_line = form == Outline::Form::kLine || form == Outline::Form::kPolygon;
    if (objects[i].sort != Feature::Sort::kObject || !is_line) continue;
    lines[fold(objects[i].id)] = i;
    lines.emplace(fold(objects[i].name), i);
  }
  lines.erase("");
  for (Feature& object : objects) {
    const auto line = lines.find(fold(text_of(object.properties, "path")));
    if (line == lines.end() || &objects[line->second] == &object) continue;
    const Outline& route = objects[line->second].area[0];
    budget.spend(sizeof(Vec) * route.points.size(), object.where);
    object.route = route;
  }
}

/// The result points into `assets` and into the documents of `loading`.
TiledMap read_tiled_map(const Node& root, AssetReader& assets, Loading& loading) {
  TiledMap map{.where = root.place()};
  map.grid.orientation = read_orientation(root["orientation"]);
  loading.catalogue.settle_kind(map.grid.orientation, root.place().source->path);
  map.grid.tile = {root.required_int("tilewidth", 1, kLargestTile),
                   root.required_int("tileheight", 1, kLargestTile)};
  map.is_infinite = Property{root["infinite"].text()}.is_true();
  const int fewest = map.is_infinite ? 0 : 1;
  map.stated_cells = {{},
                      root.required_int("width", fewest, kLargestInt),
                      root.required_int("height", fewest, kLargestInt)};
  if (!map.is_infinite) {
    loading.budget.check_cells(map.stated_cells.columns, map.stated_cells.rows, map.where);
  }
  map.tilesets = assets.read_tilesets(root.list("tilesets", "tileset"));
  LayerReader{map, assets, loading}.read_group(root, {}, "");
  if (loading.catalogue.world_kind() == sim::WorldKind::kIsometric) {
    raise_layers(map, loading.warnings);
  }
  attach_routes(map.objects, loading.budget);
  return map;
}

/// In 64 bits, since chunks can be further apart than an int counts.
struct CellBounds {
  std::int64_t left = kLargestInt;
  std::int64_t top = kLargestInt;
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
    return static_cast<int>(std::min<std::int64_t>(value, kLargestInt));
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

/// The tiles that the map's tilesets say something about.
std::vector<TileUse> described_tiles(const TiledMap& map) {
  std::vector<TileUse> tiles;
  std::set<const Tileset*> seen;
  for (const auto& [first_id, tileset] : map.tilesets.by_first_id) {
    if (!seen.insert(tileset).second) continue;
    for (const auto& [id, tile] : tileset->tiles) tiles.push_back({tileset, &tile});
  }
  return tiles;
}

Level build_level(const TiledMap& map, Loading& loading) {
  const CellRange cells = cells_of(map, loading.budget);
  LevelBuilder builder{loading, {map.where, map.grid.cell(), cells, cells}};
  for (const TileLayer& layer : map.tile_layers) paint_layer(builder, layer, map, loading);
  const Layer no_layer;
  std::vector<Feature> classes;
  for (const TileUse& use : described_tiles(map)) {
    if (use.tile->type.empty()) continue;
    classes.push_back(place_tile(use, no_layer, map.grid, loading.budget, use.tile->where));
  }
  return std::move(builder).finish("main", map.objects, std::move(classes));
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
  const auto has_shapes = [](const auto& drawn) { return !drawn.shapes.empty(); };
  const auto tile_has_shapes = [&](const TileUse& use) { return has_shapes(*use.tile); };
  return std::ranges::any_of(described_tiles(map), tile_has_shapes) ||
         std::ranges::any_of(map.objects, has_shapes);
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
