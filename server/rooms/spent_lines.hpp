#pragma once

#include <span>
#include <vector>

#include "server/sessions/outbox.hpp"
#include "sim/kernel/thing.hpp"

namespace sidestep::server {

/// The messages that announce those of `spent` that are not in `known`. Both are
/// in order of level and then index.
std::vector<SharedMessage> spent_line_messages(std::span<const sim::Line> spent,
                                               std::span<const sim::Line> known,
                                               std::uint32_t tick);

}  // namespace sidestep::server
