#include "sim/kernel/sorted_list.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/core/random.hpp"
#include "tests/sim/allocations.hpp"

namespace sidestep::sim {
namespace {

struct Numbered {
  int key = 0;
  int number = 0;
};

/// Counts how often any is copied or moved.
struct Tallied {
  Tallied() = default;
  explicit Tallied(int its_key) : key{its_key} {}
  Tallied(const Tallied& other) : key{other.key} { ++copies; }
  Tallied& operator=(const Tallied& other) {
    ++copies;
    if (this != &other) key = other.key;
    return *this;
  }

  int key = 0;
  static inline std::int64_t copies = 0;
};

TEST(SortedList, KeepsTheOrderOfASortedVector) {
  Random random{1};
  SortedList<Numbered> list;
  std::vector<Numbered> plain;
  for (int turn = 0; turn < 12000; ++turn) {
    const int key = random.between(0, 200);
    const auto expected = std::ranges::lower_bound(plain, key, {}, &Numbered::key);
    const Numbered* found = list.at(list.first_from(key));
    ASSERT_EQ(found ? found->number : -1, expected == plain.end() ? -1 : expected->number) << turn;
    if (random.between(0, 9) < (turn / 2000 % 2 == 0 ? 7 : 1)) {
      list.insert({key, turn});
      plain.insert(expected, {key, turn});
    } else if (found) {
      list.erase(list.first_from(key));
      plain.erase(expected);
    }
    ASSERT_EQ(list.empty(), plain.empty());
  }
}

TEST(SortedList, AChangeToALongListMovesFewItemsAndAWarmOneAllocatesNothing) {
  constexpr int kCount = 5000;
  SortedList<Tallied> list;
  const auto fill_and_drain = [&] {
    for (int key = kCount; key > 0; --key) list.insert(Tallied{key});
    while (!list.empty()) list.erase(list.first_from(0));
  };
  Tallied::copies = 0;
  fill_and_drain();
  EXPECT_LT(Tallied::copies, 128 * kCount);
  EXPECT_EQ(bytes_allocated_by(fill_and_drain), 0U);
}

}  // namespace
}  // namespace sidestep::sim
