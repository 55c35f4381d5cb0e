#include "config/maps/tiled/asset_reader.hpp"

#include <algorithm>

#include "config/files/words.hpp"

namespace sidestep::config {
namespace {

/// `list` is XML's <properties>, JSON's list of them, or an object of names and values: the form of
/// JSON before Tiled 1.2, and of class values since.
void add_properties(Properties& properties, const Node& list, const std::string& prefix,
                    Budget& budget) {
  const bool has_records = list.is_xml() || list.is_list();
  int count = 0;
  for (const Node& item : list.children()) {
    const bool is_in_list = item.name() == "item" ? list.is_xml() : list.is_list() && !item["name"];
    if (list.is_xml() && !is_in_list && item.name() != "property") continue;
    const std::string name =
        prefix + (is_in_list ? std::to_string(++count)
                             : std::string{trim(has_records ? item["name"].text() : item.name())});
    budget.spend(256 + 2 * name.size(), item.place());
    const Node value = has_records && item["value"] ? item["value"] : item;
    const std::string_view type = has_records ? item["type"].text() : "";
    const bool is_number = type == "int" || type == "float" || type == "object";
    const bool is_text = !is_number && (list.is_xml() || value.is_quoted());
    properties.insert_or_assign(fold(name), Property{value.text(), item.place(), name, is_text});
    Node members = has_records ? item["value"] : item;
    if (list.is_xml()) members = type == "list" ? item : item["properties"];
    add_properties(properties, members, name + '.', budget);
  }
}

/// Tiled 1.9 alone wrote `class`.
std::string_view class_of(const Node& node) {
  return node["type"].text().empty() ? node["class"].text() : node["type"].text();
}

std::optional<Vec> alignment_of(const Node& tileset) {
  const std::string name = fold(tileset["objectalignment"].text());
  if (name.empty() || name == "unspecified") return std::nullopt;
  const auto side = [](bool is_first, bool is_last) { return is_first ? 0 : is_last ? 1 : 0.5; };
  return Vec{side(name.ends_with("left"), name.ends_with("right")),
             side(name.starts_with("top"), name.starts_with("bottom"))};
}

/// In an image collection each tile has its own size, or is a part of its image.
Vec size_of_tile(const Node& tile, Vec usual) {
  const Vec image = tile.is_xml() ? Vec{tile["image"]["width"].decimal_or(usual.x),
                                        tile["image"]["height"].decimal_or(usual.y)}
                                  : Vec{tile["imagewidth"].decimal_or(usual.x),
                                        tile["imageheight"].decimal_or(usual.y)};
  const Vec size{tile["width"].decimal_or(image.x), tile["height"].decimal_or(image.y)};
  return size.x >= 1 && size.y >= 1 ? size : usual;
}

/// Old JSON keys tiles by their ids.
std::uint32_t id_of_tile(const Node& tile) {
  if (tile.is_xml() || tile.name().empty()) {
    return tile.required_int("id", 0, TilesetTable::kIdBits);
  }
  const double id = parse_decimal(tile.name()).value_or(-1);
  if (id < 0 || id > TilesetTable::kIdBits) tile.fail("{} is not a tile id", quote(tile.name()));
  return static_cast<std::uint32_t>(id);
}

std::vector<Vec> read_points(const Node& list, Budget& budget) {
  std::vector<Vec> points;
  if (!list.is_xml()) {
    for (const Node& point : list.children()) {
      points.push_back({point["x"].decimal_or(0), point["y"].decimal_or(0)});
    }
    return points;
  }
  budget.spend(24 * list["points"].text().size(), list.place());
  const std::vector<double> numbers = list["points"].decimals();
  if (std::ssize(numbers) != 2 * std::ranges::count(list["points"].text(), ',')) {
    list.fail("points must be pairs such as '0,0 16.5,8'");
  }
  for (std::size_t i = 0; i < numbers.size(); i += 2)
    points.push_back({numbers[i], numbers[i + 1]});
  return points;
}

void read_form(TiledObject& object, const Node& node, Budget& budget) {
  using Form = TiledObject::Form;
  const auto is_marked = [&](std::string_view mark) {
    return node[mark] && fold(node[mark].text()) != "false";
  };
  if (is_marked("ellipse")) object.form = Form::kEllipse;
  if (is_marked("capsule")) object.form = Form::kCapsule;
  if (is_marked("point") || node["text"]) object.form = Form::kPoint;
  for (const auto& [mark, form] :
       {std::pair{"polygon", Form::kPolygon}, {"polyline", Form::kPolyline}}) {
    if (!node[mark]) continue;
    object.form = form;
    object.points = read_points(node[mark], budget);
  }
}

}  // namespace

Properties read_properties(const Node& owner, Budget& budget) {
  Properties properties;
  add_properties(properties, owner["properties"], "", budget);
  return properties;
}

TileUse TilesetTable::find(std::uint32_t global_id) const {
  TileUse use{.mirror_x = (global_id & 0x80000000) != 0,
              .mirror_y = (global_id & 0x40000000) != 0,
              .swap_axes = (global_id & 0x20000000) != 0};
  const std::uint32_t id = global_id & kIdBits;
  const auto after = by_first_id.upper_bound(id);
  if (after == by_first_id.begin()) return use;
  const auto& [first_id, tileset] = *std::prev(after);
  use.tileset = tileset;
  if (const auto tile = tileset->tiles.find(id - first_id); tile != tileset->tiles.end()) {
    use.tile = &tile->second;
  }
  return use;
}

const AssetReader::Asset& AssetReader::follow(const Node& reference, std::string_view what) {
  const Asset*& known = by_reference_[{what, reference.place().source, reference.text()}];
  if (known) return *known;
  const std::filesystem::path file = loading_.locate(reference, what);
  std::error_code failure;
  std::string identity = std::filesystem::canonical(file, failure);
  if (failure) identity = file;
  if (std::ranges::count(being_read_, identity) > 0) {
    reference.fail("the {} {} refers to itself", what, quote(reference.text()));
  }
  const auto [asset, is_new] = by_path_.try_emplace({what, identity});
  if (is_new) {
    being_read_.push_back(identity);
    loading_.budget.check_nesting(static_cast<int>(being_read_.size()), reference.place());
    const Node root = loading_.open(file);
    if (const std::string found = root.sort(); !found.empty() && found != what) {
      reference.fail("{} is a {} file, not a {}", quote(reference.text()), quote(found), what);
    }
    asset->second = read_asset(root, what);
    being_read_.pop_back();
  }
  known = &asset->second;
  return *known;
}

AssetReader::Asset AssetReader::read_asset(const Node& root, std::string_view what) {
  if (what == "template") {
    // Its gid counts in its own tileset, which the map may not even have.
    const TilesetTable own = root["tileset"] ? read_tilesets({root["tileset"]}) : TilesetTable{};
    return {.model = read_object(root.required("object"), own)};
  }
  if (const Node onward = root["source"]) {
    onward.fail("a tileset file must hold its tiles, not refer to itself or another");
  }
  return {.tileset = read_tileset(root)};
}

TilesetTable AssetReader::read_tilesets(const std::vector<Node>& entries) {
  TilesetTable table;
  for (const Node& entry : entries) {
    const int first_id = entry["firstgid"].int_or(1, 0, TilesetTable::kIdBits);
    const std::string_view source = entry["source"].text();
    // ":/" names a tileset inside Tiled itself, such as the one for automapping.
    const bool is_embedded =
        source.empty() || source.starts_with(":/") || source.starts_with("qrc:");
    table.by_first_id[first_id] = is_embedded ? &embedded_.emplace_back(read_tileset(entry))
                                              : &follow(entry["source"], "tileset").tileset;
  }
  return table;
}

Tileset AssetReader::read_tileset(const Node& node) {
  loading_.budget.spend(128, node.place());
  Tileset tileset{
      .tile_size = to_vec({node["tilewidth"].int_or(0, 0, sim::kMaxPixel),
                           node["tileheight"].int_or(0, 0, sim::kMaxPixel)}),
      .offset = {node["tileoffset"]["x"].decimal_or(0), node["tileoffset"]["y"].decimal_or(0)},
      .alignment = alignment_of(node),
      .is_drawn_at_grid_size = fold(node["tilerendersize"].text()) == "grid",
      .keeps_aspect = fold(node["fillmode"].text()) == "preserve-aspect-fit"};
  const Node grid = node["grid"];
  TiledGrid shape_grid;
  if (fold(grid["orientation"].text()) == "isometric") {
    const auto side = [&](const char* key) { return grid[key].int_or(1, 1, sim::kMaxPixel); };
    shape_grid = {Orientation::kIsometric, {side("width"), side("height")}};
  }
  for (const Node& entry : node.list("tiles", "tile")) {
    const Vec size = size_of_tile(entry, tileset.tile_size);
    tileset.tiles[id_of_tile(entry)] = {class_of(entry), read_properties(entry, loading_.budget),
                                        size, read_shapes(entry, shape_grid, size), entry.place()};
  }
  for (const Node& entry : node["tileproperties"].children()) {
    const auto [tile, is_new] = tileset.tiles.try_emplace(id_of_tile(entry));
    if (is_new) tile->second.size = tileset.tile_size;
    add_properties(tile->second.properties, entry, "", loading_.budget);
  }
  return tileset;
}

Figure AssetReader::read_shapes(const Node& tile, const TiledGrid& grid, Vec image) {
  // On an isometric tileset they are drawn on a diamond at the foot of the image.
  const Vec origin =
      grid.is_isometric() ? Vec{grid.tile.width / 2.0, image.y - grid.tile.height} : Vec{};
  Figure shapes;
  for (const Node& node : tile["objectgroup"].list("objects", "object")) {
    for (Outline& outline : Transform::move(origin)(drawn_figure(read_object(node, {}), grid))) {
      if (outline.form != Outline::Form::kPoint) shapes.push_back(std::move(outline));
    }
  }
  return shapes;
}

TiledObject AssetReader::defaults_from(const Node& reference) {
  if (reference.text().empty()) return {};
  const TiledObject& model = follow(reference, "template").model;
  std::size_t bytes = 32 * model.points.size() + model.name.size() + model.type.size();
  for (const auto& [name, property] : model.properties)
    bytes += 256 + 2 * name.size() + property.value.size();
  loading_.budget.spend(bytes, reference.place());
  return model;
}

TiledObject AssetReader::read_object(const Node& node, const TilesetTable& tilesets) {
  loading_.budget.spend(384, node.place());
  TiledObject object = defaults_from(node["template"]);
  object.where = node.place();
  object.id = node["id"].text();
  if (node["name"]) object.name = node["name"].text();
  if (!class_of(node).empty()) object.type = class_of(node);
  object.position = {node["x"].decimal_or(0), node["y"].decimal_or(0)};
  object.size = {node["width"].decimal_or(object.size.x), node["height"].decimal_or(object.size.y)};
  object.rotation = node["rotation"].decimal_or(object.rotation);
  add_properties(object.properties, node["properties"], "", loading_.budget);
  read_form(object, node, loading_.budget);
  if (const Node gid = node["gid"]) {
    const auto id = static_cast<std::uint32_t>(gid.integer(0, UINT32_MAX));
    if ((id & TilesetTable::kIdBits) != 0) object.tile = tilesets.find(id);
  }
  return object;
}

}  // namespace sidestep::config
