#pragma once

#include <optional>

#include "protocol/proto/world.pb.h"
#include "sim/tiles/tile_map.hpp"

namespace sidestep::protocol {

void write_map(const sim::TileMap& map, v1::TileMap& out);

/// Nothing if a field is out of range, or if the map would take more than `max_bytes` of memory.
std::optional<sim::TileMap> read_map(const v1::TileMap& data, std::size_t max_bytes);

}  // namespace sidestep::protocol
