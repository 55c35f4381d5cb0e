#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/game/tile_map.hpp"

namespace sidestep::protocol {

/// Appends the fields of a TileMap of world.proto.
void write_map(const sim::TileMap& map, std::string& out);

/// `areas` is how many the game has. The map's memory is taken from `bytes_left`. Nothing if the
/// bytes are damaged, if a field is out of range, or if too little is left.
std::optional<sim::TileMap> read_map(std::string_view bytes, std::size_t areas,
                                     std::size_t& bytes_left);

}  // namespace sidestep::protocol
