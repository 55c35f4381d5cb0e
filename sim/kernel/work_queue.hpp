#pragma once

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "sim/kernel/kernel.hpp"
#include "sim/kernel/work.hpp"

namespace sidestep::sim {

/// A job costs its queue only what it does beyond this, so ordinary ones never use a budget up.
inline constexpr Work kFreeWorkPerJob = 1 << 9;
inline constexpr Work kUsualBudget = 1 << 18;
/// A player who is put off is mispredicted, and there are only so many players.
inline constexpr Work kPlayersBudget = 8 * kUsualBudget;

/// Bounds one part of one tick, such as its walks, by putting jobs off. It never reorders them.
///
/// It has three budgets. The first goes to whoever comes first, so the front of a pile moves at
/// full speed. The second is kept for those who are in no crowd, so a pile holds up nobody else.
/// The third goes round the rest from tick to tick, so that each gets a turn.
class WorkQueue {
 public:
  /// `turn` is this queue's own in `Kernel::turns`.
  WorkQueue(Kernel& kernel, std::uint64_t& turn, Work budget = kUsualBudget)
      : kernel_{kernel},
        next_turn_{turn},
        turn_{std::exchange(turn, 0)},
        first_come_{budget},
        uncrowded_{budget},
        in_turn_{budget} {}

  /// Runs `job()` unless it must wait. Places must rise from call to call. `entity` is whose job it
  /// is, if it is anyone's.
  template <class Job>
  void serve(std::uint64_t place, const Entity* entity, Job job) {
    Work* budget = first_come_ > 0 ? &first_come_ : budget_for(place, entity);
    if (budget == nullptr) return;
    const Work free_until = kernel_.work + kFreeWorkPerJob;
    job();
    if (kernel_.work > free_until) *budget -= std::min(*budget, kernel_.work - free_until);
  }
  /// For a line that is oldest first.
  template <class Job>
  void serve(const Entity& entity, Job job) {
    serve(entity.born, &entity, job);
  }

 private:
  static constexpr int kCrowdSquareBits = 6;
  /// More entities than this, in a square and the eight around it, are a crowd.
  static constexpr std::uint32_t kLargestCompany = 64;

  [[nodiscard]] Work* budget_for(std::uint64_t place, const Entity* entity) {
    if (uncrowded_ > 0 && (entity == nullptr || !is_in_crowd(*entity))) return &uncrowded_;
    if (place < turn_) return nullptr;
    if (in_turn_ > 0) return &in_turn_;
    if (next_turn_ == 0) next_turn_ = place;
    return nullptr;
  }

  // Asking the grid would cost each member of a pile as much as the pile is large.
  [[nodiscard]] bool is_in_crowd(const Entity& entity) {
    if (counts_.empty()) {
      counts_.resize(std::bit_ceil(8 * kernel_.entities.size()));
      for (const Entity& other : kernel_.entities) count_near(other, {}) += other.container ? 0 : 1;
    }
    std::uint32_t company = 0;
    for (int square = 0; square < 9; ++square) {
      company += count_near(entity, {square % 3 - 1, square / 3 - 1});
    }
    return company > kLargestCompany;
  }

  [[nodiscard]] std::uint32_t& count_near(const Entity& entity, Point squares_away) {
    const Point pixel = pixel_of(entity.position);
    const auto column = static_cast<std::uint32_t>((pixel.x >> kCrowdSquareBits) + squares_away.x);
    const auto row = static_cast<std::uint32_t>((pixel.y >> kCrowdSquareBits) + squares_away.y);
    const std::uint64_t hash =
        scramble((std::uint64_t{row} << 32 | column) ^ std::uint64_t{entity.position.level} << 48);
    return counts_[static_cast<std::size_t>(hash & (counts_.size() - 1))];
  }

  Kernel& kernel_;
  std::uint64_t& next_turn_;
  std::uint64_t turn_;
  Work first_come_;
  Work uncrowded_;
  Work in_turn_;
  /// How many entities each square of the map has, by a hash of it. Counted when first needed.
  std::vector<std::uint32_t> counts_;
};

}  // namespace sidestep::sim
