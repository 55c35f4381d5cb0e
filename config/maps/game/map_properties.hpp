#pragma once

#include <string>
#include <vector>

#include "config/maps/level/properties.hpp"
#include "config/maps/warnings.hpp"
#include "config/settings/setting.hpp"
#include "sim/core/value.hpp"

namespace sidestep::config {

/// Assigns each property that has the name of a setting. One that makes no sense is only a warning,
/// because another game's map may use the same name for something else. Returns a text that is the
/// same for two sets of properties only if they assign the same.
std::string apply_properties(const std::vector<Setting>& table, const Properties& properties,
                             Warnings& warnings);

/// Adds the properties as a script sees them: under their names as written, with their types, and
/// with the members of classes and lists in tables.
void add_plain_data(sim::Table& table, const Properties& properties, Warnings& warnings);

/// The same for a kind of tile or an area; see sim/game/map_properties.hpp. As for an entity, one
/// that replaces a public property is public too.
void add_map_properties(sim::Table& table, const Properties& properties, Warnings& warnings);

}  // namespace sidestep::config
