#include <map>
#include <set>
#include <utility>

#include "sim/core/aim.hpp"
#include "sim/sectors/room/probe.hpp"

namespace sidestep::sim {
namespace {

/// Maps are mostly drawn on a grid, so that points this far apart run down their passages.
constexpr int kLatticeStep = 32;
constexpr int kTriesPerPlace = 4;
/// How many places a search for room looks at before it will go down a drop.
constexpr int kPlacesOnOneFloor = 256;

/// A search over the points of a lattice to which a body can walk, the most promising first.
class Lattice {
 public:
  using Spot = std::pair<int, int>;

  /// With no goal, it spreads out evenly.
  Lattice(Probe& probe, sectors::Vec start, Fixed z, std::optional<sectors::Vec> goal,
          int most_places = kMaxPathPlaces)
      : probe_{probe}, goal_{goal}, most_work_{probe.work() + kTriesPerPlace * most_places} {
    const int column = tile_of(static_cast<int>(start.x.floor()), kLatticeStep);
    const int row = tile_of(static_cast<int>(start.y.floor()), kLatticeStep);
    for (const int corner : {0, 1, 2, 3}) {
      reach({column + corner % 2, row + corner / 2}, start, {.z = z}, std::nullopt);
    }
  }

  static sectors::Vec point_of(Spot spot) {
    return sectors::units(std::int64_t{spot.first} * kLatticeStep,
                          std::int64_t{spot.second} * kLatticeStep);
  }

  /// In pixels, and never less than the straight line.
  static std::int64_t distance(sectors::Vec a, sectors::Vec b) {
    const std::int64_t x = magnitude((a.x - b.x).whole());
    const std::int64_t y = magnitude((a.y - b.y).whole());
    return std::max(x, y) + std::min(x, y) / 2;
  }

  /// Nothing once there are no more, or it has done enough work.
  std::optional<Spot> next() {
    if (open_.empty() || probe_.work() > most_work_) return std::nullopt;
    const Spot spot = open_.begin()->second;
    open_.erase(open_.begin());
    for (int facing = 0; facing < 8; ++facing) {
      const Point way = way_of(static_cast<Facing>(facing));
      reach({spot.first + way.x, spot.second + way.y}, point_of(spot), seen_[spot], spot);
    }
    return spot;
  }

  [[nodiscard]] Fixed floor_at(Spot spot) { return seen_[spot].z; }
  [[nodiscard]] std::optional<Spot> before(Spot spot) { return seen_[spot].parent; }

 private:
  struct Visit {
    Fixed z;
    std::int64_t cost = 0;
    std::optional<Spot> parent;
  };

  void reach(Spot spot, sectors::Vec from, const Visit& last, std::optional<Spot> parent) {
    if (seen_.contains(spot)) return;
    const sectors::Vec to = point_of(spot);
    const std::optional<Fixed> z = probe_.walk(from, last.z, to);
    if (!z) return;
    const std::int64_t cost = last.cost + distance(from, to);
    seen_[spot] = {*z, cost, parent};
    open_.emplace(cost + (goal_ ? distance(to, *goal_) * 3 / 2 : 0), spot);
  }

  Probe& probe_;
  std::optional<sectors::Vec> goal_;
  int most_work_;
  std::map<Spot, Visit> seen_;
  std::set<std::pair<std::int64_t, Spot>> open_;
};

/// Looks for room for one body.
class RoomFinder {
 public:
  RoomFinder(const Kernel& kernel, const EntitySpec& spec, LevelId level)
      : kernel_{kernel},
        limit_{kernel.work, kMaxWorkPerCall},
        visitor_{.position = {.level = level}, .spec = spec},
        walls_{kernel, visitor_, Probe::Sees::kWalls},
        bodies_{kernel, visitor_, Probe::Sees::kWallsAndBodies} {
    bodies_.options().infinitely_tall = true;
  }

  std::optional<Position> at(sectors::Vec centre) {
    const std::optional<Fixed> z = bodies_.fit_at(centre, kBelowAllFloors);
    if (!z) return std::nullopt;
    return origin_at(visitor_.spec, centre, *z, visitor_.position.level);
  }

  /// The nearest place to which it could walk from there, were nobody in the way.
  std::optional<Position> near(sectors::Vec centre, Fixed floor) {
    if (std::optional<Position> place = at(centre)) return place;
    // Maps put starts nearer to walls than a body is wide, and no walk sets out from inside one.
    Entity starter = visitor_;
    starter.position = origin_at(starter.spec, centre, floor, starter.position.level);
    if (const std::optional<Position> clear = fit_near(kernel_, starter, Probe::Sees::kWalls)) {
      has_met_ground_ = true;
      starter.position = *clear;
    }
    std::optional<Position> place = at(map_centre(starter.spec, starter.position));
    if (!place) place = spread_from(starter.position, false);
    return place ? place : spread_from(starter.position, true);
  }

  /// Whether `near` has met a place that would have had room, but for the bodies on it.
  [[nodiscard]] bool has_met_ground() const { return has_met_ground_; }
  [[nodiscard]] bool is_spent() const { return limit_.is_spent(); }

 private:
  std::optional<Position> spread_from(const Position& start, bool may_drop) {
    walls_.options().may_drop = may_drop;
    Lattice lattice{walls_, map_centre(visitor_.spec, start), start.elevation, std::nullopt,
                    may_drop ? kMaxPathPlaces : kPlacesOnOneFloor};
    for (auto spot = lattice.next(); spot && !is_spent(); spot = lattice.next()) {
      has_met_ground_ = true;
      if (std::optional<Position> place = at(Lattice::point_of(*spot))) return place;
    }
    return std::nullopt;
  }

  const Kernel& kernel_;
  WorkLimit limit_;
  bool has_met_ground_ = false;
  Entity visitor_;
  Probe walls_;
  Probe bodies_;
};

sectors::Vec random_point_in(const sectors::Extent& extent, Random& random) {
  const auto between = [&](Fixed low, Fixed high) {
    return Fixed::from_pixels(random.between(static_cast<int>(low.floor()),
                                             static_cast<int>(std::max(low, high).floor())));
  };
  return {between(extent.low.x, extent.high.x), between(extent.low.y, extent.high.y)};
}

}  // namespace

std::optional<Position> fit_near(const Kernel& kernel, const Entity& visitor, Probe::Sees sees) {
  const LevelId level = visitor.position.level;
  const sectors::Space space = live_sectors(kernel).space(level);
  Probe probe{kernel, visitor, sees};
  const sectors::Body& body = probe.body();
  const sectors::MoveOptions& options = probe.options();
  const auto is_wall = [&](const sectors::Hit& hit) {
    const std::optional<sectors::Opening> gap = sectors::opening(space, hit.line);
    return !gap || gap->range < body.height || gap->bottom > body.z + options.step ||
           options.is_stopped_by(space.layout.line(hit.line), hit.line);
  };
  std::vector<sectors::Hit> hits;
  std::optional<Position> down_a_drop;
  for (const int eighths : {0, 1, 2, 4, 6, 8, 12}) {
    const std::int64_t distance = visitor.spec.size.width * eighths / 8;
    for (const int facing : {0, 2, 4, 6, 1, 3, 5, 7}) {
      const Point way = way_of(static_cast<Facing>(facing));
      const sectors::Vec there = body.at + sectors::units(way.x * distance, way.y * distance);
      const std::optional<Fixed> z = probe.fit_at(there, kBelowAllFloors);
      if (!z) continue;
      const Position place = origin_at(visitor.spec, there, *z, level);
      if (distance == 0) return place;
      if (*z > body.z + options.step) continue;
      sectors::trace(space.layout, body.at, there, hits);
      if (std::ranges::any_of(hits, is_wall)) continue;
      if (*z >= body.z - options.step) return place;
      if (!down_a_drop) down_a_drop = place;
    }
  }
  return down_a_drop;
}

std::optional<Position> SectorGeometry::free_place(const EntitySpec& spec, LevelId level) {
  constexpr std::size_t kStartsTried = 4;
  constexpr int kPointsTried = 1024;
  if (!can_hold(spec, {.level = level}, {})) return std::nullopt;
  const sectors::Space space = live_.space(level);
  const sectors::Layout& layout = space.layout;
  const std::vector<sectors::MapThing> starts = sectors::starts_of(layout.map());
  RoomFinder finder{kernel_, spec, level};
  for (const sectors::MapThing& start : starts) {
    if (start.type == sectors::kDeathmatchStart || finder.is_spent()) break;
    if (std::optional<Position> place = finder.at(sectors::vec_of(start.at))) return place;
  }
  const auto pick = [&](std::size_t count) {
    return static_cast<sectors::SectorId>(kernel_.random.between(0, static_cast<int>(count) - 1));
  };
  // A player has nowhere else to go, so all the room around every start counts.
  const bool player = spec.kind == kPlayerKind;
  const std::size_t searched = player ? starts.size() : std::min(starts.size(), kStartsTried);
  const std::size_t first = starts.empty() ? 0 : pick(starts.size());
  for (std::size_t i = 0; i < searched && !finder.is_spent(); ++i) {
    const sectors::Vec centre = sectors::vec_of(starts[(first + i) % starts.size()].at);
    const sectors::SectorId sector = layout.sector_by_ray(centre);
    if (sector == sectors::kNoSector) continue;
    if (std::optional<Position> place = finder.near(centre, space.planes[sector].floor))
      return place;
  }
  if (player && finder.has_met_ground()) return std::nullopt;
  const WorkLimit limit{kernel_.work, kMaxWorkPerCall};
  for (int tries = 0; tries < kPointsTried && !limit.is_spent(); ++tries) {
    const sectors::Vec centre =
        random_point_in(layout.extent_of(pick(space.planes.size())), kernel_.random);
    if (layout.sector_by_ray(centre) == sectors::kNoSector) continue;
    if (std::optional<Position> place = finder.at(centre)) return place;
  }
  return std::nullopt;
}

int SectorGeometry::find_route(const Entity& entity, const PathGoal& goal, Route& route) {
  constexpr int kLongestStraight = 16 * kLatticeStep;
  route.turns.clear();
  route.goal = goal.origin;
  Probe probe{kernel_, entity, Probe::Sees::kWalls};
  probe.options().may_drop = !keeps_to_floor(kernel_, entity);
  const sectors::Body start = probe.body();
  const sectors::Vec end = map_centre(entity.spec, position_of(goal.origin));
  const auto can_finish = [&](sectors::Vec from, Fixed z, int within) {
    return Lattice::distance(from, end) <= within && probe.walk(from, z, end).has_value();
  };
  route.arrives = can_finish(start.at, start.z, kLongestStraight);
  if (route.arrives) return probe.work();

  Lattice lattice{probe, start.at, start.z, end, goal.most_places};
  std::optional<Lattice::Spot> best;
  std::int64_t least = Lattice::distance(start.at, end);
  while (const std::optional<Lattice::Spot> spot = lattice.next()) {
    const sectors::Vec point = Lattice::point_of(*spot);
    route.arrives = can_finish(point, lattice.floor_at(*spot), 2 * kLatticeStep);
    if (!route.arrives && Lattice::distance(point, end) >= least) continue;
    least = Lattice::distance(point, end);
    best = spot;
    if (route.arrives) break;
  }
  for (; best; best = lattice.before(*best)) {
    const sectors::Vec point = Lattice::point_of(*best);
    route.turns.push_back(pixel_of(origin_at(entity.spec, point, {}, 0)));
    // Or whoever looks afresh at every step would keep turning back to the lattice.
    if (Lattice::distance(start.at, point) <= 3 * kLatticeStep &&
        probe.walk(start.at, start.z, point)) {
      break;
    }
  }
  if (!route.turns.empty() && route.turns.back() == pixel_of(entity.position))
    route.turns.pop_back();
  return probe.work();
}

}  // namespace sidestep::sim
