#pragma once

#include <array>
#include <ctime>
#include <string>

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

/// Since the Unix epoch.
inline std::int64_t unix_ms() {
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::floor<std::chrono::milliseconds>(since_epoch).count();
}

/// `format` is strftime's.
inline std::string utc_text(const char* format, std::chrono::system_clock::time_point time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm utc{};
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, gmtime_r(&seconds, &utc))};
}

}  // namespace sidestep::server
