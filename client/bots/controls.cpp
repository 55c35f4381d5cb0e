#include "client/bots/controls.hpp"

#include "client/core/held_input.hpp"

namespace sidestep::client {
namespace {

void follow_entity(const SessionCore& session, Location& location) {
  const protocol::EntityState* entity =
      location.entity != 0 ? session.view().find(location.entity) : nullptr;
  if (entity != nullptr) location = location_of(session, *entity);
}

}  // namespace

void Controls::steer(sim::Stick stick) {
  stick_ = stick;
  walk_.reset();
}

void Controls::walk_to(const Location& goal, double range) {
  // A script may chase a point that moves a little at each tick.
  constexpr double kSameGoalPixels = 32;
  const bool goes_on = walk_ && walk_->goal.entity == goal.entity &&
                       (goal.entity != 0 || distance_between(walk_->goal, goal) < kSameGoalPixels);
  stick_ = {};
  walk_ = Walk{goal, range, goes_on ? std::move(walk_->walker) : Walker{random_.next()}};
}

Input Controls::next(const SessionCore& session) {
  const sim::Stick stick = walk_ ? next_step(session) : stick_;
  return {stick.x, stick.y, next_buttons(), next_aim(session), session.view().tick()};
}

sim::Stick Controls::next_step(const SessionCore& session) {
  const sim::World& world = session.predictor()->world();
  const sim::Entity* player = find_predicted(world, session.self_id());
  if (player == nullptr || session.self()->traits.container != 0) return {};
  Location& goal = walk_->goal;
  follow_entity(session, goal);
  const sim::Stick stick = walk_->walker.step(world, *player, goal, walk_->range);
  if (walk_->walker.arrived() && (goal.entity == 0 || !session.view().find(goal.entity))) {
    walk_.reset();
    arrived_ = true;
  }
  return stick;
}

std::uint16_t Controls::next_aim(const SessionCore& session) {
  Location* target = std::get_if<Location>(&aim_);
  if (target == nullptr) return std::get<std::uint16_t>(aim_);
  follow_entity(session, *target);
  const sim::Point from = location_of(session, *session.self()).point;
  if (from == target->point) return 0;
  return aim_of(std::atan2(static_cast<double>(target->point.y) - from.y,
                           static_cast<double>(target->point.x) - from.x));
}

std::uint32_t Controls::next_buttons() {
  const std::uint32_t again = pressed_ & down_;
  down_ = (held_ | pressed_) & ~again;
  pressed_ = again;
  return down_;
}

}  // namespace sidestep::client
