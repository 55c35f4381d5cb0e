#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/world/thing.hpp"

namespace sidestep::server {

/// The serialised ServerMessages that announce these tiles. Each is of a modest size.
std::vector<std::string> tile_change_messages(std::span<const sim::Tile> tiles, std::uint32_t tick);

}  // namespace sidestep::server
