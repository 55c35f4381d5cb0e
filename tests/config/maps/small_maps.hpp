#pragma once

#include <string>
#include <utility>
#include <vector>

#include "config/maps/load_map.hpp"

namespace sidestep::test {

/// A map's text, with whatever else it takes to load it.
struct MapCase {
  std::string text;
  std::vector<std::string> rules;
  std::vector<std::pair<std::string, std::string>> files;  ///< By path from the map's folder.
  config::MapLimits limits;
};

/// Saves it as "map", with no extension, and loads it.
config::MapFile load(const MapCase& map);

/// The message that it is refused with, from the file's name on; "loaded" if it is not.
std::string refusal(const MapCase& map);

/// All the warnings, a line each.
std::string warnings_of(const config::MapFile& file);

/// An orthogonal map of 4 by 3 cells of 4 pixels, unless `attributes` say otherwise.
std::string tmx(const std::string& body, const std::string& attributes = "");
std::string tile_layer(const std::string& name, const std::string& csv,
                       const std::string& inside = "");
std::string object_layer(const std::string& name, const std::string& objects);
std::string property(const std::string& name, const std::string& value);

/// Rows joined by '/': '#' solid, '+' solid in part, '=' one-way, 'R', 'T' and 'C' triggers, '.'
/// open.
std::string cell_picture(const config::Level& level);

/// The same for each pixel of `box`, with '#' and '.' only.
std::string pixel_picture(const config::Level& level, const sim::Box& box);

/// "left,top,right,bottom" of the solid pixels, with " filled" if they are all of that box.
std::string solid_extent(const config::Level& level);

/// `Level::solid_tiles` as "x,y x,y".
std::string solid_tiles(const config::Level& level);

}  // namespace sidestep::test
