#pragma once

#include <optional>

#include "protocol/proto/world.pb.h"
#include "sim/game/tile_map.hpp"

namespace sidestep::protocol {

void write_map(const sim::TileMap& map, v1::TileMap& out);

/// `areas` is how many the game has. The map's memory is taken from `bytes_left`. Nothing if a
/// field is out of range, or if too little is left.
std::optional<sim::TileMap> read_map(const v1::TileMap& data, std::size_t areas,
                                     std::size_t& bytes_left);

}  // namespace sidestep::protocol
