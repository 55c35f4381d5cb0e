#pragma once

#include <string>
#include <vector>

#include "config/maps/game/catalogue.hpp"
#include "sim/game/tile_map.hpp"

namespace sidestep::config {

/// An object that has a name or an id. Teleporters can lead to it.
struct Mark {
  std::string_view id;
  std::string_view name;
  sim::Box box;
};

/// Where a teleporter says that it leads.
struct TeleporterTarget {
  Place where;
  std::string target;
};

/// A level that has been painted, but not yet joined with the world's others. It points into the
/// text of its files.
struct Draft {
  std::string name;
  /// Until `link_teleporters` has run, a `Teleport`'s x is an index into `links`.
  sim::TileMap map;
  std::vector<TeleporterTarget> links;
  std::vector<Mark> marks;
  std::vector<Thing> things;
  std::shared_ptr<const sim::SectorMap> sectors;  ///< If it has these, it has nothing else.
};

/// Finds where each teleporter leads. One that leads nowhere becomes plain ground, with a warning.
void link_teleporters(std::vector<Draft>& levels, Warnings& warnings);

/// Throws Error if the settings name a kind or a layer that neither they nor the maps have, or a
/// kind of world that the maps do not fit.
sim::Game assemble(std::vector<Draft> levels, sim::LevelId start, Catalogue& catalogue,
                   Warnings& warnings);

}  // namespace sidestep::config
