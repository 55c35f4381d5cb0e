#include <algorithm>
#include <bitset>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "sim/tiles/floors.hpp"
#include "sim/world/engine.hpp"

namespace sidestep::sim {
namespace {

// The limits on one search. A spot is one of the places that it considers; see `Spots`.
constexpr std::size_t kSpawnPointsTried = 64;
constexpr std::size_t kSpawnPointsSearched = 2;
constexpr int kSpotsNearSpawnPoint = 512;
constexpr int kSpotsTried = 1 << 16;
constexpr int kPocketsTried = 32;
/// Ground from which this many spots can be reached is not a pocket.
constexpr int kRoomy = 256;

/// The places along one axis at which a body is tried: the middle of each tile, or of each part of
/// a tile that has room for several bodies.
class Spots {
 public:
  Spots(int tile, int body) : tile_{tile}, per_tile_{std::clamp(tile / body, 1, 4)} {
    margin_ = std::max(tile / per_tile_ - body, 0) / 2;
  }

  /// For a tile mover, whose box starts `offset` into a tile.
  static Spots on_grid(int tile, int offset) {
    Spots spots{tile, tile};
    spots.margin_ = offset;
    return spots;
  }

  [[nodiscard]] int first_in(int tile_index) const { return tile_index * per_tile_; }

  [[nodiscard]] int pixel(int spot) const {
    const int tile_index = tile_of(spot, per_tile_);
    return tile_index * tile_ + (spot - first_in(tile_index)) * tile_ / per_tile_ + margin_;
  }

  [[nodiscard]] int nearest(int corner) const {
    const int middle = corner - margin_ + tile_ / per_tile_ / 2;
    const int tile_index = tile_of(middle, tile_);
    return first_in(tile_index) + (middle - tile_index * tile_) * per_tile_ / tile_;
  }

 private:
  int tile_;
  int per_tile_;
  int margin_ = 0;
};

class PlaceFinder {
 public:
  PlaceFinder(Engine& engine, const EntitySpec& spec, LevelId level)
      : engine_{engine},
        tiles_{engine.tiles.of_level(level)},
        spec_{spec},
        across_{tiles_.map().tile.width, spec.size.width},
        down_{tiles_.map().tile.height, spec.size.height} {
    if (!spec.tile_mover) return;
    across_ = Spots::on_grid(tiles_.map().tile.width, spec.bound_offset.x);
    down_ = Spots::on_grid(tiles_.map().tile.height, spec.bound_offset.y);
  }

  std::optional<Box> at_spawn_point() {
    const std::vector<Point>& spawns = tiles_.map().spawns;
    if (spawns.empty()) return std::nullopt;
    const std::uint64_t first = engine_.random.below(spawns.size());
    const auto box_on = [&](std::size_t i) {
      const Point centre = spawns[static_cast<std::size_t>((first + i) % spawns.size())];
      const Position origin = position_of(origin_around(spec_, clamped(centre)), tiles_.level());
      return box_for(spec_, engine_.tiles.nearest_place(spec_, origin));
    };
    for (std::size_t i = 0; i < std::min(spawns.size(), kSpawnPointsTried); ++i) {
      if (is_free(box_on(i))) return box_on(i);
    }
    for (std::size_t i = 0; i < std::min(spawns.size(), kSpawnPointsSearched); ++i) {
      if (const auto box = near(box_on(i))) return box;
    }
    return std::nullopt;
  }

  /// Goes through the spots in a shuffled order, and settles for the largest pocket if it must.
  std::optional<Box> on_open_ground() {
    const TileMap& map = tiles_.map();
    const std::uint64_t columns = across_.first_in(map.columns);
    const std::uint64_t count = columns * down_.first_in(map.rows);
    if (count == 0) return std::nullopt;
    // A stride that shares no factor with the count visits every spot once.
    std::uint64_t stride = count * 618 / 1000;
    while (std::gcd(stride, count) != 1) ++stride;

    std::optional<Box> best;
    int best_room = -1;
    int pockets = 0;
    std::uint64_t index = engine_.random.below(count);
    for (std::uint64_t i = 0; i < std::min<std::uint64_t>(count, kSpotsTried); ++i) {
      index = (index + stride) % count;
      const Point spot{across_.first_in(map.first.column) + static_cast<int>(index % columns),
                       down_.first_in(map.first.row) + static_cast<int>(index / columns)};
      if (!is_free(box_of_spot(spot))) continue;
      const int room = has_behaviour(box_of_spot(spot)) ? 0 : room_around(spot);
      if (room > best_room) {
        best = box_of_spot(spot);
        best_room = room;
      }
      if (room >= kRoomy || ++pockets == kPocketsTried) break;
    }
    return best;
  }

 private:
  static constexpr int kWalkRadius = 48;
  static constexpr int kWalkSide = 2 * kWalkRadius + 1;

  [[nodiscard]] Box box_of_spot(Point spot) const {
    return box_at({across_.pixel(spot.x), down_.pixel(spot.y)}, spec_.size);
  }

  [[nodiscard]] bool hits_wall(const Box& box) const { return tiles_.hits_wall(box, spec_.mask); }

  /// Whether a body could walk both ways between two spots. The top of a pillar is a pocket too.
  [[nodiscard]] bool is_level(const Box& a, const Box& b) const {
    if (!engine_.tiles.has_heights()) return true;
    int ramps = 0;
    tiles_.for_each_in(hull(a, b), [&](const Tile& tile) {
      ramps = std::max(ramps, tiles_.kind(tile.kind).ramp.rise);
    });
    const int rise = highest_floor_under(tiles_, a) - highest_floor_under(tiles_, b);
    return std::abs(rise) <= spec_.step_height + ramps;
  }

  [[nodiscard]] bool is_free(const Box& box) const {
    if (hits_wall(box)) return false;
    bool free = true;
    tiles_.for_each_in(box, [&](const Tile& tile) { free &= !is_trigger(tiles_.kind(tile.kind)); });
    engine_.grids[tiles_.level()].for_each_in(box, [&](std::uint32_t slot, const Box&) {
      const EntitySpec& spec = engine_.entities.at(slot).spec;
      const KindRules& rules = engine_.rules.of_entity(spec.kind);
      free &= !spec.solid && !rules.behaviour && !rules.ready_made;
    });
    return free;
  }

  /// Such a tile may be lava or may be a lawn, so it is a last resort.
  [[nodiscard]] bool has_behaviour(const Box& box) const {
    bool found = false;
    tiles_.for_each_in(box, [&](const Tile& tile) {
      found |= (tile.kind != 0 && engine_.rules.of_tile(tile)) ||
               std::holds_alternative<Conveyor>(tiles_.kind(tile.kind).behaviour);
    });
    return found;
  }

  std::optional<Box> near(const Box& wanted) {
    std::optional<Box> found;
    int tried = 0;
    walk_from({across_.nearest(wanted.left), down_.nearest(wanted.top)}, [&](Point spot) {
      if (is_free(box_of_spot(spot))) found = box_of_spot(spot);
      return !found && ++tried < kSpotsNearSpawnPoint;
    });
    return found;
  }

  int room_around(Point start) {
    int room = 0;
    walk_from(start, [&](Point spot) {
      const int distance = std::max(std::abs(spot.x - start.x), std::abs(spot.y - start.y));
      room = distance == kWalkRadius ? kRoomy : room + 1;
      return room < kRoomy;
    });
    return room;
  }

  /// Calls `visit(spot)` for those that walls let the body reach, nearest first, until it returns
  /// false. The start may be in a wall.
  template <class Visit>
  void walk_from(Point start, Visit visit) {
    std::bitset<std::size_t{kWalkSide} * kWalkSide> seen;
    const auto index_of = [&](Point spot) {
      return (spot.y - start.y + kWalkRadius) * kWalkSide + spot.x - start.x + kWalkRadius;
    };
    seen[index_of(start)] = true;
    queue_.assign(1, start);
    for (std::size_t i = 0; i < queue_.size() && visit(queue_[i]); ++i) {
      const Point spot = queue_[i];
      const Box here = box_of_spot(spot);
      const bool buried = i == 0 && hits_wall(here);
      for (const Point step : {Point{1, 0}, Point{0, 1}, Point{-1, 0}, Point{0, -1}}) {
        const Point next{spot.x + step.x, spot.y + step.y};
        if (std::max(std::abs(next.x - start.x), std::abs(next.y - start.y)) > kWalkRadius)
          continue;
        if (seen[index_of(next)]) continue;
        if (hits_wall(buried ? box_of_spot(next) : hull(here, box_of_spot(next)))) continue;
        if (!buried && !is_level(here, box_of_spot(next))) continue;
        seen[index_of(next)] = true;
        queue_.push_back(next);
      }
    }
  }

  Engine& engine_;
  const LiveTiles& tiles_;
  const EntitySpec& spec_;
  Spots across_;
  Spots down_;
  std::vector<Point> queue_;
};

}  // namespace

std::optional<Position> TileGeometry::free_place(const EntitySpec& spec, LevelId level) {
  if (!can_hold(spec, {.level = level})) return std::nullopt;
  PlaceFinder finder{engine_, spec, level};
  std::optional<Box> box = finder.at_spawn_point();
  if (!box) box = finder.on_open_ground();
  if (!box) return std::nullopt;
  Position place =
      position_of({box->left - spec.bound_offset.x, box->top - spec.bound_offset.y}, level);
  place.elevation = floor_under(spec, place);
  return place;
}

}  // namespace sidestep::sim
