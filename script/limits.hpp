#pragma once

#include <cstdint>

namespace sidestep::script {

/// Of one script. The settings call them limits.script_instructions, and so on.
struct Limits {
  std::int64_t instructions = 1'000'000;  ///< For one handler, with all that it sets off.
  std::int64_t instructions_per_tick = 5'000'000;
  std::int64_t memory_bytes = 16 << 20;
  std::int64_t data_bytes = 4 << 20;   ///< All that it has saved with the world.
  std::int64_t state_bytes = 3 << 20;  ///< One table that clients see, weighed as data is.
  std::int64_t save_bytes = 1 << 20;   ///< limits.save_bytes: one save, weighed likewise.
  double seconds = 1;                  ///< CPU time in one tick.
};

}  // namespace sidestep::script
