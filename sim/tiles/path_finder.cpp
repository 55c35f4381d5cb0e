#include <array>
#include <functional>
#include <utility>

#include "sim/core/aim.hpp"
#include "sim/tiles/terrain.hpp"

namespace sidestep::sim {
namespace {

constexpr std::uint32_t kStraightCost = 70;
constexpr std::uint32_t kDiagonalCost = 99;
/// Asking about a step takes about as long as looking at this many places.
constexpr int kWorkOfAsking = 3;
/// A place counts once more for each so many tiles that a large mover covers there.
constexpr int kTilesPerWork = 16;

constexpr int kPlaceBits = 12;
static_assert(kMaxPathPlaces <= 1 << kPlaceBits);
constexpr int kBucketBits = kPlaceBits + 1;
constexpr int kEstimateBits = 25;
/// Keeps estimates within their bits.
constexpr int kFarthestPlace = 1 << 17;

/// Clockwise, so that each two in a row make a diagonal.
constexpr std::array kCompass{Heading::kNorth, Heading::kEast, Heading::kSouth, Heading::kWest};

constexpr Cell next_to(Cell cell, Heading heading) {
  const Point way = toward(heading, 1);
  return {cell.column + way.x, cell.row + way.y};
}

/// Of going `x` and `y`, each in `unit`ths of a place.
constexpr std::uint32_t cost_of(std::int64_t x, std::int64_t y, std::int64_t unit, bool diagonals) {
  const std::int64_t saved = diagonals ? std::min(x, y) * (2 * kStraightCost - kDiagonalCost) : 0;
  return static_cast<std::uint32_t>(((x + y) * kStraightCost - saved) / unit);
}

/// A* over a `Terrain`.
class PathFinder {
 public:
  PathFinder(Terrain& terrain, const PathGoal& goal, PathScratch& scratch)
      : terrain_{terrain},
        goal_{terrain.nearest_place(goal.origin)},
        shortest_{goal.shortest},
        most_places_{goal.most_places},
        work_per_place_{1 + terrain.footprint() / kTilesPerWork},
        places_{scratch.places},
        buckets_{scratch.buckets},
        open_{scratch.open} {}

  /// Fills in the way to the route's `goal`, and says how much work that was, in places.
  int find(Route& route) {
    start();
    Index nearest = kNone;
    std::uint32_t least_left = UINT32_MAX;
    bool arrives = false;
    // Each expansion looks at up to eight new places.
    const auto may_go_on = [&] { return work_ + 8 <= most_places_ && !terrain_.is_spent(); };
    while (!open_.empty() && !arrives && (nearest == kNone || may_go_on())) {
      std::ranges::pop_heap(open_, std::greater{});
      const auto index = static_cast<Index>(open_.back() % (1 << kPlaceBits));
      const auto left =
          static_cast<std::uint32_t>((open_.back() >> kPlaceBits) % (1 << kEstimateBits));
      open_.pop_back();
      if (std::exchange(places_[index].closed, true)) continue;
      arrives = left == 0 || expand(index);
      if (arrives || left < least_left) {
        nearest = index;
        least_left = left;
      }
    }
    // A mover that can reach no place at all may as well try a straight line.
    route.arrives = arrives || nearest == kNone;
    trace(nearest, route);
    return work_;
  }

 private:
  using Index = PathScratch::Index;
  using Place = PathScratch::Place;
  static constexpr Index kNone = PathScratch::kNone;

  void start() {
    buckets_.resize(1 << kBucketBits, kNone);
    for (const Place& place : places_) buckets_[place.bucket] = kNone;
    places_.clear();
    open_.clear();
    goal_margin_ = places_[place_at(goal_)].ground == Ground::kWall ? 1 : 0;

    // The mover is somewhere between up to four places. Starting from them all means that it never
    // has to go back to one before setting out.
    const Size tile = terrain_.tile();
    const Point from = terrain_.start();
    const Cell first = terrain_.place_before(from);
    const Cell last = terrain_.place_before({from.x + tile.width - 1, from.y + tile.height - 1});
    // One that is in line with two may be a pixel into a diagonal, to a place on either side.
    const int wide = shortest_ && terrain_.has_diagonals() && first.column == last.column ? 1 : 0;
    const int tall = shortest_ && terrain_.has_diagonals() && first.row == last.row ? 1 : 0;
    for (int row = first.row - tall; row <= last.row + tall; ++row) {
      for (int column = first.column - wide; column <= last.column + wide; ++column) {
        const bool aside =
            row < first.row || row > last.row || column < first.column || column > last.column;
        if (!aside || terrain_.is_open_to(terrain_.origin_at({column, row}))) seed({column, row});
      }
    }
  }

  /// Lets the path start at a place beside the mover, if it can get there.
  void seed(Cell cell) {
    const Index index = place_at(cell);
    const Ground ground = places_[index].ground;
    if (ground == Ground::kWall) return;
    if (ground == Ground::kTrigger && cell != goal_ && !terrain_.starts_on_trigger()) return;
    const Point to = terrain_.origin_at(cell);
    const std::optional<Point> leg = terrain_.first_leg_to(to);
    if (!leg) return;
    const Size tile = terrain_.tile();
    const std::int64_t x = magnitude(to.x - terrain_.start().x) * tile.height;
    const std::int64_t y = magnitude(to.y - terrain_.start().y) * tile.width;
    reach(index, cost_of(x, y, std::int64_t{tile.width} * tile.height, leg == to), kNone);
  }

  /// Looks at the place if it is new.
  Index place_at(Cell cell) {
    const std::uint32_t hash = static_cast<std::uint32_t>(cell.column) * 0x9e3779b1 +
                               static_cast<std::uint32_t>(cell.row) * 0x85ebca6b;
    auto bucket = static_cast<Index>(hash >> (32 - kBucketBits));
    for (; buckets_[bucket] != kNone;
         bucket = static_cast<Index>((bucket + 1) % (1 << kBucketBits))) {
      if (places_[buckets_[bucket]].cell == cell) return buckets_[bucket];
    }
    work_ += work_per_place_;
    places_.push_back({.cell = cell, .bucket = bucket, .ground = terrain_.ground_at(cell)});
    return buckets_[bucket] = static_cast<Index>(places_.size() - 1);
  }

  void reach(Index index, std::uint32_t cost, Index parent) {
    Place& place = places_[index];
    place.cost = cost;
    place.parent = parent;
    // Among equals, the one nearest the goal comes first.
    const std::uint64_t left = estimate(place.cell);
    const std::uint64_t total = cost + (shortest_ ? left : left + left / 2);
    open_.push_back((total << kEstimateBits | left) << kPlaceBits | index);
    std::ranges::push_heap(open_, std::greater{});
  }

  /// True if the goal is in the way of a step from here.
  bool expand(Index index) {
    const Place here = places_[index];
    const auto improves = [&](Index next, std::uint32_t step) {
      return !places_[next].closed && here.cost + step < places_[next].cost;
    };

    std::array<bool, 4> open{};
    for (std::size_t side = 0; side < 4; ++side) {
      const Cell cell = next_to(here.cell, kCompass[side]);
      const Index next = place_at(cell);
      const Ground ground = places_[next].ground;
      open[side] = here.ground == Ground::kOpen && ground == Ground::kOpen;
      if (ground == Ground::kWall || !improves(next, kStraightCost)) continue;
      if (ground == Ground::kTrigger && cell != goal_) continue;
      if (!open[side]) {
        work_ += kWorkOfAsking * work_per_place_;
        const Passage passage = terrain_.passage(here.cell, kCompass[side]);
        if (passage == Passage::kTarget || (passage == Passage::kEntity && cell == goal_))
          return true;
        if (passage != Passage::kFree) continue;
      }
      reach(next, here.cost + kStraightCost, index);
    }

    for (std::size_t side = 0; side < 4 && terrain_.has_diagonals(); ++side) {
      const std::size_t other = (side + 1) % 4;
      if (!open[side] || !open[other]) continue;
      const Index next = place_at(next_to(next_to(here.cell, kCompass[side]), kCompass[other]));
      if (places_[next].ground == Ground::kOpen && improves(next, kDiagonalCost)) {
        reach(next, here.cost + kDiagonalCost, index);
      }
    }
    return false;
  }

  [[nodiscard]] std::uint32_t estimate(Cell cell) const {
    const auto gap = [&](int from, int to) {
      return std::clamp<std::int64_t>(magnitude(std::int64_t{to} - from) - goal_margin_, 0,
                                      kFarthestPlace);
    };
    return cost_of(gap(cell.column, goal_.column), gap(cell.row, goal_.row), 1,
                   terrain_.has_diagonals());
  }

  /// Leaves out the places that lie on a straight line between two others.
  void trace(Index last, Route& route) const {
    route.turns.clear();
    Point way_after;
    for (Index index = last; index != kNone; index = places_[index].parent) {
      const Place& place = places_[index];
      Point way;
      if (place.parent != kNone) {
        const Cell before = places_[place.parent].cell;
        way = {place.cell.column - before.column, place.cell.row - before.row};
      }
      if (index == last || way != way_after) route.turns.push_back(terrain_.origin_at(place.cell));
      way_after = way;
    }
    if (route.turns.empty()) return;

    // If the goal is at hand, going to the middle of its place first would be a detour.
    const bool at_hand = route.turns.size() == 1 && places_[last].cell == goal_;
    if (at_hand && terrain_.first_leg_to(route.goal)) route.turns.back() = route.goal;
    const Point first = route.turns.back();
    const Point corner = terrain_.first_leg_to(first).value_or(first);
    if (first == terrain_.start() || (at_hand && corner == route.goal)) {
      route.turns.pop_back();
    } else if (corner != first) {
      route.turns.push_back(corner);
    }
  }

  Terrain& terrain_;
  Cell goal_;
  int goal_margin_ = 0;  ///< How many places from `goal_` are near enough.
  bool shortest_;
  int most_places_;
  int work_ = 0;
  int work_per_place_;
  std::vector<Place>& places_;
  std::vector<Index>& buckets_;
  std::vector<std::uint64_t>& open_;
};

}  // namespace

int TileGeometry::find_route(const Entity& entity, const PathGoal& goal, Route& route) {
  const MoveRecord pretence{.mover = entity.id, .from = entity.position};
  Stepper stepper{kernel_, pretence, scratch_at(0), {}};
  Terrain terrain{kernel_, stepper, goal};
  route.goal = goal.origin;
  const int places = PathFinder{terrain, goal, path_scratch_}.find(route);
  kernel_.work += kWorkPerPlace * places;
  return places;
}

}  // namespace sidestep::sim
