#include "tests/support/lossy_link.hpp"

#include <utility>

namespace sidestep::test {

LossyLink::LossyLink(std::uint64_t seed, const LinkConditions& conditions)
    : conditions_{conditions}, random_{seed} {}

void LossyLink::send(std::span<const std::uint8_t> datagram, Time now) {
  if (happens(conditions_.loss)) return;
  for (int copies = happens(conditions_.duplicates) ? 2 : 1; copies > 0; --copies) {
    const std::chrono::milliseconds jitter(random_() % (conditions_.jitter.count() + 1));
    in_flight_.emplace(now + conditions_.delay + jitter,
                       Datagram{datagram.begin(), datagram.end()});
  }
}

std::vector<LossyLink::Datagram> LossyLink::receive(Time now) {
  std::vector<Datagram> arrived;
  while (!in_flight_.empty() && in_flight_.begin()->first <= now) {
    arrived.push_back(std::move(in_flight_.extract(in_flight_.begin()).mapped()));
  }
  return arrived;
}

bool LossyLink::happens(double chance) {
  // The standard distributions differ between libraries, and a seed must mean the same everywhere.
  return static_cast<double>(random_() >> 11) * 0x1p-53 < chance;
}

}  // namespace sidestep::test
