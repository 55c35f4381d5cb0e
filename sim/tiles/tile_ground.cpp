// What `TileGeometry` does for characters and for what falls, in each kind of world.

#include <algorithm>
#include <utility>

#include "sim/kernel/change.hpp"
#include "sim/kernel/moves.hpp"
#include "sim/tiles/grounds.hpp"
#include "sim/tiles/plain_slide.hpp"

namespace sidestep::sim {
namespace {

Fixed within_extent(Fixed speed) {
  return std::clamp(speed, -Fixed::from_pixels(kMaxExtent), Fixed::from_pixels(kMaxExtent));
}

Stopped travel_on_the_flat(Stepper& stepper, Legs& legs) {
  if (stepper.gait() == Gait::kDrop) stepper.set_gait(Gait::kAir);
  if (legs.any_pixels()) slide_legs(stepper, legs);
  return {.x = legs.x.fell_short(), .y = legs.y.fell_short()};
}

}  // namespace

template <class Ask>
auto TileGeometry::ask_about(const Entity& entity, Ask ask) const {
  // Taken out while it is in use, since a question's hook may ask about some other entity.
  MoveScratch scratch = std::move(spare_scratch_);
  const MoveRecord pretence{.mover = entity.id, .from = entity.position};
  Stepper stepper{kernel_, pretence, scratch, {}};
  const auto answer = ask(stepper);
  spare_scratch_ = std::move(scratch);
  return answer;
}

Fixed TileGeometry::floor_under(const EntitySpec& spec, const Position& at) const {
  if (!heights_) return {};
  const Position place = position_of(pixel_of(at), at.level);
  if (!can_hold({.size = spec.size, .bound_offset = spec.bound_offset}, place)) return {};
  return Fixed::from_pixels(of_level(at.level).highest_floor_under(box_for(spec, at), spec.boxes));
}

Position TileGeometry::above_floor(const EntitySpec& spec, Position at) const {
  if (heights_) {
    at.elevation = std::max(Fixed::from_pixels(whole_elevation(at)), floor_under(spec, at));
  }
  return at;
}

Contacts TileGeometry::sense(const Entity& entity, int wall_reach) const {
  if (entity.container) return {.floor = true};
  if (!side_view_ && !heights_) {
    const TileKind& under = of_level(entity.position.level).kind_under(centre_of(entity.box()));
    return {.floor = true, .water = under.water, .grip = under.grip, .pace = under.pace};
  }
  return ask_about(entity, [&](Stepper& stepper) {
    return heights_ ? sense_on_heights(stepper, wall_reach)
                    : sense_from_the_side(stepper, wall_reach);
  });
}

Travelled TileGeometry::travel(EntityId id, const Stride& stride) {
  const Change change{kernel_, id};
  Entity* entity = change.entity();
  if (!entity) return {};
  const Fixed up = within_extent(stride.step.up);
  const Offset by{within_extent(stride.step.x), side_view_ ? -up : within_extent(stride.step.y)};
  if (entity->container || (entity->spec.tile_mover && by != Offset{})) {
    const Outcome outcome = sim::slide(kernel_, id, by, stride.facing).outcome;
    return {outcome, outcome == Outcome::kDone ? stride.step : Velocity{}};
  }

  Stopped stopped;
  const auto go = [&](MoveRecord& move) {
    Legs legs = start_legs(*entity, move, by, stride.lip_axis);
    if (!side_view_ && legs.any_pixels() && try_plain_slide(kernel_, *entity, legs, stride.gait)) {
      stopped = {.x = legs.x.fell_short(), .y = legs.y.fell_short()};
      return MoveResult{legs.outcome(), legs.most_taken()};
    }
    if (heights_) move.to.elevation = move.to.elevation + Fixed::from_pixels(up.whole());
    Stepper stepper{kernel_, move, scratch_at(move.depth), legs.reach()};
    stepper.set_gait(stride.gait);
    if (heights_) {
      stopped = travel_on_heights(stepper, legs, up);
    } else {
      stopped =
          side_view_ ? travel_from_the_side(stepper, legs) : travel_on_the_flat(stepper, legs);
    }
    const bool blocked = stopped.x || stopped.y || stopped.up;
    return MoveResult{blocked ? Outcome::kBlocked : Outcome::kDone, stepper.moved()};
  };
  Travelled result{change.run_move(MoveKind::kSlide, stride.facing, go).outcome, stride.step};
  if (result.outcome != Outcome::kBlocked) return result;
  if (stopped.x) result.left.x = {};
  if (stopped.y) result.left.y = {};
  if (stopped.up) result.left.up = {};
  return result;
}

void TileGeometry::move_solids() {
  if (any_platforms_) run_platforms();
  if (side_view_ || heights_) run_falls();
}

void TileGeometry::run_falls() {
  ranked_.clear();
  for (const Entity& entity : kernel_.entities) {
    if (!entity.spec.falls || kernel_.game->tuning_of(entity.spec.kind)) continue;
    if (is_platform(kernel_, entity) || (entity.spec.tile_mover && !heights_)) continue;
    const int feet = heights_ ? whole_elevation(entity.position) : -entity.box().bottom;
    ranked_.push_back({feet, entity.born, entity.id});
  }
  // The bottom of a stack goes first, or the rest would land on it at every tick.
  serve_by_rank(kernel_, kernel_.turns.falls, ranked_, [&](Entity& entity) { fall(entity); });
}

void TileGeometry::fall(Entity& entity) {
  const EntityId id = entity.id;
  Velocity& velocity = entity.motion.velocity;
  if (entity.container || (velocity.up <= Fixed{} && ask_about(entity, is_held_up))) {
    velocity = {};
    return;
  }
  const Game& game = *kernel_.game;
  velocity.up = within_extent(std::max(velocity.up - game.gravity, -game.fall_speed));
  const Velocity step = velocity;
  const Travelled result = travel(id, {.step = step, .gait = Gait::kAir});
  if (result.outcome != Outcome::kBlocked) return;
  // A notice may have given it a new velocity, as a spring does.
  Entity& fallen = kernel_.at(id);
  if (fallen.motion.velocity != step) return;
  fallen.motion.velocity = result.left;
  // What comes down on something that is itself falling goes on with it.
  const EntityId below = ask_about(fallen, feel_footing).standing_on;
  if (below && result.left.up == Fixed{}) {
    fallen.motion.velocity.up = std::min(kernel_.at(below).motion.velocity.up, Fixed{});
  }
}

}  // namespace sidestep::sim
