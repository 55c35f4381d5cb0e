#include "protocol/sight/sector_sight.hpp"

#include <cmath>

// No way leads through the shaft if walls make a ring round one of its ends, where all that is
// outside the shaft counts as one corner. Such a ring crosses the middle line an odd number of
// times.

namespace sidestep::protocol {
namespace {

namespace sectors = sim::sectors;

/// In the map's coordinates, where y grows north.
struct MapPoint {
  double x = 0;
  double y = 0;

  friend MapPoint operator-(MapPoint a, MapPoint b) { return {a.x - b.x, a.y - b.y}; }
  [[nodiscard]] double dot(MapPoint other) const { return x * other.x + y * other.y; }
  [[nodiscard]] bool has_on_left(MapPoint other) const { return x * other.y > y * other.x; }
};

MapPoint map_point_of(sectors::Vertex vertex) {
  return {static_cast<double>(vertex.x), static_cast<double>(vertex.y)};
}

/// Corners that walls have joined, each with whether its way to its set's root crosses the middle
/// line an odd number of times.
class WallChains {
 public:
  static constexpr std::size_t kOutside = 0;
  /// More than any ordinary shaft has. It bounds the time of a search.
  static constexpr std::size_t kMostCorners = 256;

  [[nodiscard]] bool is_full() const { return corners_.size() >= kMostCorners; }

  void clear() { corners_.assign(1, {}); }

  std::size_t corner_at(sectors::Vertex vertex) {
    for (std::size_t at = corners_.size() - 1; at > kOutside; --at) {
      if (corners_[at].vertex == vertex) return at;
    }
    corners_.push_back({vertex, corners_.size()});
    return corners_.size() - 1;
  }

  /// True if that closes a ring round one end.
  bool join(std::size_t one, std::size_t other, bool odd) {
    for (std::size_t* at : {&one, &other}) {
      for (; corners_[*at].parent != *at; *at = corners_[*at].parent) odd ^= corners_[*at].odd;
    }
    if (one == other) return odd;
    Corner& younger = corners_[std::max(one, other)];
    younger.parent = std::min(one, other);
    younger.odd = odd;
    return false;
  }

 private:
  struct Corner {
    sectors::Vertex vertex;
    std::size_t parent = kOutside;
    bool odd = false;
  };

  std::vector<Corner> corners_;
};

class SectorShaft {
 public:
  // The ends are a little off any whole pixel, so that neither lies exactly on a line.
  SectorShaft(const SectorWalls& walls, const Sightline& line)
      : walls_{walls},
        line_{line},
        from_{line.eye_x() + 0.0131, 0.0077 - line.eye_y()},
        to_{(line.target.box.left + line.target.box.right) / 2.0 + 0.0113,
            0.0059 - (line.target.box.top + line.target.box.bottom) / 2.0},
        way_{to_ - from_},
        length_{std::sqrt(way_.dot(way_))},
        end_radius_{std::hypot(line.target.box.right - line.target.box.left,
                               line.target.box.bottom - line.target.box.top) /
                        2 +
                    line.target_lead()} {}

  /// It goes from the viewer a piece at a time, since most that is hidden is so by a near wall.
  [[nodiscard]] bool leads_to_target(WallChains& chains) const {
    constexpr double kPieceLength = 192;
    const int pieces = 1 + static_cast<int>(length_ / kPieceLength);
    bool closed = false;
    for (int piece = 0; piece < pieces && !closed; ++piece) {
      const sectors::Extent area =
          sectors::joined(extent_at(1.0 * piece / pieces), extent_at((piece + 1.0) / pieces));
      walls_.layout->blockmap().for_each_near(area, [&](auto, const sectors::MapLine& wall) {
        if (closed || !stops_sight(wall) || cuts_target(wall)) return;
        const std::size_t start = corner_of(wall.from, chains);
        closed = chains.join(start, corner_of(wall.to, chains), crosses_middle(wall));
      });
      // Forgetting walls can only show more, and the ring may yet lie further on.
      if (chains.is_full()) chains.clear();
    }
    return !closed;
  }

 private:
  /// From 0 at the viewer to 1 at the target, and beyond.
  [[nodiscard]] double fraction_at(MapPoint point) const {
    return (point - from_).dot(way_) / (length_ * length_);
  }
  [[nodiscard]] MapPoint point_at(double fraction) const {
    return {from_.x + way_.x * fraction, from_.y + way_.y * fraction};
  }
  [[nodiscard]] double radius_at(double fraction) const {
    return std::lerp(line_.lead, end_radius_, fraction);
  }

  [[nodiscard]] sectors::Extent extent_at(double fraction) const {
    const MapPoint centre = point_at(fraction);
    return sectors::extent_around(sectors::units(std::lround(centre.x), std::lround(centre.y)),
                                  sim::Fixed::from_pixels(std::lround(radius_at(fraction)) + 2));
  }

  [[nodiscard]] bool holds(MapPoint point) const {
    const auto is_within = [&](double fraction) {
      const MapPoint away = point - point_at(fraction);
      return away.dot(away) < radius_at(fraction) * radius_at(fraction);
    };
    return is_within(std::clamp(fraction_at(point), 0.0, 1.0)) || is_within(0) || is_within(1);
  }

  std::size_t corner_of(sectors::Vertex vertex, WallChains& chains) const {
    return holds(map_point_of(vertex)) ? chains.corner_at(vertex) : WallChains::kOutside;
  }

  [[nodiscard]] bool crosses_middle(const sectors::MapLine& wall) const {
    const MapPoint start = map_point_of(wall.from);
    const MapPoint end = map_point_of(wall.to);
    return way_.has_on_left(start - from_) != way_.has_on_left(end - from_) &&
           (end - start).has_on_left(from_ - start) != (end - start).has_on_left(to_ - start);
  }

  /// One that is set in a wall shows on both of its faces. One that only grazes it does not.
  [[nodiscard]] bool cuts_target(const sectors::MapLine& wall) const {
    constexpr double kDeepestGraze = 8;
    const sim::Box& box = line_.target.box;
    const MapPoint half{(box.right - box.left) / 2.0, (box.bottom - box.top) / 2.0};
    const double graze = std::min(std::min(half.x, half.y) / 2, kDeepestGraze);
    const MapPoint core = half - MapPoint{graze, graze};
    const MapPoint start = map_point_of(wall.from) - to_;
    const MapPoint end = map_point_of(wall.to) - to_;
    const MapPoint run = end - start;
    return std::min(start.x, end.x) < core.x && std::max(start.x, end.x) > -core.x &&
           std::min(start.y, end.y) < core.y && std::max(start.y, end.y) > -core.y &&
           std::abs(start.x * run.y - start.y * run.x) <
               core.x * std::abs(run.y) + core.y * std::abs(run.x);
  }

  /// Whether it is shut, or its opening is wholly above or below the shaft.
  [[nodiscard]] bool stops_sight(const sectors::MapLine& wall) const {
    if (!wall.is_two_sided()) return true;
    const sectors::Planes& front = walls_.planes[wall.front];
    const sectors::Planes& back = walls_.planes[wall.back];
    const sim::Fixed floor = std::max(front.floor, back.floor);
    const sim::Fixed ceiling = std::min(front.ceiling, back.ceiling);
    if (ceiling <= floor) return true;

    const double slack = std::max<double>(line_.lead, end_radius_) / length_;
    const auto [first, last] =
        std::minmax({fraction_at(map_point_of(wall.from)), fraction_at(map_point_of(wall.to))});
    const auto is_always_above = [&](std::int64_t height, int at_viewer, int at_target) {
      const double worst = at_viewer > at_target ? first - slack : last + slack;
      return static_cast<double>(height) >
             std::lerp(at_viewer, at_target, std::clamp(worst, 0.0, 1.0));
    };
    return is_always_above(floor.floor(), line_.viewer_top(), line_.target_top()) ||
           is_always_above((-ceiling).floor(), -line_.viewer_bottom(), -line_.target_bottom());
  }

  const SectorWalls& walls_;
  const Sightline& line_;
  MapPoint from_;
  MapPoint to_;
  MapPoint way_;
  double length_;
  double end_radius_;
};

}  // namespace

bool is_in_sight(const SectorWalls& walls, const Sightline& line) {
  thread_local WallChains chains;
  chains.clear();
  return SectorShaft{walls, line}.leads_to_target(chains);
}

}  // namespace sidestep::protocol
