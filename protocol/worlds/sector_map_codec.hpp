#pragma once

#include <optional>

#include "protocol/proto/world.pb.h"
#include "sim/game/sectors/sector_map.hpp"

namespace sidestep::protocol {

void write_sector_map(const sim::SectorMap& map, v1::SectorMap& out);

/// It has no things or nodes. Nothing if a field is out of range, or if the map has a fault.
std::optional<sim::SectorMap> read_sector_map(const v1::SectorMap& data);

}  // namespace sidestep::protocol
