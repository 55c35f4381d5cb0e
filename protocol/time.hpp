#pragma once

#include <chrono>

namespace sidestep::protocol {

/// Nothing in `protocol` reads a clock. Callers pass the time in, so tests can make it up.
using Time = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;

}  // namespace sidestep::protocol
