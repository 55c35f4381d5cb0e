#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/position.hpp"

namespace sidestep::protocol {

/// Boxes with each side in a list of its own, so that several can be tested at once.
class BoxList {
 public:
  /// A scan may read so many places beyond its last, in these lists and in its marks.
  static constexpr std::uint32_t kSlack = 8;

  enum class Instructions : std::uint8_t { kPortable, kAvx2 };
  /// The quickest that this processor has.
  static const Instructions kBest;

  void resize(std::size_t count) {
    for (std::vector<int>* side : {&lefts_, &tops_, &rights_, &bottoms_})
      side->resize(count + kSlack);
  }

  void set(std::uint32_t at, const sim::Box& box) {
    lefts_[at] = box.left;
    tops_[at] = box.top;
    rights_[at] = box.right;
    bottoms_[at] = box.bottom;
  }

  /// The first of [first, last) that overlaps `area`, and whose place in `marks` is not `mark`; or
  /// `last` if there is none.
  [[nodiscard]] std::uint32_t find_unmarked(std::uint32_t first, std::uint32_t last,
                                            const sim::Box& area, const std::uint16_t* marks,
                                            std::uint16_t mark, Instructions use = kBest) const;

 private:
  struct Scan;

  std::vector<int> lefts_;
  std::vector<int> tops_;
  std::vector<int> rights_;
  std::vector<int> bottoms_;
};

}  // namespace sidestep::protocol
