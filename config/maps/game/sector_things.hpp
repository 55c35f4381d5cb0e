#pragma once

#include "config/maps/game/catalogue.hpp"

namespace sidestep::config {

/// Places an entity for each thing of a sector level whose type is in a kind's `thing_types`.
/// Throws Error if two kinds have one type.
void place_sector_things(sim::Game& game, sim::LevelId level, const Catalogue& catalogue);

}  // namespace sidestep::config
