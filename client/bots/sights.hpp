#pragma once

#include <vector>

#include "client/native/session.hpp"

namespace sidestep::client {

/// Places near a point that are worth walking at: the middles of lines that can be used, and in an
/// isometric world the tops of ladders.
[[nodiscard]] std::vector<sim::Point> sights_near(const Session& session, sim::Point from);

}  // namespace sidestep::client
