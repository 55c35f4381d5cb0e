#include "protocol/snapshots/box_scan.hpp"

#include <gtest/gtest.h>

#include <random>

namespace sidestep::protocol {
namespace {

TEST(BoxList, FindsTheSameWithAnyInstructions) {
  constexpr std::uint32_t kCount = 50;
  std::mt19937 random{1};
  const auto any_box = [&] {
    const auto number = [&](unsigned count) { return static_cast<int>(random() % count); };
    return sim::box_at({number(20) - 10, number(20) - 10}, {1 + number(6), 1 + number(6)});
  };
  for (int round = 0; round < 2000; ++round) {
    std::vector<sim::Box> boxes;
    std::vector<std::uint16_t> marks(kCount + BoxList::kSlack);
    BoxList list;
    list.resize(kCount);
    for (std::uint32_t at = 0; at < kCount; ++at) {
      list.set(at, boxes.emplace_back(any_box()));
      marks[at] = static_cast<std::uint16_t>(0xFFFE + random() % 2);
    }
    const sim::Box area = any_box();
    const auto last = static_cast<std::uint32_t>(random() % (kCount + 1));
    const auto first = static_cast<std::uint32_t>(random() % (last + 1));
    std::uint32_t expected = first;
    while (expected < last && (marks[expected] == 0xFFFF || !overlaps(boxes[expected], area))) {
      ++expected;
    }
    for (const auto use : {BoxList::Instructions::kPortable, BoxList::kBest}) {
      ASSERT_EQ(list.find_unmarked(first, last, area, marks.data(), 0xFFFF, use), expected)
          << round;
    }
  }
}

}  // namespace
}  // namespace sidestep::protocol
