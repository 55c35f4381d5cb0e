#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "server/store/events.hpp"

namespace sidestep::server {

/// Those of Standard Webhooks, for an attempt that is made now.
std::vector<std::string> signed_headers(const Delivery& delivery,
                                        std::span<const std::uint8_t> key);

}  // namespace sidestep::server
