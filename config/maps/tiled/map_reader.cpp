#include "config/maps/tiled/map_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "config/files/words.hpp"
#include "config/maps/tiled/placement.hpp"

namespace sidestep::config {
namespace {

constexpr int kLargestInt = std::numeric_limits<int>::max();

Orientation read_orientation(const Node& node) {
  const std::string name = fold(node.text());
  if (!node || name == "orthogonal") return Orientation::kOrthogonal;
  if (name == "isometric") return Orientation::kIsometric;
  node.place().fail("the orientation " + quote(node.text()) +
                    " is not supported; only orthogonal and isometric maps are");
}

/// XML says how on <data>, and JSON on the layer.
TileEncoding read_encoding(const Node& holder, const Node& data) {
  const Node encoding = holder["encoding"];
  const Node compression = holder["compression"];
  const std::string name = fold(encoding.text());
  if (data.is_list() || name.empty() || name == "csv") return TileEncoding::kCsv;
  if (name != "base64") {
    encoding.place().fail("the encoding " + quote(encoding.text()) + " is not csv or base64");
  }
  const std::string method = fold(compression.text());
  if (method.empty()) return TileEncoding::kBase64;
  if (method == "zlib" || method == "gzip") return TileEncoding::kZlib;
  if (method == "zstd") return TileEncoding::kZstd;
  compression.place().fail("the compression " + quote(compression.text()) +
                           " is not gzip, zlib or zstd");
}

CellRange read_range(const Node& node, const CellRange& fallback) {
  return {{node["x"].int_or(0, -kLargestInt, kLargestInt),
           node["y"].int_or(0, -kLargestInt, kLargestInt)},
          node["width"].int_or(fallback.columns, 0, kLargestInt),
          node["height"].int_or(fallback.rows, 0, kLargestInt)};
}

class LayerReader {
 public:
  LayerReader(TiledMap& map, AssetReader& assets, Loading& loading)
      : map_{map}, assets_{assets}, loading_{loading} {}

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
        loading_.warnings.add(node.place(), "ignored an image layer");
      } else if (!node.is_xml()) {
        loading_.warnings.add(node.place(), "ignored a layer of the unknown type " + quote(sort));
      }
    }
  }

 private:
  const Layer& add_layer(const Node& node, const Layer& parent, const std::string& path) {
    Layer& layer = map_.layers.emplace_back(
        Layer{node["name"].text(), parent.aliases, read_properties(node, loading_.budget),
              parent.offset + Vec{node["offsetx"].decimal_or(0), node["offsety"].decimal_or(0)}});
    layer.aliases.insert({fold(layer.name), path + fold(layer.name)});
    for (const std::string& alias : layer.aliases)
      loading_.budget.spend(256 + alias.size(), node.place());
    inherit(layer.properties, parent.properties, loading_.budget, node.place());
    if (!map_.grid.is_isometric()) return layer;
    if (layer.offset.x != parent.offset.x) {
      loading_.warnings.add(node.place(), "ignored a layer's sideways offset on an isometric map");
    }
    if (layer.offset.y != parent.offset.y &&
        loading_.catalogue.world_kind() != sim::WorldKind::kIsometric) {
      loading_.warnings.add(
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
        map_.is_infinite && trim((node.is_xml() ? holder : node["data"]).text()).empty();
    if (tiles.chunks.empty() && !is_empty) {
      tiles.chunks.push_back({read_range(node, map_.stated_cells), data_of(holder)});
    }
    if (tiles.chunks.empty()) return;
    tiles.encoding = read_encoding(holder, tiles.chunks[0].data);
    for (const auto& [cells, data] : tiles.chunks) {
      if (data.is_list() && !data.children().empty()) {
        data.place().fail("the tile data must be a list of whole numbers and nothing else");
      }
      loading_.budget.check_cells(cells.columns, cells.rows, data.place());
      // Only one chunk is unpacked at a time, so this is work. Starting an unpacker is more.
      loading_.budget.spend(2 * cells.count() + (tiles.encoding == TileEncoding::kCsv ? 0 : 256),
                            data.place());
    }
    map_.tile_layers.push_back(std::move(tiles));
  }

  void read_objects(const Node& node, const Layer& layer) {
    for (const Node& object : node.list("objects", "object")) {
      map_.objects.push_back(place_object(assets_.read_object(object, map_.tilesets), layer,
                                          map_.grid, loading_.budget));
    }
  }

  TiledMap& map_;
  AssetReader& assets_;
  Loading& loading_;
};

/// By its `height` property, or else by how far it is drawn above the lowest layer of tiles.
void raise_layers(TiledMap& map, Warnings& warnings) {
  constexpr double kHighestLayer = 100000;
  double lowest = map.tile_layers.empty() ? 0 : map.tile_layers[0].layer->offset.y;
  for (const TileLayer& tiles : map.tile_layers) lowest = std::max(lowest, tiles.layer->offset.y);
  for (Layer& layer : map.layers) {
    double height = map.grid.is_isometric() ? lowest - layer.offset.y : 0;
    if (const auto said = layer.properties.find("height"); said != layer.properties.end()) {
      const std::optional<double> number = parse_decimal(said->second.value);
      if (!number) warnings.add(said->second.where, "ignored a layer's height, which is no number");
      height = number.value_or(height);
    }
    if (!(std::abs(height) <= kHighestLayer)) {
      map.where.fail("the layer " + quote(layer.name) + " is more than 100000 pixels high");
    }
    layer.elevation = static_cast<int>(std::lround(height));
  }
}

/// Gives a route to each object whose `path` property is the id or the name of a polyline or a
/// polygon.
void attach_routes(std::vector<Feature>& objects, Budget& budget) {
  const auto has_path = [](const Feature& object) { return object.properties.contains("path"); };
  if (std::ranges::none_of(objects, has_path)) return;
  std::map<std::string, const Feature*> lines;
  for (const Feature& object : objects) {
    const Outline::Form form = object.area[0].form;
    if (object.sort != Feature::Sort::kObject ||
        (form != Outline::Form::kLine && form != Outline::Form::kPolygon)) {
      continue;
    }
    lines[fold(object.id)] = &object;
    lines.emplace(fold(object.name), &object);
  }
  lines.erase("");
  for (Feature& object : objects) {
    if (!has_path(object)) continue;
    const auto line = lines.find(fold(text_of(object.properties, "path")));
    if (line == lines.end() || line->second == &object) continue;
    const Outline& route = line->second->area[0];
    budget.spend(sizeof(Vec) * route.points.size(), object.where);
    object.route = route;
  }
}

}  // namespace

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

}  // namespace sidestep::config
