#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "protocol/time.hpp"

namespace sidestep::client {

/// Counts durations to a tenth of a millisecond. Any over a minute counts as a minute.
class Histogram {
 public:
  void add(protocol::Duration duration) {
    const auto bucket = static_cast<std::size_t>(
        std::clamp<std::int64_t>(duration / kBucket, 0, std::chrono::minutes{1} / kBucket));
    if (bucket >= counts_.size()) counts_.resize(bucket + 1);
    ++counts_[bucket];
    ++total_;
  }

  /// The least value that `percent` of the samples do not exceed; 0 if there are none.
  [[nodiscard]] double percentile_ms(unsigned percent) const {
    std::uint64_t seen = 0;
    for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
      seen += counts_[bucket];
      if (seen * 100 >= total_ * percent) return static_cast<double>(bucket) / 10;
    }
    return 0;
  }

 private:
  static constexpr std::chrono::microseconds kBucket{100};

  std::vector<std::uint64_t> counts_;
  std::uint64_t total_ = 0;
};

}  // namespace sidestep::client
