#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <vector>

#include <climits>
#include "sim/tiles/floors.hpp"
#include "sim/tiles/riders.hpp"
#include "sim/world/engine.hpp"

namespace sidestep::sim {
namespace {

// The limits on one search. A spot is one of the places that it considers; see `Spots`.
constexpr std::size_t kSpawnPointsTried = 64;
constexpr std::size_t kSpawnPointsSearched = 2;
constexpr int kSpotsNearby = 512;
/// In spots: how far a search goes from where it starts, and how far one for a player's place does.
constexpr int kWalkRadius = 48;
constexpr int kPenRadius = 128;
constexpr Work kWorkPerSpot = 32;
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

/// What a body would find at one spot, from the worst to the best.
enum class Vacancy : std::uint8_t {
  kNever,   ///< A wall or a trigger.
  kTaken,   ///< An entity that blocks it.
  kShared,  ///< One that does not, but is solid or has a behaviour.
  kFree,
};

/// Whether shut doors, anchored entities and one-way tiles count as walls.
enum class Fences : bool { kIgnored, kHeeded };

class PlaceFinder {
 public:
  PlaceFinder(Engine& engine, PlaceScratch& scratch, const EntitySpec& spec, LevelId level,
              EntityId self = {})
      : engine_{engine},
        seen_{scratch.seen},
        queue_{scratch.queue},
        self_{self},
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

  /// Whether any spot so far would have had room, but for the entities on it.
  [[nodiscard]] bool has_met_ground() const { return has_met_ground_; }

  std::optional<Box> beside(const Box& wanted) {
    if (is_fenced(wanted)) return std::nullopt;
    return near(wanted, Vacancy::kShared, kWalkRadius, kSpotsNearby);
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
    for (std::uint64_t i = 0; i < std::min<std::uint64_t>(count, kSpotsTried) && !limit_.is_spent();
         ++i) {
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
  [[nodiscard]] Box box_of_spot(Point spot) const {
    return box_at({across_.pixel(spot.x), down_.pixel(spot.y)}, spec_.size);
  }

  [[nodiscard]] bool hits_wall(const Box& box) const {
    const Size tile = tiles_.map().tile;
    engine_.work += kWorkPerSpot / 4 + static_cast<Work>((box.right - box.left) / tile.width) *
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
    engine_.for_each_near(box, tiles_.level(), [&](const Entity& other, const Box&) {
      found |= blocks(other) && is_fixture(engine_, other) && !is_platform(engine_, other) &&
               covers(other, box, tiles_.level());
    });
    return found;
  }

  /// Whether a fence or a one-way tile is in the way from one spot to the next.
  [[nodiscard]] bool is_barred(const Box& from, const Box& to, Heading heading) const {
    bool barred = is_fenced(is_fenced(from) ? to : hull(from, to));
    tiles_.for_each_in(hull(from, to), [&](const Tile& tile) {
      const Box cell = box_of(tile.cell, tiles_.map().tile);
      const TileKind& kind = tiles_.kind(tile.kind);
      barred |= (kind.no_entry.contains(heading) && !overlaps(cell, from)) ||
                (kind.no_exit.contains(heading) && !overlaps(cell, to));
    });
    return barred;
  }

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

  [[nodiscard]] Vacancy vacancy_of(const Box& box) const {
    if (hits_wall(box)) return Vacancy::kNever;
    Vacancy worst = Vacancy::kFree;
    tiles_.for_each_in(box, [&](const Tile& tile) {
      if (is_trigger(tiles_.kind(tile.kind))) worst = Vacancy::kNever;
    });
    engine_.for_each_near(box, tiles_.level(), [&](const Entity& other, const Box&) {
      const KindRules& rules = engine_.rules.of_entity(other.spec.kind);
      if (!other.spec.solid && !rules.behaviour && !rules.ready_made) return;
      worst = std::min(worst, blocks(other) ? Vacancy::kTaken : Vacancy::kShared);
    });
    return worst;
  }

  [[nodiscard]] bool is_free(const Box& box) const { return vacancy_of(box) == Vacancy::kFree; }

  /// Such a tile may be lava or may be a lawn, so it is a last resort.
  [[nodiscard]] bool has_behaviour(const Box& box) const {
    bool found = false;
    tiles_.for_each_in(box, [&](const Tile& tile) {
      found |= (tile.kind != 0 && engine_.rules.of_tile(tile)) ||
               std::holds_alternative<Conveyor>(tiles_.kind(tile.kind).behaviour);
    });
    return found;
  }

  std::optional<Box> near(const Box& wanted, Vacancy needed, int radius, int most_spots) {
    std::optional<Box> found;
    walk_from({across_.nearest(wanted.left), down_.nearest(wanted.top)}, radius, Fences::kHeeded,
              [&](Point spot) {
                const Vacancy vacancy = vacancy_of(box_of_spot(spot));
                has_met_ground_ |= vacancy != Vacancy::kNever;
                if (vacancy == Vacancy::kShared && !first_shared_)
                  first_shared_ = box_of_spot(spot);
                if (vacancy >= needed) found = box_of_spot(spot);
                return !found && --most_spots > 0;
              });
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
    engine_.work += seen_.size() / 512;
    const auto index_of = [&](Point spot) {
      return (spot.y - start.y + radius) * side + spot.x - start.x + radius;
    };
    seen_[index_of(start)] = true;
    queue_.assign(1, start);
    for (std::size_t i = 0; i < queue_.size() && !limit_.is_spent() && visit(queue_[i]); ++i) {
      engine_.work += kWorkPerSpot;
      const Point spot = queue_[i];
      const Box here = box_of_spot(spot);
      const bool buried = i == 0 && hits_wall(here);
      for (const Heading heading : {kEast, kSouth, kWest, kNorth}) {
        const Point next{spot.x + toward(heading, 1).x, spot.y + toward(heading, 1).y};
        if (std::max(std::abs(next.x - start.x), std::abs(next.y - start.y)) > radius) continue;
        if (seen_[index_of(next)]) continue;
        const Box there = box_of_spot(next);
        if (hits_wall(buried ? there : hull(here, there))) continue;
        if (!buried && !is_level(here, there)) continue;
        if (!buried && fences == Fences::kHeeded && is_barred(here, there, heading)) continue;
        seen_[index_of(next)] = true;
        queue_.push_back(next);
      }
    }
  }

  Engine& engine_;
  std::vector<bool>& seen_;
  std::vector<Point>& queue_;
  EntityId self_;
  const LiveTiles& tiles_;
  const EntitySpec& spec_;
  Spots across_;
  Spots down_;
  WorkLimit limit_{engine_.work, kMaxWorkPerCall};
  std::optional<Box> first_shared_;
  bool has_met_ground_ = false;
};

Position place_of_box(const TileGeometry& tiles, const EntitySpec& spec, const Box& box,
                      LevelId level) {
  Position place =
      position_of({box.left - spec.bound_offset.x, box.top - spec.bound_offset.y}, level);
  place.elevation = tiles.floor_under(spec, place);
  return place;
}

}  // namespace

std::optional<Position> TileGeometry::free_place(const EntitySpec& spec, LevelId level) {
  if (!can_hold(spec, {.level = level})) return std::nullopt;
  PlaceFinder finder{engine_, place_scratch_, spec, level};
  std::optional<Box> box = finder.at_spawn_point();
  // Beyond the walls of a pen that is full, a player might never get back to the others.
  const bool confined = spec.kind == kPlayerKind && finder.has_met_ground();
  if (!box && !confined) box = finder.on_open_ground();
  if (!box) return std::nullopt;
  return place_of_box(*this, spec, *box, level);
}

std::optional<Position> TileGeometry::place_beside(const Entity& entity, const Position& wanted) {
  const std::optional<Box> box =
      PlaceFinder{engine_, place_scratch_, entity.spec, wanted.level, entity.id}.beside(
          box_for(entity.spec, wanted));
  if (!box) return std::nullopt;
  Position place = place_of_box(*this, entity.spec, *box, wanted.level);
  if (!heights_) place.elevation = wanted.elevation;
  return place;
}

}  // namespace sidestep::sim
