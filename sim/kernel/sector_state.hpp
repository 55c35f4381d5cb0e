#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "sim/core/fields.hpp"
#include "sim/kernel/thing.hpp"

namespace sidestep::sim {

/// No floor or ceiling is higher than this, or lower than minus this.
inline constexpr Fixed kHighestPlane = Fixed::from_pixels(1 << 16);

enum class Plane : std::uint8_t { kFloor, kCeiling };

/// A floor or a ceiling on its way. If a body is in the way it turns round, if it is one that
/// returns, and otherwise waits.
struct PlaneMove {
  enum class Stage : std::uint8_t { kOut, kPause, kBack };

  Plane plane = Plane::kFloor;
  Fixed to;
  Fixed speed;           ///< In pixels per tick. Above 0.
  bool returns = false;  ///< It pauses at `to`, and then goes to `home`.
  Fixed home;
  int pause_ticks = 0;
  Stage stage = Stage::kOut;
  int wait_ticks = 0;  ///< What is left of the pause.
  friend constexpr bool operator==(const PlaneMove&, const PlaneMove&) = default;
};

/// All that can change about a sector.
struct SectorState {
  Sector sector;
  Fixed floor;
  Fixed ceiling;
  std::optional<PlaneMove> move;

  constexpr Fixed& operator[](Plane plane) { return plane == Plane::kFloor ? floor : ceiling; }
  friend constexpr bool operator==(const SectorState&, const SectorState&) = default;
};

/// What a tick makes of a sector if nothing is in its way and nobody sets it off. So a server need
/// only send the states that differ from this. `state` must be valid.
[[nodiscard]] constexpr SectorState after_a_tick(SectorState state) {
  using enum PlaneMove::Stage;
  if (!state.move) return state;
  PlaneMove& move = *state.move;
  if (move.stage == kPause) {
    move.wait_ticks = std::max(move.wait_ticks - 1, 0);
    if (move.wait_ticks == 0) move.stage = kBack;
    return state;
  }
  Fixed& height = state[move.plane];
  const Fixed end = move.stage == kOut ? move.to : move.home;
  height = std::clamp(end, height - move.speed, height + move.speed);
  if (height != end) return state;
  if (move.stage == kOut && move.returns) {
    move.stage = kPause;
    move.wait_ticks = move.pause_ticks;
  } else {
    state.move.reset();
  }
  return state;
}

/// Whether its numbers are in range. It says nothing of which sector it is.
[[nodiscard]] constexpr bool is_valid(const SectorState& state) {
  const auto is_height = [](Fixed z) { return -kHighestPlane <= z && z <= kHighestPlane; };
  if (!is_height(state.floor) || !is_height(state.ceiling)) return false;
  if (!state.move) return true;
  const PlaneMove& move = *state.move;
  return move.plane <= Plane::kCeiling && move.stage <= PlaneMove::Stage::kBack &&
         is_height(move.to) && is_height(move.home) && move.speed > Fixed{} &&
         is_height(move.speed) && move.pause_ticks >= 0 && move.wait_ticks >= 0;
}

void visit_fields(MaybeConst<Line> auto& line, auto&& visit) {
  visit("index", line.index);
  visit("level", line.level);
}

void visit_fields(MaybeConst<Sector> auto& sector, auto&& visit) {
  visit("index", sector.index);
  visit("level", sector.level);
}

void visit_fields(MaybeConst<PlaneMove> auto& move, auto&& visit) {
  visit("plane", move.plane);
  visit("to", move.to.raw);
  visit("speed", move.speed.raw);
  visit("returns", move.returns);
  visit("home", move.home.raw);
  visit("pause_ticks", move.pause_ticks);
  visit("stage", move.stage);
  visit("wait_ticks", move.wait_ticks);
}

void visit_fields(MaybeConst<SectorState> auto& state, auto&& visit) {
  visit("sector", state.sector);
  visit("floor", state.floor.raw);
  visit("ceiling", state.ceiling.raw);
  visit("move", state.move);
}

}  // namespace sidestep::sim
