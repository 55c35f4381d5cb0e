#pragma once

#include <string>

#include "server/core/rate_limiter.hpp"
#include "server/core/refusal.hpp"
#include "server/sessions/client_link.hpp"

namespace sidestep::server {

/// Holds one client to `limits.packets_per_second`.
class PacketLimiter {
 public:
  explicit PacketLimiter(int per_second) : packets_{per_second}, per_second_{per_second} {}

  /// A large packet counts as many. `since` is as for `RateLimiter::spend`.
  [[nodiscard]] bool admits(std::string_view packet, Time now, Time since = Time::max()) {
    return packets_.spend(now, static_cast<int>(1 + packet.size() / (kMaxPayloadBytes + 1)), since);
  }

  [[nodiscard]] Refusal refusal() const {
    return {Cause::kTooManyPackets, "packets came faster than limits.packets_per_second (" +
                                        std::to_string(per_second_) + ")"};
  }

 private:
  RateLimiter packets_;
  int per_second_;
};

}  // namespace sidestep::server
