#pragma once

#include "client/core/session_core.hpp"

// Where things are for a bot whose session predicts. As on a player's screen, the bot is where its
// inputs so far will have put it, and others are where the newest snapshot shows them.
namespace sidestep::client {

/// A point to walk to, aim at or look at.
struct Location {
  sim::Point point;
  sim::LevelId level = 0;
  int elevation = 0;
  int depth = 0;
  std::uint32_t entity = 0;  ///< The one whose centre it is, or 0.
};

/// The entity must be in the session's view.
[[nodiscard]] Location location_of(const SessionCore& session, const protocol::EntityState& entity);
/// In pixels along the ground, and infinite between levels.
[[nodiscard]] double distance_between(const Location& from, const Location& to);

/// The entity of a predictor's world that clients know by this id, or null.
[[nodiscard]] const sim::Entity* find_predicted(const sim::World& world, std::uint32_t id);

}  // namespace sidestep::client
