#pragma once

#include <cstdint>

namespace sidestep::server {

/// Raises the process's limit on open descriptors as far as it may go, and returns that limit.
std::uint64_t raise_descriptor_limit();

}  // namespace sidestep::server
