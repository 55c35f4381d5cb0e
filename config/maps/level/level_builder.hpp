#pragma once

#include <array>
#include <set>

#include "config/maps/level/palette.hpp"
#include "config/maps/load_map.hpp"
#include "config/maps/loading.hpp"
#include "config/maps/raster/raster.hpp"

namespace sidestep::config {

/// What a feature does to the cells around the one that it is put on. A tile's is worked out once,
/// however many cells have that tile.
struct Brush {
  struct Stroke {
    sim::Cell first;
    int length = 1;
    sim::TileKindId kind = 0;
  };

  Place where;
  std::vector<Stroke> strokes;
  std::vector<Stroke> area_strokes;  ///< Each `kind` is an AreaId.
  std::optional<sim::Point> spawn;
  std::optional<Mark> mark;
  std::shared_ptr<const Thing> thing;
  bool is_solid_tile = false;
  bool is_solid_object = false;
  bool is_one_way = false;
  bool is_idle = true;  ///< It has nothing for `apply` to do.
};

/// The brushes of one layer, by whatever number tells its tiles apart.
class BrushCache {
 public:
  const Brush& get(std::uint64_t key, auto make) {
    auto& [recent_key, recent] = recent_[(key ^ key >> 32 ^ key >> 20) % recent_.size()];
    if (!recent || key != recent_key) {
      auto known = brushes_.find(key);
      if (known == brushes_.end()) known = brushes_.emplace(key, make()).first;
      recent_key = key;
      recent = &known->second;
    }
    return *recent;
  }

 private:
  std::unordered_map<std::uint64_t, Brush> brushes_;
  /// Asked first, since it takes no division and no chain of pointers.
  std::array<std::pair<std::uint64_t, const Brush*>, 1024> recent_{};
};

/// The extent of a level.
struct LevelGrid {
  Place where;
  sim::Size tile;
  CellRange cells;
  CellRange file_cells;  ///< The range of `Level::solid_tiles`; LDtk layers have their own grids.
};

/// Paints the tiles and objects of any format into a `sim::TileMap`.
class LevelBuilder {
 public:
  /// Throws Error if the grid is past the limits.
  LevelBuilder(Loading& loading, const LevelGrid& grid);

  /// For a feature that counts from its cell.
  Brush brush_for(const Feature& feature, bool is_solid);

  void paint(const Brush& brush, sim::Cell cell) { paint(brush, cell, cell); }
  void paint(const Brush& brush, sim::Cell cell, sim::Cell file_cell) {
    if (brush.is_solid_tile) level_.solid_tiles.add(file_cell);
    if (!brush.is_idle) apply(brush, cell);
  }

  /// Paints the objects over the tiles, checks the outcome, and adds it to the loading's drafts.
  /// Each of `tiles` that has a class gets a kind, used or not, so that scripts can set it.
  Level finish(std::string name, const std::vector<Feature>& objects,
               std::vector<Feature> tiles) &&;

 private:
  Brush make_brush(const Feature& feature, bool is_solid, const sim::Box& clip);
  void add_ground(Brush& brush, const Feature& feature, bool is_solid, const Raster& raster);
  void add_solid(Brush& brush, const Figure& figure, sim::TileKind kind, const Raster& raster);
  void add_one_way_edge(Brush& brush, const Figure& figure, sim::TileKind kind,
                        const Raster& raster);
  void add_one_way_top(Brush& brush, const Figure& figure, sim::TileKind kind,
                       const Raster& raster);
  void apply(const Brush& brush, sim::Cell cell);
  void place_marks(const Brush& brush, sim::Cell cell);
  std::vector<sim::TileKindId> named_kinds(std::vector<Feature> tiles);
  void keep_sound_spawns();

  Loading& loading_;
  Place where_;
  Palette palette_;
  Draft draft_;
  sim::TileMap& map_ = draft_.map;
  Level level_;
  std::vector<std::pair<Place, sim::Point>> spawns_;
  NameIndex links_by_target_;
  std::set<std::string> solid_classes_;  ///< Folded.
};

}  // namespace sidestep::config
