#pragma once

#include <memory>

#include "protocol/snapshots/entity_state.hpp"
#include "sim/predict/predictor.hpp"

namespace sidestep::client {

/// A point and its elevation, in pixels with fractions.
struct Spot {
  double x = 0;
  double y = 0;
  double elevation = 0;

  friend Spot operator-(const Spot& a, const Spot& b) {
    return {a.x - b.x, a.y - b.y, a.elevation - b.elevation};
  }
  friend bool operator==(const Spot&, const Spot&) = default;
};

inline double in_pixels(sim::Fixed length) {
  return static_cast<double>(length.raw) / sim::Fixed::kOne;
}

inline Spot spot_in_pixels(sim::Offset corner, sim::Fixed elevation) {
  return {in_pixels(corner.x), in_pixels(corner.y), in_pixels(elevation)};
}

/// What seldom changes of an entity. All the moments at which it is the same share one.
struct EntityRecord {
  protocol::Traits traits;
  std::string bytes;           ///< The same, as an Entity of game.proto.
  std::uint32_t revision = 0;  ///< No other record of the connection has it.
};

/// An entity at one moment: as a snapshot has it, between two, or as it is predicted.
struct ShownEntity {
  std::uint32_t id = 0;
  Spot at;
  double aim = 0;  ///< In radians.
  sim::Facing facing = sim::Facing::kSouth;
  protocol::Status status;
  sim::LevelId level = 0;  ///< As in its traits, unless predicted; and so is `solid`.
  bool solid = false;
  std::uint32_t changed_tick = 0;  ///< Of the last snapshot that mentioned it.
  std::shared_ptr<const EntityRecord> record;
  std::uint32_t provisional_id = 0;  ///< In a frame, if the player has spawned it.

  void take(const sim::Pose& pose) {
    at = spot_in_pixels(pose.shown, pose.elevation);
    facing = pose.facing;
    level = pose.level;
    solid = pose.solid;
  }

  [[nodiscard]] const protocol::Traits& traits() const { return record->traits; }
  [[nodiscard]] Spot centre() const {
    return {at.x + traits().size.width / 2.0, at.y + traits().size.height / 2.0, at.elevation};
  }
};

}  // namespace sidestep::client
