#pragma once

#include <algorithm>
#include <cstdint>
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
  WorkQueue(Kernel& kernel, std::uint64_t& turn, Work budget = kUsualBudget);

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
  [[nodiscard]] Work* budget_for(std::uint64_t place, const Entity* entity);
  [[nodiscard]] bool is_in_crowd(const Entity& entity);
  [[nodiscard]] std::uint32_t& count_near(const Entity& entity, Point squares_away);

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
