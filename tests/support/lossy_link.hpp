#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <random>
#include <span>
#include <vector>

namespace sidestep::test {

struct LinkConditions {
  double loss = 0;        ///< The chance that a datagram is dropped.
  double duplicates = 0;  ///< The chance that one which is not dropped arrives twice.
  std::chrono::milliseconds delay{0};
  std::chrono::milliseconds jitter{0};  ///< Up to this is added to each delay, which reorders.
};

inline constexpr LinkConditions kBadLink{.loss = 0.25,
                                         .duplicates = 0.1,
                                         .delay = std::chrono::milliseconds{20},
                                         .jitter = std::chrono::milliseconds{80}};

/// One direction of a pretend network. The same seed and calls give the same arrivals.
class LossyLink {
 public:
  using Time = std::chrono::steady_clock::time_point;
  using Datagram = std::vector<std::uint8_t>;

  LossyLink(std::uint64_t seed, const LinkConditions& conditions);

  /// Applies to what is sent from now on.
  void set_conditions(const LinkConditions& conditions) { conditions_ = conditions; }

  void send(std::span<const std::uint8_t> datagram, Time now);

  /// Takes what has arrived by `now`, earliest first.
  std::vector<Datagram> receive(Time now);

 private:
  bool happens(double chance);

  LinkConditions conditions_;
  std::mt19937_64 random_;
  std::multimap<Time, Datagram> in_flight_;
};

}  // namespace sidestep::test
