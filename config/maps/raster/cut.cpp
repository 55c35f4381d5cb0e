#include <algorithm>
#include <map>
#include <span>

#include "config/maps/raster/raster.hpp"
#include "sim/core/boxes.hpp"

namespace sidestep::config {
namespace {

/// Cuts one row of cells at a time. Only the cells on a figure's edge are drawn pixel by pixel, so
/// a large figure costs its perimeter and not its area.
class BandCutter {
 public:
  BandCutter(sim::Size tile, Budget& budget, const Place& where,
             const std::function<void(const Cover&)>& visit)
      : tile_{tile}, budget_{budget}, where_{where}, visit_{visit} {}

  void cut(std::span<const sim::Box> boxes, int row) {
    const std::map<int, int> whole = whole_runs(boxes);
    for (const auto& [first, end] : whole) visit_({{first, row}, end - first});

    std::map<int, sim::Shape> parts;
    for (const sim::Box& box : boxes) {
      for (int column = sim::tile_of(box.left, tile_.width); column * tile_.width < box.right;) {
        budget_.spend(4, where_);
        if (const auto run = whole.find(column); run != whole.end()) {
          column = run->second;
          continue;
        }
        const sim::Box cell = sim::box_of({column, row}, tile_);
        part_of(parts, column).fill(sim::shifted(box, {-cell.left, -cell.top}));
        ++column;
      }
    }
    for (const auto& [column, shape] : parts) visit_({{column, row}, 1, &shape});
  }

 private:
  /// From the first column to the end of each run of cells that the boxes cover at full height.
  [[nodiscard]] std::map<int, int> whole_runs(std::span<const sim::Box> boxes) const {
    std::map<int, int> height_changes;
    for (const sim::Box& box : boxes) {
      const int first = sim::tile_of(box.left + tile_.width - 1, tile_.width);
      const int end = sim::tile_of(box.right, tile_.width);
      if (first >= end) continue;
      height_changes[first] += box.bottom - box.top;
      height_changes[end] -= box.bottom - box.top;
    }
    std::map<int, int> runs;
    int height = 0;
    int previous = 0;
    for (const auto& [column, change] : height_changes) {
      if (height == tile_.height) runs[previous] = column;
      height += change;
      previous = column;
    }
    return runs;
  }

  sim::Shape& part_of(std::map<int, sim::Shape>& parts, int column) {
    const auto [part, is_new] = parts.try_emplace(column, tile_);
    if (is_new) {
      // A few of these at a time cost only work. Very many in one row are memory that counts.
      const std::size_t words = part->second.words().size();
      const bool is_many = parts.size() * (words + 16) > std::size_t{1} << 20;
      budget_.spend((words + 32) * (is_many ? 16 : 2), where_);
    }
    return part->second;
  }

  sim::Size tile_;
  Budget& budget_;
  Place where_;
  const std::function<void(const Cover&)>& visit_;
};

}  // namespace

void cut_into_cells(const Figure& figure, const sim::Box& clip, sim::Size tile, Budget& budget,
                    const Place& where, const std::function<void(const Cover&)>& visit) {
  const std::vector<sim::Box> boxes = scan(figure, clip, tile.height, budget, where);
  BandCutter cutter{tile, budget, where, visit};
  for (auto first = boxes.begin(); first != boxes.end();) {
    const int row = sim::tile_of(first->top, tile.height);
    const auto end = std::find_if(first, boxes.end(), [&](const sim::Box& box) {
      return box.top >= (row + 1) * tile.height;
    });
    cutter.cut({first, end}, row);
    first = end;
  }
}

}  // namespace sidestep::config
