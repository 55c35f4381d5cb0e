#pragma once

#include <cstdint>

namespace sidestep::server {

struct ProcessUsage {
  double cpu_seconds = 0;
  std::uint64_t resident_bytes = 0;
  std::uint64_t virtual_bytes = 0;
  std::uint64_t open_descriptors = 0;
  std::uint64_t max_descriptors = 0;
};

/// What this process is using now. A figure that the system will not give is 0.
ProcessUsage process_usage();

}  // namespace sidestep::server
