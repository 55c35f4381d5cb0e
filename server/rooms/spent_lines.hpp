#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/world/thing.hpp"

namespace sidestep::server {

/// The serialised ServerMessages that announce those of `spent` that are not in `known`. Both are
/// in order of level and then index.
std::vector<std::string> spent_line_messages(std::span<const sim::Line> spent,
                                             std::span<const sim::Line> known, std::uint32_t tick);

}  // namespace sidestep::server
