#pragma once

#include "server/core/time.hpp"

namespace sidestep::server {

/// What the calling thread has used.
[[nodiscard]] Duration thread_cpu_time();

/// For the rest of its life, the calling thread gets about a tenth of the others' share.
void lower_thread_priority();

}  // namespace sidestep::server
