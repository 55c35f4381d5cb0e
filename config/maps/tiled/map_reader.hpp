#pragma once

#include "config/maps/loading.hpp"
#include "config/maps/tiled/asset_reader.hpp"
#include "config/maps/tiled/tiled_map.hpp"

namespace sidestep::config {

/// The result points into `assets` and into the documents of `loading`. Throws Error.
TiledMap read_tiled_map(const Node& root, AssetReader& assets, Loading& loading);

}  // namespace sidestep::config
