#include <climits>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "sim/tiles/spots.hpp"
#include "sim/tiles/tile_geometry.hpp"

namespace sidestep::sim {
namespace {

// The limits on one search. A spot is one of the places that it considers; see `Spots`.
constexpr std::size_t kSpawnPointsTried = 64;
constexpr std::size_t kSpawnPointsSearched = 2;
constexpr int kSpotsNearby = 512;
/// How many more it looks at for a safe one, once it has one that has room.
constexpr int kSpotsForSafety = 64;
/// In spots: how far a search goes from where it starts, and how far one for a player's place does.
constexpr int kWalkRadius = 48;
constexpr int kPenRadius = 128;
constexpr Work kWorkPerSpot = 32;
constexpr int kSpotsTried = 1 << 16;
constexpr int kPocketsTried = 32;
/// Ground from which this many spots can be reached is not a pocket.
constexpr int kRoomy = 256;

/// What a body would find at one spot, from the worst to the best.
enum class Vacancy : std::uint8_t {
  kNever,   ///< A wall or a trigger.
  kTaken,   ///< An entity that blocks it.
  kShared,  ///< One that does not, but is solid or has a behaviour.
  kFree,
};

/// What may become of a body at one spot, from the best to the worst. A tile with a behaviour may
/// be lava or may be a lawn.
enum class Risk : std::uint8_t { kNone, kOverBehaviour, kNoFloor, kInBehaviour };

/// The spots that a search goes over.
struct SpotGrid {
  Spots across;
  Spots down;
};

/// Whether shut doors, anchored entities and one-way tiles count as walls.
enum class Fences : bool { kIgnored, kHeeded };

class PlaceFinder {
 public:
  PlaceFinder(Kernel& kernel, PlaceScratch& scratch, const EntitySpec& spec, LevelId level,
              EntityId self = {})
      : kernel_{kernel},
        seen_{scratch.seen},
        queue_{scratch.queue},
        self_{self},
        tiles_{live_tiles(kernel, level)},
        spec_{spec} {}

  std::optional<Position> anywhere() {
    const std::optional<Box> box = at_spawn_point();
    // Beyond the walls of a pen that is full, a player might never get back to the others.
    const bool confined = spec_.kind == kPlayerKind && has_met_ground_;
    return on_the_floor(!box && !confined ? on_open_ground() : box);
  }

  std::optional<Position> beside(const Box& wanted) {
    if (is_fenced(wanted)) return std::nullopt;
    return on_the_floor(near(wanted, Vacancy::kShared, kWalkRadius, kSpotsNearby));
  }

 private:
  std::optional<Box> at_spawn_point() {
    const std::vector<Point>& spawns = tiles_.map().spawns;
    if (spawns.empty()) return std::nullopt;
    const std::uint64_t first = kernel_.random.below(spawns.size());
    const auto box_on = [&](std::size_t i) {
      const Point centre = spawns[static_cast<std::size_t>((first + i) % spawns.size())];
      return box_for(spec_, position_of(origin_around(spec_, clamped(centre))));
    };
    for (std::size_t i = 0; i < std::min(spawns.size(), kSpawnPointsTried); ++i) {
      const Box box = spec_.tile_mover ? on_the_grid(box_on(i)) : box_on(i);
      if (is_free(box) && is_clear_from(centre_of(box_on(i)), box)) return box;
    }
    // A player has nowhere else to go, so all the room around every spawn point counts.
    const bool player = spec_.kind == kPlayerKind;
    const std::size_t searched = player ? spawns.size() : kSpawnPointsSearched;
    for (std::size_t i = 0; i < std::min(spawns.size(), searched) && !limit_.is_spent(); ++i) {
      const auto box = player ? near(box_on(i), Vacancy::kFree, kPenRadius, INT_MAX)
                              : near(box_on(i), Vacancy::kFree, kWalkRadius, kSpotsNearby);
      if (box) return box;
    }
    return player ? first_shared_ : std::nullopt;
  }

  /// Goes through the spots in a shuffled order, and settles for the largest pocket if it must.
  std::optional<Box> on_open_ground() {
    const TileMap& map = tiles_.map();
    const std::uint64_t columns = grid_.across.first_in(map.columns);
    const std::uint64_t count = columns * grid_.down.first_in(map.rows);
    if (count == 0) return std::nullopt;
    // A stride that shares no factor with the count visits every spot once.
    std::uint64_t stride = count * 618 / 1000;
    while (std::gcd(stride, count) != 1) ++stride;

    std::optional<Box> best;
    int best_room = -1;
    int pockets = 0;
    std::uint64_t index = kernel_.random.below(count);
    for (std::uint64_t i = 0; i < std::min<std::uint64_t>(count, kSpotsTried) && !limit_.is_spent();
         ++i) {
      index = (index + stride) % count;
      const Point spot{grid_.across.first_in(map.first.column) + static_cast<int>(index % columns),
                       grid_.down.first_in(map.first.row) + static_cast<int>(index / columns)};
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

  [[nodiscard]] Position position_for(const Box& box) const {
    const Point origin{box.left - spec_.bound_offset.x, box.top - spec_.bound_offset.y};
    return position_of(origin, tiles_.level());
  }

  [[nodiscard]] std::optional<Position> on_the_floor(const std::optional<Box>& box) const {
    if (!box) return std::nullopt;
    Position place = position_for(*box);
    place.elevation = tile_geometry(kernel_).floor_under(spec_, place);
    return place;
  }

  [[nodiscard]] SpotGrid grid_of_tiles() const {
    const Size tile = tiles_.map().tile;
    if (!spec_.tile_mover)
      return {{tile.width, spec_.size.width}, {tile.height, spec_.size.height}};
    return {Spots::on_grid(tile.width, spec_.bound_offset.x),
            Spots::on_grid(tile.height, spec_.bound_offset.y)};
  }

  [[nodiscard]] Box box_of_spot(Point spot) const {
    return box_at({grid_.across.pixel(spot.x), grid_.down.pixel(spot.y)}, spec_.size);
  }

  [[nodiscard]] Point nearest_spot(const Box& box) const {
    return {grid_.across.nearest(box.left), grid_.down.nearest(box.top)};
  }

  /// For a tile mover.
  [[nodiscard]] Box on_the_grid(const Box& box) const {
    return box_for(spec_, kernel_.geometry->nearest_place(spec_, position_for(box)));
  }

  [[nodiscard]] bool hits_wall(const Box& box) const {
    const Size tile = tiles_.map().tile;
    kernel_.work += kWorkPerSpot / 4 + static_cast<Work>((box.right - box.left) / tile.width) *
                                           ((box.bottom - box.top) / tile.height);
    return tiles_.hits_wall(box, spec_.mask);
  }

  [[nodiscard]] bool blocks(const Entity& other) const {
    return other.id != self_ && other.spec.solid && !other.spec.one_way &&
           is_blocked_by(spec_, other.spec.layers);
  }

  /// Whether a shut door is there, or something else that is built in and stays where it is.
  [[nodiscard]] bool is_fenced(const Box& box) const {
    bool found = false;
    kernel_.for_each_near(box, tiles_.level(), [&](const Entity& other, const Box&) {
      found |= blocks(other) && is_fixture(kernel_, other) && !is_platform(kernel_, other) &&
               covers(other, box, tiles_.level());
    });
    return found;
  }

  /// Whether a fence or a one-way tile is in the way from one spot to the next.
  [[nodiscard]] bool is_barred(const Box& from, const Box& to, Heading heading) const {
    bool barred = is_fenced(is_fenced(from) ? to : hull(from, to));
    tiles_.for_each_in(hull(from, to), [&](const Tile& tile) {
      const Box cell = tiles_.box_of(tile.cell);
      const TileKind& kind = tiles_.kind(tile.kind);
      barred |= (kind.no_entry.contains(heading) && !overlaps(cell, from)) ||
                (kind.no_exit.contains(heading) && !overlaps(cell, to));
    });
    return barred;
  }

  /// Whether a body could walk both ways between two spots. The top of a pillar is a pocket too.
  [[nodiscard]] bool is_level(const Box& a, const Box& b) const {
    if (!tile_geometry(kernel_).has_heights()) return true;
    int ramps = 0;
    tiles_.for_each_in(hull(a, b), [&](const Tile& tile) {
      ramps = std::max(ramps, tiles_.kind(tile.kind).ramp.rise);
    });
    const int rise = tiles_.highest_floor_under(a) - tiles_.highest_floor_under(b);
    return std::abs(rise) <= spec_.step_height + ramps;
  }

  /// Whether no wall, fence or cliff is in the box, or between it and the point.
  [[nodiscard]] bool is_clear_from(Point point, const Box& box) const {
    const Box pixel = box_at(point, {1, 1});
    return !hits_wall(hull(pixel, box)) && is_level(pixel, box) && !is_fenced(hull(pixel, box));
  }

  /// The two must be in line.
  [[nodiscard]] bool can_pass(const Box& from, const Box& to, Fences fences) const {
    if (from == to) return true;
    const Heading heading = from.left != to.left
                                ? heading_along(Axis::kHorizontal, to.left > from.left)
                                : heading_along(Axis::kVertical, to.top > from.top);
    return !hits_wall(hull(from, to)) && is_level(from, to) &&
           (fences == Fences::kIgnored || !is_barred(from, to, heading));
  }

  /// `wanted`, moved as little as will get it out of the walls while it still covers its old
  /// centre. So it is on the same side of them as that.
  [[nodiscard]] std::optional<Box> out_of_walls(const Box& wanted) const {
    const Point centre = centre_of(wanted);
    const Box pixel = box_at(centre, {1, 1});
    if (is_clear_from(centre, wanted)) return wanted;
    if (!is_clear_from(centre, pixel)) return std::nullopt;
    const int most = spec_.size.width / 2 + spec_.size.height / 2;
    for (int distance = 1; distance <= most && !limit_.is_spent(); ++distance) {
      kernel_.work += distance;
      for (int x = -distance; x <= distance && !limit_.is_spent(); ++x) {
        for (const int sign : {-1, 1}) {
          const Box box = shifted(wanted, {x, sign * (distance - std::abs(x))});
          if (overlaps(box, pixel) && is_clear_from(centre, box)) return box;
        }
      }
    }
    return std::nullopt;
  }

  /// The nearest of the spots around the box to which it could go, along one axis and then the
  /// other.
  [[nodiscard]] std::optional<Point> way_onto_grid(const Box& from) const {
    const auto can_reach = [&](const Box& to) {
      const auto can_pass_by = [&](const Box& bend) {
        return can_pass(from, bend, Fences::kHeeded) && can_pass(bend, to, Fences::kHeeded);
      };
      return can_pass_by(box_at({to.left, from.top}, spec_.size)) ||
             can_pass_by(box_at({from.left, to.top}, spec_.size));
    };
    const Point nearest = nearest_spot(from);
    if (can_reach(box_of_spot(nearest))) return nearest;
    std::optional<Point> best;
    int least = INT_MAX;
    for (int i = 0; i < 9; ++i) {
      const Point spot{nearest.x + i % 3 - 1, nearest.y + i / 3 - 1};
      const Box box = box_of_spot(spot);
      const int distance = std::abs(box.left - from.left) + std::abs(box.top - from.top);
      if (distance >= least || !can_reach(box)) continue;
      best = spot;
      least = distance;
    }
    return best;
  }

  [[nodiscard]] Vacancy vacancy_of(const Box& box) const {
    if (hits_wall(box)) return Vacancy::kNever;
    Vacancy worst = Vacancy::kFree;
    tiles_.for_each_in(box, [&](const Tile& tile) {
      if (is_trigger(tiles_.kind(tile.kind))) worst = Vacancy::kNever;
    });
    kernel_.for_each_near(box, tiles_.level(), [&](const Entity& other, const Box&) {
      const KindRules& rules = kernel_.rules_of(other);
      if (!other.spec.solid && !rules.behaviour && !rules.ready_made) return;
      worst = std::min(worst, blocks(other) ? Vacancy::kTaken : Vacancy::kShared);
    });
    return worst;
  }

  [[nodiscard]] bool is_free(const Box& box) const { return vacancy_of(box) == Vacancy::kFree; }

  /// Tiles of the kind `harmless` do not count.
  [[nodiscard]] bool has_behaviour(const Box& box, TileKindId harmless = 0) const {
    bool found = false;
    tiles_.for_each_in(box, [&](const Tile& tile) {
      ++kernel_.work;
      if (tile.kind == 0 || tile.kind == harmless || tile.kind == kOutside) return;
      found |= kernel_.rules.of_tile(tile) ||
               std::holds_alternative<Conveyor>(tiles_.kind(tile.kind).behaviour);
    });
    return found;
  }

  [[nodiscard]] Risk risk_at(Point spot, TileKindId harmless) const {
    const Box box = box_of_spot(spot);
    if (has_behaviour(box, harmless)) return Risk::kInBehaviour;
    if (!walks_on_floors(kernel_, spec_)) return Risk::kNone;
    const Box below{box.left, box.bottom, box.right, box_of_spot({spot.x, spot.y + 1}).bottom};
    if (!kernel_.geometry->has_floor_in(below, tiles_.level(), spec_.mask) && !is_fenced(below))
      return Risk::kNoFloor;
    return has_behaviour(below, harmless) ? Risk::kOverBehaviour : Risk::kNone;
  }

  /// The nearest place with room to which the body could walk from `wanted`, or a safer one that is
  /// not much further.
  std::optional<Box> near(const Box& wanted, Vacancy needed, int radius, int most_spots) {
    // The map's maker chose this kind of tile, so more of the same is no worse.
    const TileKindId harmless = tiles_.at(cell_of(centre_of(wanted), tiles_.map().tile));
    std::optional<Box> found;
    Risk least = Risk::kInBehaviour;
    const auto consider = [&](Point spot) {
      const Box box = box_of_spot(spot);
      const Vacancy vacancy = vacancy_of(box);
      has_met_ground_ |= vacancy != Vacancy::kNever;
      if (vacancy == Vacancy::kShared && !first_shared_) first_shared_ = box;
      if (vacancy < needed) return --most_spots > 0;
      if (!found) most_spots = kSpotsForSafety;
      if (const Risk risk = risk_at(spot, harmless); !found || risk < least) {
        found = box;
        least = risk;
      }
      return least != Risk::kNone && --most_spots > 0;
    };

    const std::optional<Box> start = out_of_walls(wanted);
    const std::optional<Point> first = start ? way_onto_grid(*start) : nearest_spot(wanted);
    if (first) walk_from(*first, radius, Fences::kHeeded, consider);
    if (found || !start || spec_.tile_mover || most_spots <= 0) return found;
    // Between walls that are off the tiles' grid, there may be room only in line with the start.
    grid_ = {Spots::on_grid(spec_.size.width, start->left),
             Spots::on_grid(spec_.size.height, start->top)};
    walk_from({}, radius, Fences::kHeeded, consider);
    grid_ = grid_of_tiles();
    return found;
  }

  int room_around(Point start) {
    int room = 0;
    walk_from(start, kWalkRadius, Fences::kIgnored, [&](Point spot) {
      const int distance = std::max(std::abs(spot.x - start.x), std::abs(spot.y - start.y));
      room = distance == kWalkRadius ? kRoomy : room + 1;
      return room < kRoomy;
    });
    return room;
  }

  /// Calls `visit(spot)` for those that walls let the body reach, nearest first, until
  /// it returns false. The start may be in a wall.
  template <class Visit>
  void walk_from(Point start, int radius, Fences fences, Visit visit) {
    using enum Heading;
    const int side = 2 * radius + 1;
    seen_.assign(static_cast<std::size_t>(side) * side, false);
    kernel_.work += seen_.size() / 512;
    const auto index_of = [&](Point spot) {
      return (spot.y - start.y + radius) * side + spot.x - start.x + radius;
    };
    seen_[index_of(start)] = true;
    queue_.assign(1, start);
    for (std::size_t i = 0; i < queue_.size() && !limit_.is_spent() && visit(queue_[i]); ++i) {
      kernel_.work += kWorkPerSpot;
      const Point spot = queue_[i];
      const Box here = box_of_spot(spot);
      const bool buried = i == 0 && hits_wall(here);
      for (const Heading heading : {kEast, kSouth, kWest, kNorth}) {
        const Point next{spot.x + toward(heading, 1).x, spot.y + toward(heading, 1).y};
        if (std::max(std::abs(next.x - start.x), std::abs(next.y - start.y)) > radius) continue;
        if (seen_[index_of(next)]) continue;
        const Box there = box_of_spot(next);
        if (buried ? hits_wall(there) : !can_pass(here, there, fences)) continue;
        seen_[index_of(next)] = true;
        queue_.push_back(next);
      }
    }
  }

  Kernel& kernel_;
  std::vector<bool>& seen_;
  std::vector<Point>& queue_;
  EntityId self_;
  const LiveTiles& tiles_;
  const EntitySpec& spec_;
  SpotGrid grid_ = grid_of_tiles();
  WorkLimit limit_{kernel_.work, kMaxWorkPerCall};
  std::optional<Box> first_shared_;
  bool has_met_ground_ = false;  ///< Some spot would have had room, but for the entities on it.
};

}  // namespace

std::optional<Position> TileGeometry::free_place(const EntitySpec& spec, LevelId level) {
  if (!can_hold(spec, {.level = level})) return std::nullopt;
  return PlaceFinder{kernel_, place_scratch_, spec, level}.anywhere();
}

std::optional<Position> TileGeometry::place_beside(const Entity& entity, const Position& wanted) {
  PlaceFinder finder{kernel_, place_scratch_, entity.spec, wanted.level, entity.id};
  std::optional<Position> place = finder.beside(box_for(entity.spec, wanted));
  if (place && !heights_) place->elevation = wanted.elevation;
  return place;
}

}  // namespace sidestep::sim
