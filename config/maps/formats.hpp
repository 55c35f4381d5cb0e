#pragma once

#include "config/maps/load_map.hpp"
#include "config/maps/loading.hpp"

namespace sidestep::config {

// Each of these fills in the format, the orientation, the tile size and the levels, whose
// maps it leaves in the drafts of `loading`.

MapFile load_tiled(const Node& root, Loading& loading);
MapFile load_ldtk(const Node& root, Loading& loading);
MapFile load_dmm(const Source& source, Loading& loading);

}  // namespace sidestep::config
