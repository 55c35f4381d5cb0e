#pragma once

#include <iosfwd>

#include "config/maps/load_map.hpp"

namespace sidestep::config {

/// For people: the rules and why, and each level in figures and, if it is small, in characters.
void write_map_text(std::ostream& out, const MapFile& file);

/// For scripts; docs/maps.md lists the fields.
void write_map_json(std::ostream& out, const MapFile& file);

/// Walls, triggers, areas, entities and spawns, with the levels one under another.
void write_map_svg(std::ostream& out, const MapFile& file);

}  // namespace sidestep::config
