#pragma once

#include <list>
#include <map>

#include "config/maps/level/feature.hpp"
#include "config/maps/load_map.hpp"
#include "config/maps/syntax/document.hpp"
#include "config/maps/tiled/tile_data.hpp"

namespace sidestep::config {

/// A tile that its tileset says something about.
struct TiledTile {
  std::string_view type;
  Properties properties;
  Vec size;       ///< Of its image.
  Figure shapes;  ///< From the top-left of its image.
  Place where;
};

struct Tileset {
  Vec tile_size;
  Vec offset;
  /// The point of a tile object that is at its position, from (0, 0) to (1, 1).
  std::optional<Vec> alignment;
  bool is_drawn_at_grid_size = false;
  bool keeps_aspect = false;
  std::map<std::uint32_t, TiledTile> tiles;
};

/// What a global id stands for.
struct TileUse {
  const Tileset* tileset = nullptr;  ///< Null if none owns the id.
  const TiledTile* tile = nullptr;   ///< Null if the tileset says nothing of it.
  bool mirror_x = false;
  bool mirror_y = false;
  bool swap_axes = false;
};

/// The tilesets of a map or a template, by first global id.
struct TilesetTable {
  static constexpr std::uint32_t kIdBits = 0x0FFFFFFF;

  std::map<std::uint32_t, const Tileset*> by_first_id;

  [[nodiscard]] TileUse find(std::uint32_t global_id) const;
};

/// With its template's values filled in. It has no layer, area or shapes until it is placed.
struct TiledObject : Feature {
  enum class Form { kRectangle, kEllipse, kCapsule, kPoint, kPolygon, kPolyline };

  Form form = Form::kRectangle;
  Vec position;
  Vec size;
  double rotation = 0;
  std::vector<Vec> points;
  std::optional<TileUse> tile;
};

/// A finite layer is one chunk. It stays packed until it is painted.
struct TileChunk {
  CellRange cells;
  Node data;
};

struct TileLayer {
  const Layer* layer = nullptr;
  TileEncoding encoding = TileEncoding::kCsv;
  std::vector<TileChunk> chunks;
};

struct TiledGrid {
  Orientation orientation = Orientation::kOrthogonal;
  sim::Size tile;

  [[nodiscard]] bool is_isometric() const { return orientation == Orientation::kIsometric; }

  /// The size of a cell on the ground, and so in objects' coordinates.
  [[nodiscard]] sim::Size cell() const {
    return is_isometric() ? sim::Size{tile.height, tile.height} : tile;
  }
};

/// A map in either syntax, with its groups flattened.
struct TiledMap {
  Place where;
  TiledGrid grid;
  CellRange stated_cells;
  bool is_infinite = false;
  TilesetTable tilesets;
  std::list<Layer> layers;
  std::vector<TileLayer> tile_layers;  ///< From the bottom up.
  std::vector<Feature> objects;
};

/// Where an object is drawn, from the top corner of cell (0, 0). It must not be a tile object.
Figure drawn_figure(const TiledObject& object, const TiledGrid& grid);

/// The object on the ground, with what it inherits from its tile.
Feature place_object(TiledObject object, const Layer& layer, const TiledGrid& grid, Budget& budget);

/// The tile on the ground, from the top-left of its cell.
Feature place_tile(const TileUse& use, const Layer& layer, const TiledGrid& grid, Budget& budget,
                   const Place& where);

}  // namespace sidestep::config
