#pragma once

#include <algorithm>
#include <cstdlib>

#include "sim/tiles/stepper.hpp"

namespace sidestep::sim {

enum class Passage : std::uint8_t { kFree, kTarget, kEntity, kShut };

/// A level as one mover sees it when it looks for a path: one *place* for each cell. There the
/// mover stands in the middle of the fewest tiles that hold it, or on the grid if it is locked to
/// it. In side view, one that gravity pulls stands at the bottom of them.
class Terrain {
 public:
  /// `stepper` is the mover's, and is only asked.
  Terrain(const Kernel& kernel, Stepper& stepper, const PathGoal& goal)
      : kernel_{kernel},
        stepper_{stepper},
        mover_{stepper.entity()},
        tiles_{live_tiles(kernel, mover_.position.level)},
        target_{goal.target},
        near_start_{grown(mover_.box(), 2 * std::min(tile().width, tile().height))},
        limit_{kernel.work, kMaxWorkOfAsking * goal.most_places},
        in_a_pile_{is_in_a_pile()} {
    if (in_a_pile_) stepper.ignore_entities();
    const EntitySpec& spec = mover_.spec;
    if (!spec.tile_mover) {
      origin_ = {margin_of(spec.size.width, tile().width) - spec.bound_offset.x,
                 margin_of(spec.size.height, tile().height) - spec.bound_offset.y};
    }
    if (walks_on_floors(kernel, spec)) {
      origin_.y = tile().height - 1 - (spec.size.height - 1) % tile().height - spec.bound_offset.y;
    }
    if (!target_) {
      const Point place = centre_of(box_for(spec, position_of(goal.origin)));
      goal_teleporter_ = std::get_if<Teleport>(&tiles_.kind_under(place).behaviour);
    }
    const Box box = box_at_place({});
    block_ = hull(box_of(cell_of({box.left, box.top}, tile()), tile()),
                  box_of(cell_of({box.right - 1, box.bottom - 1}, tile()), tile()));
  }

  [[nodiscard]] Size tile() const { return tiles_.map().tile; }
  [[nodiscard]] Point start() const { return pixel_of(mover_.position); }

  /// How many tiles it stands on at each place.
  [[nodiscard]] int footprint() const {
    return (block_.right - block_.left) / tile().width *
           ((block_.bottom - block_.top) / tile().height);
  }

  /// Whether its answers have cost as much as one search may.
  [[nodiscard]] bool is_spent() const { return limit_.is_spent(); }
  [[nodiscard]] bool has_diagonals() const { return !mover_.spec.tile_mover; }

  [[nodiscard]] Point origin_at(Cell place) const {
    return {origin_.x + place.column * tile().width, origin_.y + place.row * tile().height};
  }

  /// The last place whose origin is neither east nor south of this one.
  [[nodiscard]] Cell place_before(Point origin) const {
    return cell_of({origin.x - origin_.x, origin.y - origin_.y}, tile());
  }

  [[nodiscard]] Cell nearest_place(Point origin) const {
    return place_before({origin.x + tile().width / 2, origin.y + tile().height / 2});
  }

  [[nodiscard]] Ground ground_at(Cell place) const {
    const Box block = shifted(block_, {place.column * tile().width, place.row * tile().height});
    if (block_ != box_of({}, tile())) return ground_in(block);
    return with_entities(ground_of({place, tiles_.at(place), tiles_.level()}), block);
  }

  /// What would stop the mover on its way from one place to the next.
  [[nodiscard]] Passage passage(Cell place, Heading heading) {
    const Box from = box_at_place(place);
    stepper_.pretend(from);
    const std::optional<Step> refused =
        stepper_.first_refusal(from, heading, side_along(tile(), heading));
    if (!refused) return Passage::kFree;
    Passage passage = Passage::kShut;
    bool walled = false;
    stepper_.for_each_obstacle(*refused, [&](const Nearby& obstacle) {
      const auto* id = std::get_if<EntityId>(&obstacle.thing);
      walled |= !id;
      if (id) passage = std::min(passage, *id == target_ ? Passage::kTarget : Passage::kEntity);
    });
    return walled ? Passage::kShut : passage;
  }

  /// Whether nothing at all lies between it and there.
  [[nodiscard]] bool is_open_to(Point origin) const {
    return ground_in(hull(mover_.box(), box_for(mover_.spec, position_of(origin)))) ==
           Ground::kOpen;
  }

  /// Where its origin must go first, to get to one that is less than a tile away: straight there,
  /// or to a corner. Nothing if it cannot get there.
  [[nodiscard]] std::optional<Point> first_leg_to(Point origin) {
    const Box from = mover_.box();
    const Point by{origin.x - start().x, origin.y - start().y};
    if (is_open_to(origin)) return origin;
    if (can_travel(from, Axis::kHorizontal, by.x) &&
        can_travel(shifted(from, {by.x, 0}), Axis::kVertical, by.y)) {
      return by.x == 0 ? origin : Point{origin.x, start().y};
    }
    if (can_travel(from, Axis::kVertical, by.y) &&
        can_travel(shifted(from, {0, by.y}), Axis::kHorizontal, by.x)) {
      return Point{start().x, origin.y};
    }
    return std::nullopt;
  }

  [[nodiscard]] bool starts_on_trigger() const {
    return ground_in(mover_.box()) == Ground::kTrigger;
  }

 private:
  /// For each place of a search's limit. Only crowds of entities come near it.
  static constexpr Work kMaxWorkOfAsking = 8 * kWorkPerPlace;
  /// A mover that is inside this many solid entities is in a pile.
  static constexpr int kSmallestPile = 8;

  /// What is left on each side of a body in the middle of the fewest tiles that hold it.
  static constexpr int margin_of(int body, int tile) { return (tile - 1 - (body - 1) % tile) / 2; }

  [[nodiscard]] Box box_at_place(Cell place) const {
    return box_for(mover_.spec, position_of(origin_at(place)));
  }

  [[nodiscard]] Ground ground_in(const Box& box) const {
    Ground worst = Ground::kOpen;
    tiles_.for_each_in(box, [&](const Tile& tile) { worst = std::max(worst, ground_of(tile)); });
    return with_entities(worst, box);
  }

  [[nodiscard]] Ground with_entities(Ground ground, const Box& box) const {
    if (ground != Ground::kOpen || in_a_pile_) return ground;
    kernel_.for_each_near(box, tiles_.level(), [&](const Entity& other, const Box&) {
      if (is_in_the_way(other)) ground = Ground::kTricky;
    });
    return ground;
  }

  [[nodiscard]] Ground ground_of(const Tile& tile) const {
    if (tile.kind == kOutside) return Ground::kWall;
    const TileKind& kind = tiles_.kind(tile.kind);
    const bool asks =
        kernel_.rules.of_tile(tile) ||
        (kernel_.rules.any_area && kernel_.rules.of_area(tiles_.map().area_at(tile.cell)));
    const bool solid = kind.solid && is_blocked_by(mover_.spec, kind.layers);
    if (solid && !kind.shape && !kernel_.rules.of_tile(tile) && mover_.spec.boxes.empty()) {
      return Ground::kWall;
    }
    if (is_trigger(kind)) {
      const auto* teleporter = std::get_if<Teleport>(&kind.behaviour);
      const bool wanted = teleporter && goal_teleporter_ && *teleporter == *goal_teleporter_;
      if (!wanted) return Ground::kTrigger;
    }
    const bool one_way = (kind.no_entry.bits | kind.no_exit.bits) != 0;
    const bool uneven = kernel_.game->kind == WorldKind::kIsometric &&
                        (kind.floor_height != 0 || kind.ramp.rise != 0);
    return solid || asks || one_way || uneven ? Ground::kTricky : Ground::kOpen;
  }

  [[nodiscard]] bool is_in_a_pile() const {
    int count = 0;
    return kernel_.grids[tiles_.level()].any_in(mover_.box(), [&](std::uint32_t slot, const Box&) {
      const EntitySpec& other = kernel_.entities.at(slot).spec;
      return slot != mover_.id.slot && other.solid && is_blocked_by(mover_.spec, other.layers) &&
             ++count == kSmallestPile;
    });
  }

  [[nodiscard]] bool is_in_the_way(const Entity& other) const {
    if (other.id == mover_.id) return false;
    const bool solid = other.spec.solid && is_blocked_by(mover_.spec, other.spec.layers);
    if (!solid && !kernel_.rules_of(other).may_refuse()) return false;
    // One that is walking will be elsewhere by the time that the mover gets there.
    const Walk* walk = kernel_.features.walk_of(other.id);
    const bool arrived = walk && walk->route.arrives && walk->route.turns.empty();
    return !walk || arrived || overlaps(other.box(), near_start_);
  }

  [[nodiscard]] bool can_travel(const Box& from, Axis axis, int distance) {
    stepper_.pretend(from);
    return !stepper_.first_refusal(from, heading_along(axis, distance > 0), std::abs(distance));
  }

  const Kernel& kernel_;
  Stepper& stepper_;
  const Entity& mover_;
  const LiveTiles& tiles_;
  EntityId target_;
  /// The teleporter that a fixed goal is on, if any. All its tiles are as good as the goal.
  const Teleport* goal_teleporter_ = nullptr;
  Point origin_;  ///< At the place of cell (0, 0), as is `block_`.
  Box block_;     ///< The tiles under the mover.
  Box near_start_;
  WorkLimit limit_;
  bool in_a_pile_;  ///< No entity then counts: they are too many to ask, and about to move.
};

}  // namespace sidestep::sim
