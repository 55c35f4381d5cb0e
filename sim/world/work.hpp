#pragma once

#include <array>
#include <cstdint>

#include "sim/core/fields.hpp"

// The engine counts its work, and bounds it by that count. A clock would differ from run to run.
namespace sidestep::sim {

/// 1 is about what it costs to look at one entity or one tile. What is counted must not depend on
/// the order in which a grid gives its entities, since a restored world has another order.
using Work = std::uint64_t;

/// A move, a swing, a spill or a search for a free place stops where it has got to after this much.
/// A floor does not move if its riders would cost more.
inline constexpr Work kMaxWorkPerCall = 1 << 22;
/// After this much, a move pushes nothing more, and a platform or a plane waits.
inline constexpr Work kMaxWorkPerShove = 1 << 19;
/// What it costs to put one entity in a list that is oldest first.
inline constexpr Work kWorkOfSorting = 8;
/// What a search for a path spends on each place that it looks at.
inline constexpr Work kWorkPerPlace = 32;

/// A limit on the work from now on.
class WorkLimit {
 public:
  /// `meter` must outlive this.
  WorkLimit(Work& meter, Work most) : meter_{&meter}, end_{meter + most} {}

  [[nodiscard]] bool is_spent() const { return *meter_ > end_; }
  /// The same, for work that was done in a grid's order: how far it overran is not counted.
  [[nodiscard]] bool was_cut_short() const {
    if (!is_spent()) return false;
    *meter_ = end_ + 1;
    return true;
  }

 private:
  Work* meter_;
  Work end_;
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

void visit_fields(MaybeConst<Turns> auto& turns, auto&& visit) {
  visit("decisions", turns.decisions);
  visit("platforms", turns.platforms);
  visit("planes", turns.planes);
  visit("falls", turns.falls);
  visit("player_strides", turns.player_strides);
  visit("npc_strides", turns.npc_strides);
  visit("deaths", turns.deaths);
  visit("player_strikes", turns.player_strikes);
  visit("npc_strikes", turns.npc_strikes);
  visit("projectiles", turns.projectiles);
  visit("thoughts", turns.thoughts);
  visit("long_searches", turns.long_searches);
  visit("walks", turns.walks);
  visit("conveyors", turns.conveyors);
  visit("teleporters", turns.teleporters);
  visit("plates", turns.plates);
  visit("doors", turns.doors);
}

}  // namespace sidestep::sim
