#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <list>
#include <map>
#include <ranges>

#include "config/maps/level/level_builder.hpp"
#include "config/maps/tiled/tile_data.hpp"

namespace sidestep::config {
namespace {

Vec read_pair(const Node& node, Budget& budget) {
  if (!node) return {};
  budget.spend(8 * node.text().size(), node.place());
  const std::vector<double> numbers = node.decimals();
  if (numbers.size() != 2) node.fail("{} must be two numbers", quote(node.name()));
  return {numbers[0], numbers[1]};
}

Layer named_layer(const Node& name, Vec offset) {
  return {.name = name.text(), .aliases = {fold(name.text())}, .offset = offset};
}

[[noreturn]] void refuse_old_project(const Node& node) {
  node.fail("this is in the form of an early LDtk; save the project with 0.8 or later");
}

/// Of several values some may be ladders or water, so only a layer with one goes by its own name.
void try_layer_convention(const Node& definition, SolidRules& rules) {
  const std::string name = fold(definition["identifier"].text());
  if (std::ranges::find(kSolidLayerNames, name) == kSolidLayerNames.end()) return;
  const std::vector<Node> values = definition["intGridValues"].children();
  if (values.size() != 1 || !values[0]["identifier"].text().empty()) return;
  rules.try_conventions({"layer:" + name}, "by convention, a layer of that name is solid");
}

/// A reference to an entity is its id. A point or a list has a property for each of its parts.
void add_field(Properties& properties, const std::string& name, const Node& field,
               const Place& where, Budget& budget) {
  const Node value = field["entityIid"] ? field["entityIid"] : field;
  if (!value) return;
  const auto add = [&](const std::string& path, std::string_view text) {
    budget.spend(256 + 2 * path.size(), where);
    properties[fold(path)] = {text, where, path, value.is_quoted()};
  };
  add(name, value.text());
  int count = 0;
  if (value.is_list() && !value.text().empty()) {
    for (const auto number : std::views::split(value.text(), ',')) {
      add(name + '.' + std::to_string(++count), {number.begin(), number.end()});
    }
  }
  for (const Node& part : value.children()) {
    const std::string step = value.is_list() ? std::to_string(++count) : std::string{part.name()};
    add_field(properties, fmt::format("{}.{}", name, step), part, where, budget);
  }
}

/// From the cell that the entity is in, through those of its `path` field: a point or a list.
std::optional<Outline> read_route(const Node& entity, const Node& field, double grid,
                                  Budget& budget) {
  Outline route{Outline::Form::kLine, {read_pair(entity["__grid"], budget) * grid}};
  for (const Node& point : field.is_list() ? field.children() : std::vector{field}) {
    if (!point["cx"]) continue;
    route.points.push_back(Vec{point["cx"].decimal_or(0), point["cy"].decimal_or(0)} * grid);
  }
  return route.points.size() > 1 ? std::optional{route} : std::nullopt;
}

Feature read_entity(const Node& node, const Layer& layer, double grid, Budget& budget) {
  if (!node["px"] && node["x"]) refuse_old_project(node);
  budget.spend(384, node.place());
  const Vec size{node["width"].decimal_or(0), node["height"].decimal_or(0)};
  const Vec pivot = read_pair(node["__pivot"], budget);
  const Vec corner =
      read_pair(node.required("px"), budget) - Vec{pivot.x * size.x, pivot.y * size.y};
  Feature entity{.where = node.place(),
                 .layer = &layer,
                 .id = node["iid"].text(),
                 .type = node["__identifier"].text(),
                 .area = rectangle(corner + layer.offset, size)};
  for (const Node& field : node["fieldInstances"].children()) {
    const std::string name{trim(field["__identifier"].text())};
    add_field(entity.properties, name, field["__value"], field.place(), budget);
    if (fold(name) == "name") entity.name = field["__value"].text();
    if (fold(name) == "path") entity.route = read_route(node, field["__value"], grid, budget);
  }
  return entity;
}

/// One IntGrid layer of one level.
struct IntGrid {
  const Layer* layer = nullptr;
  int definition = 0;
  int cell_size = 0;
  CellRange cells;
  Node values;
};

class LdtkProject {
 public:
  LdtkProject(const Node& root, Loading& loading) : root_{root}, loading_{loading} {
    for (const Node& layer : root["defs"]["layers"].children()) {
      const int uid = layer.required_int("uid", 0, kMost);
      for (const Node& value : layer["intGridValues"].children()) {
        if (!value["value"]) refuse_old_project(value);
        names_[{uid, value.required_int("value", 0, kMost)}] = value["identifier"].text();
      }
      try_layer_convention(layer, loading.rules);
    }
    tile_size_ = choose_tile_size();
  }

  MapFile load() {
    MapFile file{.format = "LDtk", .tile = {tile_size_, tile_size_}};
    std::vector<Node> worlds = root_["worlds"].children();
    worlds.insert(worlds.begin(), root_);
    std::set<std::string> names;
    for (const Node& world : worlds) {
      const std::string world_name{world["identifier"].text()};
      for (const Node& node : world["levels"].children()) {
        Level& level = file.levels.emplace_back(load_level(node));
        if (names.insert(level.name).second) continue;
        // Each world numbers its levels from the start.
        loading_.budget.spend(world_name.size(), node.place());
        level.name.insert(0, world_name + '/');
      }
    }
    if (file.levels.empty()) root_.fail("this LDtk project has no levels");
    return file;
  }

 private:
  static constexpr int kMost = std::numeric_limits<int>::max();

  /// The project's own grid, unless all the walls are on layers that have another.
  [[nodiscard]] int choose_tile_size() const {
    const int usual = root_["defaultGridSize"].int_or(16, 1, kLargestTile);
    int finest = kMost;
    for (const Node& definition : root_["defs"]["layers"].children()) {
      const Layer layer = named_layer(definition["identifier"], {});
      const int size = definition["gridSize"].int_or(usual, 1, kLargestTile);
      for (const Node& value : definition["intGridValues"].children()) {
        if (!loading_.rules.would_select({.sort = Feature::Sort::kIntGridValue,
                                          .layer = &layer,
                                          .id = value["value"].text(),
                                          .type = value["identifier"].text()})) {
          continue;
        }
        if (size == usual) return usual;
        finest = std::min(finest, size);
      }
    }
    return finest == kMost ? usual : finest;
  }

  Node layers_of(const Node& level) {
    if (level["layerInstances"] || !level["externalRelPath"]) return level["layerInstances"];
    return loading_.open(loading_.locate(level["externalRelPath"], "level file"))
        .required("layerInstances");
  }

  IntGrid read_grid(const Node& node, const Layer& layer) {
    if (!node["intGridCsv"]) refuse_old_project(node);
    const CellRange cells{
        {}, node.required_int("__cWid", 0, kMost), node.required_int("__cHei", 0, kMost)};
    loading_.budget.check_cells(cells.columns, cells.rows, node.place());
    loading_.budget.spend(4 * cells.count(), node.place());
    return {&layer, node["layerDefUid"].int_or(0, 0, kMost),
            node.required_int("__gridSize", 1, kLargestTile), cells, node["intGridCsv"]};
  }

  Level load_level(const Node& level) {
    const auto cells_in = [&](std::string_view key) {
      return (level.required_int(key, 1, sim::kMaxPixel) + tile_size_ - 1) / tile_size_;
    };
    LevelGrid extent{
        level.place(), {tile_size_, tile_size_}, {{}, cells_in("pxWid"), cells_in("pxHei")}};
    std::list<Layer> layers;
    std::vector<IntGrid> grids;
    std::vector<Feature> entities;
    std::vector<Node> instances = layers_of(level).children();
    std::ranges::reverse(instances);  // LDtk lists the top layer first.
    for (const Node& node : instances) {
      const Vec offset{node["__pxTotalOffsetX"].decimal_or(0),
                       node["__pxTotalOffsetY"].decimal_or(0)};
      loading_.budget.spend(256, node.place());
      const Layer& layer = layers.emplace_back(named_layer(node["__identifier"], offset));
      if (node["__type"].text() == "IntGrid") {
        const CellRange& cells = grids.emplace_back(read_grid(node, layer)).cells;
        extent.file_cells.columns = std::max(extent.file_cells.columns, cells.columns);
        extent.file_cells.rows = std::max(extent.file_cells.rows, cells.rows);
      } else if (node["__type"].text() != "Entities") {
        loading_.warnings.add(node.place(), "ignored a layer that has only pictures");
      }
      for (const Node& entity : node["entityInstances"].children()) {
        entities.push_back(
            read_entity(entity, layer, node["__gridSize"].decimal_or(tile_size_), loading_.budget));
      }
    }
    LevelBuilder builder{loading_, extent};
    for (const IntGrid& grid : grids) paint(builder, grid);
    return std::move(builder).finish(std::string{level["identifier"].text()}, entities,
                                     named_values(level));
  }

  std::vector<Feature> named_values(const Node& level) {
    loading_.budget.spend(256 * names_.size(), level.place());
    std::vector<Feature> tiles;
    tiles.reserve(names_.size());
    for (const auto& [key, name] : names_) {
      tiles.push_back({.sort = Feature::Sort::kIntGridValue,
                       .where = level.place(),
                       .type = name,
                       .area = rectangle({}, to_vec({tile_size_, tile_size_}))});
    }
    return tiles;
  }

  /// Where one of a layer's columns or rows starts: in which of the level's, and how far into it.
  struct Start {
    int cell = 0;
    int phase = 0;
  };

  [[nodiscard]] Start start_of(int index, int cell_size, double offset) const {
    const int pixel = pixel_at({1.0 * index * cell_size + offset + 0.5, 0}).x;
    const int cell = sim::tile_of(pixel, tile_size_);
    return {cell, pixel - cell * tile_size_};
  }

  void paint(LevelBuilder& builder, const IntGrid& grid) {
    const std::vector<std::uint32_t> values = decode_tiles(
        grid.values.text(), TileEncoding::kCsv, grid.cells.count(), grid.values.text_place());
    BrushCache brushes;
    auto next = values.begin();
    for (int row = 0; next != values.end(); ++row) {
      const Start y = start_of(row, grid.cell_size, grid.layer->offset.y);
      for (int column = 0; column < grid.cells.columns; ++column) {
        const std::uint32_t value = *next++;
        if (value == 0) continue;
        const Start x = start_of(column, grid.cell_size, grid.layer->offset.x);
        const std::uint64_t key = std::uint64_t{value} << 32 | x.phase << 16 | y.phase;
        const auto make = [&] {
          return brush_for(builder, grid, value, {1.0 * x.phase, 1.0 * y.phase});
        };
        builder.paint(brushes.get(key, make), {x.cell, y.cell}, {column, row});
      }
    }
  }

  Brush brush_for(LevelBuilder& builder, const IntGrid& grid, std::uint32_t value, Vec corner) {
    const std::string number = std::to_string(value);
    const auto name = names_.find({grid.definition, value});
    const Feature tile{.sort = Feature::Sort::kIntGridValue,
                       .where = grid.values.place(),
                       .layer = grid.layer,
                       .id = number,
                       .type = name == names_.end() ? "" : name->second,
                       .area = rectangle(corner, to_vec({grid.cell_size, grid.cell_size}))};
    return builder.brush_for(tile, loading_.rules.selects(tile));
  }

  Node root_;
  Loading& loading_;
  /// By layer definition and value.
  std::map<std::pair<int, std::int64_t>, std::string_view> names_;
  int tile_size_ = 0;
};

}  // namespace

MapFile load_ldtk(const Node& root, Loading& loading) {
  loading.catalogue.settle_kind(Orientation::kOrthogonal, root.place().source->path);
  loading.rules.try_conventions({"intgrid:wall", "intgrid:walls", "intgrid:solid"},
                                "by convention, an IntGrid value of that name is solid");
  return LdtkProject{root, loading}.load();
}

}  // namespace sidestep::config
