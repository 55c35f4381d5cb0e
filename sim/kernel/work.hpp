#pragma once

#include <cstdint>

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

}  // namespace sidestep::sim
