#pragma once

#include "config/maps/tiled/tiled_map.hpp"

namespace sidestep::config {

/// Where an object is drawn, from the top corner of cell (0, 0). It must not be a tile object.
Figure drawn_figure(const TiledObject& object, const TiledGrid& grid);

/// The object on the ground, with what it inherits from its tile.
Feature place_object(TiledObject object, const Layer& layer, const TiledGrid& grid, Budget& budget);

/// The tile on the ground, from the top-left of its cell.
Feature place_tile(const TileUse& use, const Layer& layer, const TiledGrid& grid, Budget& budget,
                   const Place& where);

}  // namespace sidestep::config
