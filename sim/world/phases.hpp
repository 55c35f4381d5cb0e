#pragma once

#include <string_view>

#include "sim/characters/tick.hpp"

namespace sidestep::sim {

struct WorldParts;

/// One part of a tick. phases.cpp has the table of them, in order.
struct Phase {
  /// `play_tick` runs every stage, and `World::tick` the last.
  enum class Stage : std::uint8_t { kMoves, kCombat, kWorld };

  std::string_view name;
  Stage stage = Stage::kMoves;
  bool predicted = false;  ///< A client runs it too.
  void (*run)(WorldParts& parts, std::span<const PlayerIntent> players) = nullptr;
};

[[nodiscard]] std::span<const Phase> phases();

/// Runs the phases of one stage, or only the predicted ones. Not for use from a notice.
void run_stage(World& world, Phase::Stage stage, bool only_predicted,
               std::span<const PlayerIntent> players = {});

}  // namespace sidestep::sim
