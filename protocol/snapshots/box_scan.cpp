#include "protocol/snapshots/box_scan.hpp"

#include <algorithm>
#include <bit>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace sidestep::protocol {

struct BoxList::Scan {
  [[nodiscard]] std::uint32_t portable(std::uint32_t first, std::uint32_t last) const {
    for (std::uint32_t at = first; at < last; ++at) {
      const sim::Box box{boxes.lefts_[at], boxes.tops_[at], boxes.rights_[at], boxes.bottoms_[at]};
      // One branch that is seldom taken, and not two that cannot be foreseen.
      if (int{sim::overlaps(box, area)} + int{marks[at] != mark} == 2) return at;
    }
    return last;
  }

#ifdef __x86_64__
  [[gnu::target("avx2")]] static __m256i load(const std::vector<int>& side, std::uint32_t at) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&side[at]));
  }

  [[nodiscard, gnu::target("avx2")]] std::uint32_t avx2(std::uint32_t first,
                                                        std::uint32_t last) const {
    const __m256i left = _mm256_set1_epi32(area.left);
    const __m256i top = _mm256_set1_epi32(area.top);
    const __m256i right = _mm256_set1_epi32(area.right);
    const __m256i bottom = _mm256_set1_epi32(area.bottom);
    const __m256i marked = _mm256_set1_epi32(mark);
    for (std::uint32_t at = first; at < last; at += kSlack) {
      const __m256i overlap = _mm256_cmpgt_epi32(right, load(boxes.lefts_, at)) &
                              _mm256_cmpgt_epi32(load(boxes.rights_, at), left) &
                              _mm256_cmpgt_epi32(bottom, load(boxes.tops_, at)) &
                              _mm256_cmpgt_epi32(load(boxes.bottoms_, at), top);
      const __m256i their_marks =
          _mm256_cvtepu16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(marks + at)));
      const __m256i wanted = overlap & ~_mm256_cmpeq_epi32(their_marks, marked);
      const auto found = static_cast<unsigned>(_mm256_movemask_ps(_mm256_castsi256_ps(wanted)));
      if (found != 0) return std::min(at + std::countr_zero(found), last);
    }
    return last;
  }
#endif

  const BoxList& boxes;
  const sim::Box& area;
  const std::uint16_t* marks;
  std::uint16_t mark;
};

const BoxList::Instructions BoxList::kBest = [] {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2")) return Instructions::kAvx2;
#endif
  return Instructions::kPortable;
}();

std::uint32_t BoxList::find_unmarked(std::uint32_t first, std::uint32_t last, const sim::Box& area,
                                     const std::uint16_t* marks, std::uint16_t mark,
                                     [[maybe_unused]] Instructions use) const {
  const Scan scan{*this, area, marks, mark};
#ifdef __x86_64__
  if (use == Instructions::kAvx2) return scan.avx2(first, last);
#endif
  return scan.portable(first, last);
}

}  // namespace sidestep::protocol
