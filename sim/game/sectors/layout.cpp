#include "sim/game/sectors/layout.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/game/sectors/fractions.hpp"

namespace sidestep::sim::sectors {
namespace {

std::uint32_t child_at(const MapNode& node, Vec point) {
  return Divider{node.at, node.along.x, node.along.y}.has_in_front(point) ? node.right : node.left;
}

/// Where a line cuts a ray to the west. The greatest is the nearest.
struct RayCut {
  Fraction x;
  /// The ray runs a hair south of the point, which decides between lines that meet on it.
  Fraction drift;
  /// Of lines that lie on each other, one that has a side here comes before one that has none.
  bool has_side = false;
  SectorId sector = kNoSector;
  friend auto operator<=>(const RayCut&, const RayCut&) = default;
};

std::optional<RayCut> cut_to_the_west(const MapLine& line, Vec point) {
  const Divider divider = divider_of(line);
  const bool in_front = divider.has_in_front(point);
  if (line.front == line.back || in_front != (divider.dy > 0)) return std::nullopt;
  const SectorId sector = in_front ? line.front : line.back;
  return RayCut{Fraction::of(point.x.raw * divider.dy + divider.lean(point), divider.dy),
                Fraction::of(-divider.dx, divider.dy), sector != kNoSector, sector};
}

}  // namespace

Layout::Layout(std::shared_ptr<const SectorMap> map)
    : map_{std::move(map)}, blockmap_{map_->lines} {
  index_sectors();
  if (map_->nodes.empty()) return;
  const LineBlockmap::Grid& grid = blockmap_.grid();
  shortcuts_.resize(grid.size());
  find_shortcuts(static_cast<std::uint32_t>(map_->nodes.size() - 1), 0, 0, grid.columns, grid.rows);
}

void Layout::index_sectors() {
  const std::size_t count = map_->sectors.size();
  neighbours_.resize(count);
  extents_.resize(count);
  std::vector<bool> has_lines(count);
  extent_ = sectors::extent_of(map_->lines.front());
  for (const MapLine& line : map_->lines) {
    const Extent box = sectors::extent_of(line);
    extent_ = joined(extent_, box);
    for (const auto& [near, far] : {std::pair{line.front, line.back}, {line.back, line.front}}) {
      if (near == kNoSector) continue;
      extents_[near] = has_lines[near] ? joined(extents_[near], box) : box;
      has_lines[near] = true;
      if (far != kNoSector && far != near) neighbours_[near].push_back(far);
    }
  }
  for (std::vector<SectorId>& list : neighbours_) sort_unique(list);
  by_tag_.resize(count);
  std::iota(by_tag_.begin(), by_tag_.end(), SectorId{0});
  std::ranges::sort(by_tag_, {}, [&](SectorId id) { return std::pair{map_->sectors[id].tag, id}; });
}

void Layout::find_shortcuts(std::uint32_t child, int column, int row, int columns, int rows) {
  const LineBlockmap::Grid& grid = blockmap_.grid();
  const Vec low = grid.extent_of(column, row).low;
  const Vec high = grid.extent_of(column + columns, row + rows).low - Vec{{1}, {1}};
  while (child < MapNode::kLeaf) {
    const MapNode& node = map_->nodes[child];
    const std::uint32_t next = child_at(node, low);
    if (child_at(node, high) != next || child_at(node, {low.x, high.y}) != next ||
        child_at(node, {high.x, low.y}) != next) {
      break;
    }
    child = next;
  }
  if (child >= MapNode::kLeaf || columns * rows == 1) {
    for (int at = row; at < row + rows; ++at) {
      std::fill_n(shortcuts_.begin() + grid.block_at(column, at), columns, child);
    }
  } else if (columns > rows) {
    find_shortcuts(child, column, row, columns / 2, rows);
    find_shortcuts(child, column + columns / 2, row, columns - columns / 2, rows);
  } else {
    find_shortcuts(child, column, row, columns, rows / 2);
    find_shortcuts(child, column, row + rows / 2, columns, rows - rows / 2);
  }
}

SectorId Layout::sector_at(Vec point) const {
  if (map_->nodes.empty()) return sector_by_ray(point);
  const LineBlockmap::Grid& grid = blockmap_.grid();
  const bool is_on_grid = extent_.low.x <= point.x && point.x <= extent_.high.x &&
                          extent_.low.y <= point.y && point.y <= extent_.high.y;
  std::uint32_t child =
      is_on_grid ? shortcuts_[grid.block_at(grid.column_of(point.x), grid.row_of(point.y))]
                 : static_cast<std::uint32_t>(map_->nodes.size() - 1);
  while (child < MapNode::kLeaf) child = child_at(map_->nodes[child], point);
  return child - MapNode::kLeaf;
}

SectorId Layout::sector_by_ray(Vec point) const {
  const LineBlockmap::Grid& grid = blockmap_.grid();
  std::optional<RayCut> nearest;
  // Each piece of the ray is as long as one list of the blockmap covers.
  for (int column = grid.column_of(point.x) - 1; column >= -1; column -= 2) {
    const Fixed west = grid.extent_of(column, 0).low.x;
    const Fixed east = std::min(grid.extent_of(column + 2, 0).low.x - Fixed{1}, point.x);
    blockmap_.for_each_near({{west, point.y}, {east, point.y}}, [&](LineId, const MapLine& near) {
      if ((vec_of(near.from).y < point.y) == (vec_of(near.to).y < point.y)) return;
      const std::optional<RayCut> cut = cut_to_the_west(near, point);
      if (cut && (!nearest || *cut > *nearest)) nearest = cut;
    });
    // A slanted line from here may cut the ray further west, behind one that is yet to come.
    if (nearest && nearest->x >= Fraction{west.raw}) break;
  }
  return nearest ? nearest->sector : kNoSector;
}

std::span<const SectorId> Layout::tagged(std::uint16_t tag) const {
  const auto tag_of = [&](SectorId id) { return map_->sectors[id].tag; };
  return std::ranges::equal_range(by_tag_, tag, {}, tag_of);
}

void sort_unique(std::vector<std::uint32_t>& ids) {
  std::sort(ids.begin(), ids.end());
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

void trace(const Layout& layout, Vec from, Vec to, std::vector<Hit>& hits) {
  const Vec by = to - from;
  hits.clear();
  layout.blockmap().for_each_near(extent_between(from, to), [&](LineId id, const MapLine& line) {
    const std::optional<Fraction> part = meeting(line, from, by);
    if (!part) return;
    hits.push_back({id, part->times(Fixed::from_pixels(1)), from + part->times(by),
                    lean_gained(divider_of(line), by) > 0});
  });
  std::ranges::sort(hits, {}, [&](const Hit& hit) {
    return std::pair{*meeting(layout.line(hit.line), from, by), hit.line};
  });
  hits.erase(std::ranges::unique(hits, {}, &Hit::line).begin(), hits.end());
}

}  // namespace sidestep::sim::sectors
