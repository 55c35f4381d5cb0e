#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/game/sectors/sector_map.hpp"

namespace sidestep::protocol {

/// Appends the fields of a SectorMap of world.proto.
void write_sector_map(const sim::SectorMap& map, std::string& out);

/// It has no things or nodes. Nothing if the bytes are damaged, if a field is out of range, or if
/// the map has a fault.
std::optional<sim::SectorMap> read_sector_map(std::string_view bytes);

}  // namespace sidestep::protocol
