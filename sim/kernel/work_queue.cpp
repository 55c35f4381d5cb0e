#include "sim/kernel/work_queue.hpp"

#include <bit>
#include <utility>

#include "sim/core/random.hpp"

namespace sidestep::sim {
namespace {

constexpr int kCrowdSquareBits = 6;
/// More entities than this, in a square and the eight around it, are a crowd.
constexpr std::uint32_t kLargestCompany = 64;

}  // namespace

WorkQueue::WorkQueue(Kernel& kernel, std::uint64_t& turn, Work budget)
    : kernel_{kernel},
      next_turn_{turn},
      turn_{std::exchange(turn, 0)},
      first_come_{budget},
      uncrowded_{budget},
      in_turn_{budget} {}

Work* WorkQueue::budget_for(std::uint64_t place, const Entity* entity) {
  if (uncrowded_ > 0 && (entity == nullptr || !is_in_crowd(*entity))) return &uncrowded_;
  if (place < turn_) return nullptr;
  if (in_turn_ > 0) return &in_turn_;
  if (next_turn_ == 0) next_turn_ = place;
  return nullptr;
}

// Asking the grid would cost each member of a pile as much as the pile is large.
bool WorkQueue::is_in_crowd(const Entity& entity) {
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

std::uint32_t& WorkQueue::count_near(const Entity& entity, Point squares_away) {
  const Point pixel = pixel_of(entity.position);
  const auto column = static_cast<std::uint32_t>((pixel.x >> kCrowdSquareBits) + squares_away.x);
  const auto row = static_cast<std::uint32_t>((pixel.y >> kCrowdSquareBits) + squares_away.y);
  const std::uint64_t hash =
      scramble((std::uint64_t{row} << 32 | column) ^ std::uint64_t{entity.position.level} << 48);
  return counts_[static_cast<std::size_t>(hash & (counts_.size() - 1))];
}

}  // namespace sidestep::sim
