#pragma once

#include <chrono>
#include <cstdint>

#include "protocol/time.hpp"

namespace sidestep::client {

/// As the C interface counts time.
using Milliseconds = std::chrono::duration<double, std::milli>;

/// As the predictor counts it.
inline std::int64_t microseconds_of(protocol::Time time) {
  return std::chrono::floor<std::chrono::microseconds>(time.time_since_epoch()).count();
}

}  // namespace sidestep::client
