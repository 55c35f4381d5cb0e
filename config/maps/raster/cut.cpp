#include <algorithm>
#include <span>

#include "config/maps/raster/raster.hpp"
#include "sim/core/boxes.hpp"

namespace sidestep::config {
namespace {

/// From the first column to the end of each run of cells that the boxes cover at full height.
std::map<int, int> whole_runs(std::span<const sim::Box> boxes, sim::Size tile) {
  std::map<int, int> height_changes;
  for (const sim::Box& box : boxes) {
    const int first = sim::tile_of(box.left + tile.width - 1, tile.width);
    const int end = sim::tile_of(box.right, tile.width);
    if (first >= end) continue;
    height_changes[first] += box.bottom - box.top;
    height_changes[end] -= box.bottom - box.top;
  }
  std::map<int, int> runs;
  int height = 0;
  int previous = 0;
  for (const auto& [column, change] : height_changes) {
    if (height == tile.height) runs[previous] = column;
    height += change;
    previous = column;
  }
  return runs;
}

sim::Shape& part_of(std::map<int, sim::Shape>& parts, int column, const Raster& raster) {
  const auto [part, is_new] = parts.try_emplace(column, raster.tile);
  if (is_new) {
    // A few of these at a time cost only work. Very many in one row are memory that counts.
    const std::size_t words = part->second.words().size();
    const bool is_many = parts.size() * (words + 16) > std::size_t{1} << 20;
    raster.spend((words + 32) * (is_many ? 16 : 2));
  }
  return part->second;
}

/// Only the cells on a figure's edge are drawn pixel by pixel, so a large figure costs its
/// perimeter and not its area.
void cut_row(std::span<const sim::Box> boxes, int row, const Raster& raster,
             const std::function<void(const Cover&)>& visit) {
  const sim::Size tile = raster.tile;
  const std::map<int, int> whole = whole_runs(boxes, tile);
  for (const auto& [first, end] : whole) visit({{first, row}, end - first});

  std::map<int, sim::Shape> parts;
  for (const sim::Box& box : boxes) {
    for (int column = sim::tile_of(box.left, tile.width); column * tile.width < box.right;) {
      raster.spend(4);
      if (const auto run = whole.find(column); run != whole.end()) {
        column = run->second;
        continue;
      }
      const sim::Box cell = sim::box_of({column, row}, tile);
      part_of(parts, column, raster).fill(sim::shifted(box, {-cell.left, -cell.top}));
      ++column;
    }
  }
  for (const auto& [column, shape] : parts) visit({{column, row}, 1, &shape});
}

}  // namespace

void Raster::cut(const Figure& figure, const std::function<void(const Cover&)>& visit) const {
  const std::vector<sim::Box> boxes = scan(figure);
  for (auto first = boxes.begin(); first != boxes.end();) {
    const int row = sim::tile_of(first->top, tile.height);
    const auto end = std::find_if(first, boxes.end(), [&](const sim::Box& box) {
      return box.top >= (row + 1) * tile.height;
    });
    cut_row({first, end}, row, *this, visit);
    first = end;
  }
}

}  // namespace sidestep::config
