// The parts of `Stepper` that only a map with one-way slopes uses.

#include <algorithm>
#include <array>

#include "sim/tiles/stepper.hpp"

namespace sidestep::sim {
namespace {

/// The one-way slopes around a mover's feet, a column of pixels at a time. A slope is one pixel
/// thick, so only the columns beside a pixel can say from which side the feet have come to it.
class SlopesAtFeet {
 public:
  SlopesAtFeet(const LiveTiles& tiles, const EntitySpec& mover, const Box& box)
      : tiles_{tiles}, mask_{mover.mask}, reach_{std::max<int>(mover.slope_limit, 1)}, box_{box} {}

  /// Whether a slope is just above the feet there, with none just below them.
  [[nodiscard]] bool is_overhead(int x) const {
    return has_pixel(x, {-2 * reach_, 0}) && !has_pixel(x, {0, reach_});
  }

  /// Whether a pixel that touches the sole is on a stretch that nowhere climbs into the body.
  [[nodiscard]] bool bears_at(int x) const {
    return std::ranges::none_of(std::array{-1, 1}, [&](int way) {
      int end = x;
      while (is_under_body(end) && has_pixel(end, {0, 1})) end += way;
      return is_under_body(end) && is_overhead(end);
    });
  }

  /// Whether a slope with a pixel that far up goes on from there that way, and not the other.
  [[nodiscard]] bool starts_at(int x, int rise, int way) const {
    const Span rows{-rise - reach_, -rise + reach_ + 1};
    return has_pixel(x + way, rows) && !has_pixel(x - way, rows);
  }

 private:
  [[nodiscard]] bool is_under_body(int x) const { return box_.left <= x && x < box_.right; }

  /// `rows` count from the first below the feet.
  [[nodiscard]] bool has_pixel(int x, Span rows) const {
    const Box column{x, box_.bottom + rows.low, x + 1, box_.bottom + rows.high};
    bool found = false;
    tiles_.for_each_in(column, [&](const Tile& tile) {
      const TileKind& kind = tiles_.kind(tile.kind);
      const Shape* slope = tiles_.slope_of(kind);
      if (slope == nullptr || (kind.layers & mask_) == 0) return;
      const Box cell = tiles_.box_of(tile.cell);
      found |= slope->count(shifted(column, {-cell.left, -cell.top})) > 0;
    });
    return found;
  }

  const LiveTiles& tiles_;
  LayerSet mask_;
  int reach_;
  Box box_;
};

}  // namespace

bool Stepper::meets_from_above(const Nearby& slope, const Step& step) const {
  if (!step.heading || step.heading == Heading::kNorth) return false;
  const Box& box = step.from;
  const SlopesAtFeet slopes{tiles(), entity().spec, box};
  const auto covers = [&](const Box& area) {
    return slope.slope->count(shifted(area, {-slope.box.left, -slope.box.top})) > 0;
  };
  if (step.heading != Heading::kSouth) {
    const int ahead = step.heading == Heading::kEast ? box.right : box.left - 1;
    return covers({ahead, box.bottom - entity().spec.slope_limit, ahead + 1, box.bottom}) &&
           !slopes.is_overhead(ahead - sign_of(*step.heading));
  }
  if (!covers({box.left, box.bottom, box.right, box.bottom + 1})) return false;
  for (int x = std::max(box.left, slope.box.left); x < std::min(box.right, slope.box.right); ++x) {
    if (covers(box_at({x, box.bottom}, {1, 1})) && slopes.bears_at(x)) return true;
  }
  return false;
}

int Stepper::rise_to_foot(const Nearby& slope, const Step& step, int most) const {
  const Box& box = step.from;
  const int way = step.to.left - box.left;
  const int ahead = way > 0 ? box.right : box.left - 1;
  const Box column = shifted(Box{ahead, box.bottom - most, ahead + 1, box.bottom},
                             {-slope.box.left, -slope.box.top});
  if (slope.slope->count(column) == 0) return 0;
  int rise = 1;
  while (slope.slope->count(box_at({column.left, column.bottom - rise}, {1, 1})) == 0) ++rise;
  return SlopesAtFeet{tiles(), entity().spec, box}.starts_at(ahead, rise, way) ? rise : 0;
}

}  // namespace sidestep::sim
