#pragma once

#include <cstdint>

namespace sidestep::config {

/// A map past one of these is refused. The settings are `limits.map_file_bytes` and so on.
struct MapLimits {
  std::int64_t file_bytes = std::int64_t{64} << 20;
  std::int64_t unpacked_bytes = std::int64_t{128} << 20;
  std::int64_t cells = std::int64_t{4096} * 4096;
  int nesting = 64;
};

}  // namespace sidestep::config
