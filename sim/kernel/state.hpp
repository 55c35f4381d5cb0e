#pragma once

#include <algorithm>

#include "sim/core/entity.hpp"
#include "sim/core/move.hpp"
#include "sim/core/random.hpp"
#include "sim/core/value.hpp"
#include "sim/kernel/course.hpp"
#include "sim/kernel/thing.hpp"

// A world as plain data. Each feature fills in its own members, and reads them back.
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

/// An entity has not yet left a teleporter that it arrived on.
struct Arrival {
  EntityId entity;
  Point leads_to;  ///< All the cells that lead to one place count as one teleporter.
  LevelId leads_to_level = 0;
  friend constexpr bool operator==(const Arrival&, const Arrival&) = default;
};

/// Each NPC looks about once in this many ticks, and not all in the same one.
inline constexpr int kTicksPerThought = 8;

/// For each `WorkQueue`, the place in line whose turn is next. 0 if nobody is waiting.
struct Turns {
  std::uint64_t decisions = 0;
  std::uint64_t platforms = 0;
  std::uint64_t planes = 0;
  std::uint64_t falls = 0;
  std::uint64_t player_strides = 0;
  std::uint64_t npc_strides = 0;
  std::uint64_t deaths = 0;
  std::uint64_t player_strikes = 0;
  std::uint64_t npc_strikes = 0;
  std::uint64_t projectiles = 0;
  std::array<std::uint64_t, kTicksPerThought> thoughts{};  ///< Each tick has a line of its own.
  std::uint64_t long_searches = 0;
  std::uint64_t walks = 0;
  std::uint64_t conveyors = 0;
  std::uint64_t teleporters = 0;
  std::uint64_t plates = 0;
  std::uint64_t doors = 0;

  friend constexpr bool operator==(const Turns&, const Turns&) = default;
};

struct EntityTables {
  EntityId entity;
  Table data;
  Table properties;
  Table host_data;
  friend bool operator==(const EntityTables&, const EntityTables&) = default;
};

/// Where an NPC that wanders was spawned.
struct Home {
  EntityId entity;
  Position at;
  friend constexpr bool operator==(const Home&, const Home&) = default;
};

/// The characters, projectiles and trails, as numbers that only this release can read. Empty if
/// there are none.
struct PackedCharacters {
  std::vector<std::int64_t> numbers;
  friend bool operator==(const PackedCharacters&, const PackedCharacters&) = default;
};

/// All that a world has beyond its game and its behaviours.
///
/// The ledger needs no field: between calls it equals the overlaps that these fields imply.
struct WorldState {
  std::vector<Entity> entities;    ///< Oldest first.
  std::vector<EntityId> next_ids;  ///< One for each free slot. The last is used first.
  std::uint64_t spawned = 0;
  std::vector<Tile> overlay;
  std::vector<Arrival> arrivals;
  Random random;
  Refusals refusals;
  std::uint64_t ticks = 0;
  Table room_data;
  Table host_data;
  std::vector<EntityTables> tables;  ///< Only of those that have any. Oldest first, as are these:
  std::vector<Walk> walks;
  std::vector<Home> homes;
  std::uint64_t next_pathfinder = 0;  ///< Walkers born before this wait for others to find paths.
  PackedCharacters characters;
  std::vector<SectorState> sectors;  ///< As `World::sector_overlay` gives them.
  std::vector<Line> spent_lines;
  Turns turns;
  std::vector<EntityId> awaiting_exit;  ///< On teleporters that have no room for them, in order.
  friend bool operator==(const WorldState&, const WorldState&) = default;
};

}  // namespace sidestep::sim
