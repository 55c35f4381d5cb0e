#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/maps/level/feature.hpp"
#include "config/maps/warnings.hpp"
#include "sim/tiles/tile_map.hpp"

namespace sidestep::config {

/// Whether players start here, going by its name, its class, its layer or its `spawn` property.
bool is_spawn(const Feature& feature);

/// Whether it can be landed on from above and passed from the other three sides.
bool is_platform(const Feature& feature, bool is_in_solid_layer);

/// Reads what a feature's properties make its cells do. A property that makes no sense is only a
/// warning, because another game's map may use the same name for something else.
class BehaviourReader {
 public:
  /// Teleporters can lead to `objects`.
  BehaviourReader(const std::vector<Feature>& objects, sim::Size tile, Warnings& warnings);

  /// A kind that is neither named nor solid.
  sim::TileKind read(const Properties& properties);

 private:
  sim::HeadingSet headings(const Properties& properties, const std::string& name);
  sim::TileBehaviour redirect(const Property& heading, const Properties& properties);
  sim::TileBehaviour teleport(const Property& target);

  sim::Size tile_;
  Warnings& warnings_;
  std::map<std::string, const Feature*> by_id_;
  std::map<std::string, const Feature*> by_name_;  ///< Null where several share a name.
  std::map<const Feature*, sim::Point> centres_;
};

}  // namespace sidestep::config
