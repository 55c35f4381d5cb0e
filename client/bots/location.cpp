#include "client/bots/location.hpp"

#include <cmath>
#include <limits>

#include "sim/core/bodies.hpp"
#include "sim/predict/replica.hpp"

namespace sidestep::client {

Location location_of(const SessionCore& session, const protocol::EntityState& entity) {
  const protocol::Traits& traits = entity.traits;
  const std::optional<sim::Pose> pose =
      entity.id == session.self_id() ? session.pose(entity.id, {}) : std::nullopt;
  if (!pose) {
    return {sim::centre_of(entity.box()), traits.level, entity.stance.elevation, traits.depth,
            entity.id};
  }
  const sim::Point corner = sim::pixel_of({pose->predicted.x, pose->predicted.y});
  return {sim::centre_of(sim::box_at(corner, traits.size)), pose->level,
          static_cast<int>(pose->predicted_elevation.floor()), traits.depth, entity.id};
}

double distance_between(const Location& from, const Location& to) {
  if (from.level != to.level) return std::numeric_limits<double>::infinity();
  return std::hypot(static_cast<double>(to.point.x) - from.point.x,
                    static_cast<double>(to.point.y) - from.point.y);
}

const sim::Entity* find_predicted(const sim::World& world, std::uint32_t id) {
  for (const sim::Entity& entity : world.entities()) {
    if (sim::Replica::wire_id(entity) == id) return &entity;
  }
  return nullptr;
}

}  // namespace sidestep::client
