#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "config/maps/level/markers.hpp"
#include "config/maps/level/palette.hpp"
#include "config/maps/load_map.hpp"
#include "config/maps/loading.hpp"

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
  std::optional<sim::Point> spawn;
  bool is_solid_tile = false;
  bool is_solid_object = false;
};

/// The brushes of one layer, by whatever number tells its tiles apart.
class BrushCache {
 public:
  template <class Make>
  const Brush& get(std::uint64_t key, Make make) {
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
  /// `objects` must outlive it. Throws Error if the grid is past the limits.
  LevelBuilder(Loading& loading, const LevelGrid& grid, const std::vector<Feature>& objects);

  /// For a feature that counts from its cell.
  Brush brush_for(const Feature& feature, bool is_solid);

  void paint(const Brush& brush, sim::Cell cell) { paint(brush, cell, cell); }
  void paint(const Brush& brush, sim::Cell cell, sim::Cell file_cell) {
    if (brush.is_solid_tile) level_.solid_tiles.add(file_cell);
    if (!brush.strokes.empty() || brush.spawn || brush.is_solid_object) apply(brush, cell);
  }

  /// Paints the objects over the tiles, and checks the outcome.
  Level finish(std::string name) &&;

 private:
  struct Mark {
    Place where;
    sim::Point pixel;
  };

  Brush make_brush(const Feature& feature, bool is_solid, const sim::Box& clip);
  void add_solid(Brush& brush, const Feature& feature, const sim::Box& clip);
  void add_platform(Brush& brush, const Feature& feature, const sim::Box& clip);
  void add_under(Brush& brush, const Figure& area, sim::TileKindId kind, const sim::Box& clip);
  void apply(const Brush& brush, sim::Cell cell);
  void check_marks();

  Loading& loading_;
  Place where_;
  const std::vector<Feature>& objects_;
  Palette palette_;
  BehaviourReader behaviours_;
  sim::TileMap map_;
  Level level_;
  std::vector<Mark> spawns_;
  std::vector<Mark> arrivals_;
};

}  // namespace sidestep::config
