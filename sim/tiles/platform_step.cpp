#include <cstdlib>

#include "sim/kernel/change.hpp"
#include "sim/tiles/grounds.hpp"
#include "sim/tiles/platforms.hpp"

namespace sidestep::sim {
namespace {

class PlatformStep {
 public:
  PlatformStep(Kernel& kernel, MoveRecord& move, Waypoint pixel, PlatformScratch& scratch)
      : kernel_{kernel},
        move_{move},
        pixel_{pixel},
        scratch_{scratch},
        side_view_{kernel.game->kind == WorldKind::kSideView},
        lift_{side_view_ ? -pixel.y : pixel.up} {
    if (pixel.up == 0) {
      heading_ =
          heading_along(pixel.x != 0 ? Axis::kHorizontal : Axis::kVertical, pixel.x + pixel.y > 0);
    }
  }

  MoveResult run() {
    move_.to = moved_by(move_.from, pixel_);
    if (clamped(pixel_of(move_.to)) != pixel_of(move_.to) ||
        std::abs(whole_elevation(move_.from) + pixel_.up) > kMaxTileElevation || !plan() ||
        !list_loads()) {
      return {Outcome::kBlocked};
    }
    shift_all(scratch_.pushed, Gait::kWalk);
    if (move_.cancelled) return {};
    // The pushes gave notices, which may have put anything in the way.
    if (!find_in_the_way(kernel_.at(move_.mover)).empty()) return {Outcome::kBlocked};

    Stepper stepper{kernel_, move_, tile_geometry(kernel_).scratch_at(move_.depth), {}};
    stepper.set_gait(Gait::kFlight);
    stepper.take(step_of(stepper.box()));
    shift_all(scratch_.carried, Gait::kAir);
    return {Outcome::kDone, 1};
  }

 private:
  using Load = PlatformScratch::Load;

  [[nodiscard]] Step step_of(const Box& box) const {
    return {box, shifted(box, {pixel_.x, pixel_.y}), heading_, pixel_.up};
  }

  [[nodiscard]] bool is_pushed(EntityId id) const {
    kernel_.work += scratch_.pushed.size() / 4;
    return std::ranges::count(scratch_.pushed, id, &Load::id) > 0;
  }

  // Planning moves nothing, so a push that fails leaves no part of a row a pixel ahead.

  /// Lists what must be pushed. False if it cannot be, even at the second try, or if
  /// there is too much of it.
  bool plan() {
    std::size_t stuck = find_stuck();
    if (limit_.is_spent()) return false;
    if (stuck != 0 && squish(stuck) && !move_.cancelled) stuck = find_stuck();
    return stuck == 0 && !move_.cancelled && !limit_.is_spent();
  }

  /// Fills `pushed`, and gives the index of the first that cannot move; or 0.
  std::size_t find_stuck() {
    std::vector<Load>& pushed = scratch_.pushed;
    pushed.assign(1, {move_.mover, move_.from});
    for (std::size_t i = 0; i < pushed.size() && !limit_.is_spent(); ++i) {
      const Entity& pusher = kernel_.at(pushed[i].id);
      for (const EntityId id : find_in_the_way(pusher)) {
        if (!limit_.is_spent() && !is_pushed(id))
          pushed.push_back({id, kernel_.at(id).position, i});
      }
      if (i > 0 && !can_give_way(pusher)) return i;
    }
    return 0;
  }

  /// The loose solids that its next pixel would start to overlap, oldest first.
  const std::vector<EntityId>& find_in_the_way(const Entity& pusher) {
    std::vector<EntityId>& found = scratch_.found;
    found.clear();
    if (pusher.spec.one_way) return found;
    const Position to = moved_by(pusher.position, pixel_);
    const Box ahead = box_for(pusher.spec, to);
    kernel_.for_each_near(ahead, to.level, [&](const Entity& other, const Box&) {
      if (other.id == pusher.id || other.id == move_.mover || !other.spec.solid) return;
      if (!is_stopped_by(kernel_, other, pusher) || !is_loose(kernel_, other)) return;
      // A pushed body passes through the side of a one-way one, as it would on its own.
      if (other.spec.one_way && pusher.id != move_.mover) return;
      bool meets = false;
      for_each_box(ahead, pusher.spec.boxes,
                   [&](const Box& box) { meets |= covers(other, box, to.level); });
      if (meets && !overlaps(pusher, other) &&
          share_height(to.elevation, pusher.spec.depth, other.position.elevation,
                       other.spec.depth)) {
        found.push_back(other.id);
      }
    });
    kernel_.sort_oldest_first(found);
    return found;
  }

  /// Whether nothing would stop it but others that are being pushed.
  bool can_give_way(const Entity& body) {
    const MoveRecord pretence{.mover = body.id, .from = body.position};
    Stepper stepper{kernel_, pretence, scratch_.asking, {}};
    const Step step = step_of(stepper.box());
    if (stepper.allows(step)) return true;
    int obstacles = 0;
    int giving_way = 0;
    stepper.for_each_obstacle(step, [&](const Nearby& obstacle) {
      const auto* id = std::get_if<EntityId>(&obstacle.thing);
      ++obstacles;
      giving_way += id && is_pushed(*id) ? 1 : 0;
    });
    if (obstacles > 0 && obstacles == giving_way) return true;
    return side_view_ && lift_ == 0 && way_over(stepper, *heading_, is_held_up(stepper));
  }

  /// Tells the whole row, from the stuck one back. False if all had been told before.
  bool squish(std::size_t stuck) {
    bool any = false;
    for (std::size_t i = stuck; i != 0 && !move_.cancelled; i = scratch_.pushed[i].pusher) {
      const EntityId id = scratch_.pushed[i].id;
      if (!kernel_.entities.alive(id) || std::ranges::count(scratch_.squished, id) > 0) continue;
      scratch_.squished.push_back(id);
      kernel_.squish({id, move_.mover, heading_});
      any = true;
    }
    return any;
  }

  // Moving

  /// Riders go up ahead of the platform, along with what it pushes. Any other way, they follow it.
  /// False if there are too many.
  bool list_loads() {
    scratch_.pushed.erase(scratch_.pushed.begin());
    scratch_.carried.clear();
    // Two platforms side by side would otherwise carry one rider twice as far.
    if (!list_riders(kernel_, kernel_.at(move_.mover), lift_ != 0, limit_, scratch_.found))
      return false;
    for (const EntityId id : scratch_.found) {
      if (is_pushed(id)) continue;
      (lift_ > 0 ? scratch_.pushed : scratch_.carried).push_back({id, kernel_.at(id).position});
    }
    const auto front_first = [&](const Load& load) {
      const Entity& body = kernel_.at(load.id);
      const Box box = body.box();
      const int along =
          pixel_.x * box.left + pixel_.y * box.top + pixel_.up * whole_elevation(body.position);
      return std::pair{-along, body.born};
    };
    std::ranges::sort(scratch_.pushed, {}, front_first);
    std::ranges::sort(scratch_.carried, {}, front_first);
    return true;
  }

  void shift_all(const std::vector<Load>& loads, Gait gait) {
    for (const Load& load : loads) {
      if (move_.cancelled) return;
      const Change change{kernel_, load.id};
      const Entity* body = change.entity();
      // A notice may have taken it elsewhere since it was listed.
      if (!body || body->container || body->position != load.at || body->spec.tile_mover) continue;
      change.run_move(MoveKind::kSlide, {}, [&](MoveRecord& move) {
        move.to = moved_by(move.from, pixel_);
        Stepper stepper{
            kernel_, move, tile_geometry(kernel_).scratch_at(move.depth), {pixel_.x, pixel_.y}};
        stepper.set_gait(gait);
        const bool has_moved = shift(stepper);
        if (has_moved && (gait == Gait::kAir || lift_ > 0))
          kernel_.features.carried(load.id, pixel_);
        return MoveResult{has_moved ? Outcome::kDone : Outcome::kBlocked, stepper.moved()};
      });
    }
  }

  bool shift(Stepper& stepper) const {
    if (side_view_ && lift_ == 0) {
      bool on_foot = stepper.gait() == Gait::kWalk && is_held_up(stepper);
      return step_sideways(stepper, *heading_, on_foot);
    }
    const Step step = step_of(stepper.box());
    if (std::abs(stepper.elevation() + step.rise) > kMaxTileElevation) return false;
    if (!stepper.allows(step) && !stepper.insist(step)) return false;
    stepper.take(step);
    return true;
  }

  Kernel& kernel_;
  MoveRecord& move_;
  Waypoint pixel_;
  PlatformScratch& scratch_;
  bool side_view_;
  int lift_;  ///< 1 if the step is upward, and -1 if it is downward.
  std::optional<Heading> heading_;
  WorkLimit limit_{kernel_.work, kMaxWorkPerShove / 2};  ///< On planning. Moving costs more.
};

}  // namespace

Outcome step_platform(Kernel& kernel, EntityId id, Waypoint pixel, PlatformScratch& scratch) {
  const Change change{kernel, id};
  const Entity* platform = change.entity();
  if (!platform || platform->container || platform->spec.tile_mover) return Outcome::kRefused;
  const auto go = [&](MoveRecord& move) {
    return PlatformStep{kernel, move, pixel, scratch}.run();
  };
  return change.run_move(MoveKind::kSlide, {}, go).outcome;
}

}  // namespace sidestep::sim
