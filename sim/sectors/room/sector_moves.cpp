#include <algorithm>

#include "sim/kernel/change.hpp"
#include "sim/sectors/room/line_actions.hpp"
#include "sim/sectors/room/probe.hpp"

namespace sidestep::sim {
namespace {

/// The same way, and no further than from one side of the largest map to the other and back.
Offset within_a_map(Offset by) {
  constexpr std::int64_t kLongest = Fixed::from_pixels(1 << 17).raw;
  const auto is_long = [](Fixed part) { return part.raw < -kLongest || part.raw > kLongest; };
  while (is_long(by.x) || is_long(by.y)) by = {{by.x.raw / 2}, {by.y.raw / 2}};
  return by;
}

Heading nearest_heading(sectors::Vec way) {
  return magnitude(way.x.raw) >= magnitude(way.y.raw)
             ? heading_along(Axis::kHorizontal, way.x > Fixed{})
             : heading_along(Axis::kVertical, way.y < Fixed{});
}

/// Carries out the innermost move. Anything that gives notices may cancel it, and leaves every
/// reference to an entity stale.
class SectorMove {
 public:
  SectorMove(Kernel& kernel, MoveRecord& move, std::vector<Thing>& bumped, Gait gait)
      : kernel_{kernel}, move_{move}, bumped_{bumped}, gait_{gait}, end_{move.from} {
    bumped_.clear();
  }

  /// Gives back what is left of the step.
  Velocity travel(const Velocity& step) {
    const Offset by = within_a_map({step.x, step.y});
    const Fixed up = std::clamp(step.up, -sectors::kFarthest, sectors::kFarthest);
    const Position& from = move_.from;
    move_.to = {from.x + by.x, from.y + by.y, from.elevation + up, from.level};
    Velocity left = step;
    if (by != Offset{}) {
      const sectors::Vec momentum = go_along({by.x, -by.y});
      if (blocked_) left = {momentum.x, -momentum.y, step.up};
    }
    if (up != Fixed{} && !move_.cancelled && !go_up(up)) left.up = {};
    return left;
  }

  void jump(const Position& to) {
    move_.to = to;
    if (const std::optional<Thing> obstacle = obstacle_to_jump()) {
      blocked_ = true;
      bump(*obstacle, {});
    }
    if (blocked_) return;
    end_ = move_.to;
    kernel_.relocate_and_record(mover(), end_, move_.to_container);
    kernel_.settle(move_.mover);
  }

  [[nodiscard]] MoveResult result() const {
    const std::int64_t moved = std::max(magnitude(end_.x.floor() - move_.from.x.floor()),
                                        magnitude(end_.y.floor() - move_.from.y.floor()));
    return {blocked_ ? Outcome::kBlocked : Outcome::kDone, static_cast<int>(moved)};
  }

 private:
  [[nodiscard]] Entity& mover() const { return kernel_.at(move_.mover); }
  [[nodiscard]] const KindRules& own_rules() const { return kernel_.rules_of(mover()); }

  sectors::Vec go_along(sectors::Vec momentum) {
    const WorkLimit limit{kernel_.work, 4 * kMaxWorkPerCall};
    const std::int64_t count = pieces_in(momentum, radius_of(mover().spec));
    for (std::int64_t index = 0; index < count && !move_.cancelled; ++index) {
      if (limit.is_spent()) {
        blocked_ = true;
        return {};
      }
      const sectors::Vec piece = piece_of(momentum, index, count);
      const Position before = end_;
      std::optional<sectors::Vec> left = take_piece(piece, true);
      if (!left && !move_.cancelled) left = take_piece(piece, false);
      if (left && *left != piece) momentum = {{left->x.raw * count}, {left->y.raw * count}};
      if (blocked_ && end_ == before) break;
    }
    return momentum;
  }

  /// Gives the piece as a wall has turned it. Nothing if it only bumped something, which may have
  /// made way.
  std::optional<sectors::Vec> take_piece(sectors::Vec piece, bool may_bump) {
    const EntitySpec& spec = mover().spec;
    Probe probe{kernel_, mover(), Probe::Sees::kWallsAndBodies, gait_};
    const bool held = hold_to_floor(probe);
    const sectors::Slide& slide = probe.slide(piece, spec.edge_slide && gait_ != Gait::kFlight);
    const Fixed z = held ? slide.place.floor : std::max(probe.body().z, slide.place.floor);
    const Position to = origin_at(spec, slide.at, z, end_.level);
    const bool moves = slide.at != probe.body().at;
    const Heading heading = nearest_heading(piece);

    const std::optional<Thing> refuser = moves ? refuser_of(probe, to, {}, heading) : std::nullopt;
    const std::optional<Thing> obstacle = slide.blocked ? thing_of(*slide.blocked) : refuser;
    if (may_bump && obstacle && bump(*obstacle, heading_to(*obstacle, heading)))
      return std::nullopt;
    if (refuser || (moves && !is_in_sector_range(to))) {
      blocked_ = true;
      return sectors::Vec{};
    }
    blocked_ |= slide.blocked.has_value();
    if (moves) arrive(to, slide.crossed);
    return slide.momentum;
  }

  /// One that is over a ledge already may drop, or it could never move again.
  bool hold_to_floor(Probe& probe) const {
    if (gait_ != Gait::kWalk || !keeps_to_floor(kernel_, mover())) return false;
    const sectors::Place& place = probe.here();
    if (probe.body().z > place.floor) return false;
    probe.options().may_drop = place.floor - place.dropoff > probe.options().step;
    return true;
  }

  void arrive(const Position& to, const std::vector<sectors::Crossing>& crossed) {
    end_ = to;
    sector_geometry(kernel_).shift(mover(), to);
    for (const sectors::Crossing& crossing : crossed) {
      if (move_.cancelled) break;
      const Line line{crossing.line, to.level};
      if (kernel_.rules.of_line(line) || own_rules().hears_as_mover(Notice::kCrossed)) {
        kernel_.notify(Notice::kCrossed, {move_.mover, line});
      }
      if (move_.cancelled || gait_ == Gait::kFlight) continue;
      set_off(kernel_, line, move_.mover, Trigger::kWalk, crossing.from_front);
    }
    kernel_.settle(move_.mover);
  }

  /// False if it was stopped.
  bool go_up(Fixed up) {
    Probe probe{kernel_, mover(), Probe::Sees::kWallsAndBodies, gait_};
    const sectors::Place& place = probe.here();
    const Fixed z = probe.body().z;
    const Fixed highest = std::max(z, std::min(place.ceiling - probe.body().height, kHighestPlane));
    Position to = mover().position;
    to.elevation = std::clamp(z + up, std::min(place.floor, highest), highest);
    const EntityId touched = up > Fixed{} ? place.ceiling_body : place.floor_body;
    if (place.sector == sectors::kNoSector || refuser_of(probe, to, {}, {})) to.elevation = z;
    const bool stopped = to.elevation != z + up;
    blocked_ |= stopped;
    if (to.elevation == z) return false;
    arrive(to, {});
    if (stopped && touched && !move_.cancelled) bump(touched, {});
    return !stopped;
  }

  /// Settles the elevation at which it lands. It may block the move and name nothing.
  std::optional<Thing> obstacle_to_jump() {
    Position& to = move_.to;
    Entity there = mover();
    there.position.level = to.level;
    Probe probe{kernel_, there, Probe::Sees::kWallsAndBodies};
    if (!move_.to_container) {
      const sectors::Vec centre = map_centre(there.spec, to);
      const sectors::Layout& layout = live_sectors(kernel_).layout(to.level);
      blocked_ = layout.sector_by_ray(centre) == sectors::kNoSector;
      if (blocked_) return std::nullopt;
      const std::optional<Fixed> z = probe.fit_at(centre, to.elevation);
      const sectors::Place& place = probe.scratch().attempt.place;
      blocked_ = !z;
      if (blocked_) return thing_of({.line = place.blocking_line, .body = place.blocking_body});
      to.elevation = *z;
    }
    return refuser_of(probe, to, move_.to_container, {});
  }

  /// The first thing that will not be left, or else the first that will not be entered.
  std::optional<Thing> refuser_of(Probe& probe, const Position& to, EntityId container,
                                  std::optional<Heading> heading) const {
    const Entity& entity = mover();
    std::vector<Met>& before = probe.scratch().before;
    std::vector<Met>& after = probe.scratch().after;
    list_met(kernel_, entity, entity.position, entity.container, before);
    list_met(kernel_, entity, to, container, after);
    for (const bool entering : {false, true}) {
      for (const Met& met : entering ? after : before) {
        if (is_among(kernel_, entering ? before : after, met.thing)) continue;
        const Question question{entity.id, met.thing, entity.box(), box_for(entity.spec, to),
                                heading};
        if (!consents(question, entering)) return met.thing;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] bool consents(Question question, bool entering) const {
    const World& world = *kernel_.world;
    const Behaviour* behaviour = kernel_.behaviour_of(question.thing);
    const auto* id = std::get_if<EntityId>(&question.thing);
    if (!id) {
      if (!behaviour) return true;
      return entering ? behaviour->may_enter(world, question)
                      : behaviour->may_exit(world, question);
    }
    const EntitySpec& other = kernel_.at(*id).spec;
    // The probe has asked those that are solid.
    if (entering && other.solid && is_blocked_by(mover().spec, other.layers)) return true;
    const KindRules& rules = kernel_.rules.of_entity(other.kind);
    const HeadingSet barred = entering ? rules.no_entry : rules.no_exit;
    question.usual_answer = !question.heading || !barred.contains(*question.heading);
    if (!behaviour) return question.usual_answer;
    return entering ? behaviour->may_cross(world, question)
                    : behaviour->may_uncross(world, question);
  }

  [[nodiscard]] std::optional<Thing> thing_of(const sectors::Blocked& blocked) const {
    if (blocked.body) return blocked.body;
    if (blocked.line == sectors::kNoLine) return std::nullopt;
    return Line{blocked.line, move_.to.level};
  }

  /// A body is bumped on the side that faces the mover, which is the way that it gets pushed.
  [[nodiscard]] Heading heading_to(const Thing& thing, Heading otherwise) const {
    const auto* id = std::get_if<EntityId>(&thing);
    if (!id) return otherwise;
    return nearest_heading(sector_body(kernel_.at(*id)).at - sector_body(mover()).at);
  }

  /// True if that gave a notice. Each thing is bumped once in a move.
  bool bump(const Thing& thing, std::optional<Heading> heading) {
    if (std::ranges::count(bumped_, thing) > 0) return false;
    bool felt = own_rules().hears_as_mover(Notice::kBumped);
    if (const auto* id = std::get_if<EntityId>(&thing)) {
      if (!kernel_.entities.alive(*id)) return false;
      felt |= own_rules().behaviour || kernel_.rules_of(kernel_.at(*id)).feels_bumps;
    } else {
      felt |= kernel_.behaviour_of(thing) != nullptr;
    }
    const auto* line = std::get_if<Line>(&thing);
    if (line && gait_ != Gait::kFlight) open_for_npc(kernel_, *line, mover());
    bumped_.push_back(thing);
    if (felt) kernel_.notify(Notice::kBumped, {move_.mover, thing, heading});
    return felt;
  }

  Kernel& kernel_;
  MoveRecord& move_;
  std::vector<Thing>& bumped_;
  Gait gait_;
  Position end_;  ///< Where this move's own steps have left the mover.
  bool blocked_ = false;
};

}  // namespace

MoveResult SectorGeometry::slide(MoveRecord& move, Offset by, std::optional<Axis>) {
  SectorMove run{kernel_, move, bumped_[move.depth], Gait::kWalk};
  run.travel({by.x, by.y, {}});
  return run.result();
}

Travelled SectorGeometry::travel(EntityId id, const Stride& stride) {
  Travelled travelled{.left = stride.step};
  const Change change{kernel_, id};
  Entity* entity = change.entity();
  if (!entity) return travelled;
  const auto go = [&](MoveRecord& move) {
    if (move.from_container) {
      move.to = move.from;
      travelled.left = {};
      return MoveResult{stride.step == Velocity{} ? Outcome::kDone : Outcome::kBlocked};
    }
    SectorMove run{kernel_, move, bumped_[move.depth], stride.gait};
    travelled.left = run.travel(stride.step);
    return run.result();
  };
  travelled.outcome = change.run_move(MoveKind::kSlide, stride.facing, go).outcome;
  return travelled;
}

bool SectorGeometry::can_jump(const Entity&, const Position& to) const {
  return live_.has(to.level) && is_in_sector_range(to);
}

MoveResult SectorGeometry::jump(MoveRecord& move, const Position& to) {
  SectorMove run{kernel_, move, bumped_[move.depth], Gait::kWalk};
  run.jump(to);
  return run.result();
}

}  // namespace sidestep::sim
