#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/settings/settings.hpp"
#include "sim/game/game.hpp"

namespace sidestep::config {

struct LoadedGame {
  /// In ticks of the world's rate. A player is `game.spec_of(sim::kPlayerKind)`, and that spec's
  /// `speed` is their speed at full tilt.
  sim::Game game;
  std::vector<std::string> warnings;  ///< Each starts with its place, as an Error does.
};

/// Reads a world's maps, and joins them with the kinds that its settings declare. Throws Error.
LoadedGame load_game(const WorldSettings& world, const MapLimits& limits = {});

/// The pixels around a player that they are told about: the world's `view`, or a default.
sim::Size view_of(const WorldSettings& world, const sim::Game& game);

/// The world's kinds of entity on one level that was made in code, which is used as it is.
sim::Game make_game(const WorldSettings& world, std::shared_ptr<const sim::TileMap> map);

}  // namespace sidestep::config
