#pragma once

#include <memory>

#include "sim/game/sectors/line_blockmap.hpp"

namespace sidestep::sim::sectors {

/// A map, indexed for searching. It never changes, so rooms on any threads may share one.
class Layout {
 public:
  /// The map must have no fault.
  explicit Layout(std::shared_ptr<const SectorMap> map);

  [[nodiscard]] const SectorMap& map() const { return *map_; }
  [[nodiscard]] const MapLine& line(LineId id) const { return map_->lines[id]; }
  [[nodiscard]] const LineBlockmap& blockmap() const { return blockmap_; }

  /// By the map's nodes, which give some sector even for a point outside the map. With no nodes,
  /// it is `sector_by_ray`.
  [[nodiscard]] SectorId sector_at(Vec point) const;

  /// By the nearest line to the west. `kNoSector` if the point is outside the map.
  [[nodiscard]] SectorId sector_by_ray(Vec point) const;

  /// Each is in rising order. A neighbour is another sector across a two-sided line.
  [[nodiscard]] std::span<const SectorId> neighbours(SectorId id) const { return neighbours_[id]; }
  [[nodiscard]] std::span<const SectorId> tagged(std::uint16_t tag) const;

  /// Of a sector's lines, and of all lines.
  [[nodiscard]] const Extent& extent_of(SectorId id) const { return extents_[id]; }
  [[nodiscard]] const Extent& extent() const { return extent_; }

 private:
  void index_sectors();
  /// For a rectangle of blocks, all of which lies under `child`.
  void find_shortcuts(std::uint32_t child, int column, int row, int columns, int rows);

  std::shared_ptr<const SectorMap> map_;
  LineBlockmap blockmap_;
  /// By block: the deepest child of the BSP tree that holds all of it.
  std::vector<std::uint32_t> shortcuts_;
  std::vector<std::vector<SectorId>> neighbours_;
  std::vector<SectorId> by_tag_;
  std::vector<Extent> extents_;
  Extent extent_;
};

/// Puts the ids of lines or sectors in rising order, each once.
void sort_unique(std::vector<std::uint32_t>& ids);

/// A line that a path meets.
struct Hit {
  LineId line = 0;
  Fixed fraction;  ///< Of the path: from 0 to 1, rounded down.
  Vec at;
  bool from_front = false;
};

/// Replaces `hits` with the lines that the path meets, ends included: the nearest first, and of
/// equals the lowest. Lines that are parallel to it are not met.
void trace(const Layout& layout, Vec from, Vec to, std::vector<Hit>& hits);

}  // namespace sidestep::sim::sectors
