#pragma once

#include <chrono>

#include "protocol/time.hpp"

namespace sidestep::server {

using protocol::Duration;
using protocol::Time;

constexpr Duration from_seconds(double seconds) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>{seconds});
}

constexpr double to_seconds(Duration duration) {
  return std::chrono::duration<double>{duration}.count();
}

}  // namespace sidestep::server
