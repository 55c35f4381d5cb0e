#pragma once

#include <string>
#include <vector>

#include "config/maps/load_map.hpp"

namespace sidestep::test {

/// A world at 10 Hz. `toml` starts on line 4, inside its table.
config::MapFile written_world(const std::string& toml, const std::string& map);

/// The message that it is refused with; "loaded" if it is not.
std::string written_fault(const std::string& toml, const std::string& map);

/// A <properties> element, from "name=value name=value".
std::string listed_properties(const std::string& pairs);

/// A tileset from global id 1, with a tile for each of those lists. A class comes before a colon.
std::string listed_tiles(const std::vector<std::string>& tiles);

}  // namespace sidestep::test
