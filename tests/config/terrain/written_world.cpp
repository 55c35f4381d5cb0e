#include "tests/config/terrain/written_world.hpp"

#include <fmt/core.h>

#include <sstream>

#include "config/settings/load_settings.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::test {

config::MapFile written_world(const std::string& toml, const std::string& map) {
  const TempDir folder;
  folder.write("map", map);
  const std::string file =
      folder.write("game.toml", "[worlds.w]\nmap = 'map'\ntick_rate = 10\n" + toml);
  config::MapFile loaded =
      config::load_maps(config::load_settings({.config = file}, {}).worlds.at(0));
  if (const auto fault = sim::find_fault(loaded.game)) throw std::runtime_error{*fault};
  return loaded;
}

std::string written_fault(const std::string& toml, const std::string& map) {
  try {
    written_world(toml, map);
  } catch (const std::runtime_error& fault) {
    return fault.what();
  }
  return "loaded";
}

std::string listed_properties(const std::string& pairs) {
  std::istringstream words{pairs};
  std::string text = "<properties>";
  for (std::string pair; words >> pair;) {
    const std::size_t equals = pair.find('=');
    text += fmt::format("<property name='{}' value='{}'/>", pair.substr(0, equals),
                        pair.substr(equals + 1));
  }
  return text + "</properties>";
}

std::string listed_tiles(const std::vector<std::string>& tiles) {
  std::string text = "<tileset firstgid='1'>";
  for (std::size_t id = 0; id < tiles.size(); ++id) {
    const std::size_t colon = tiles[id].find(':');
    text += fmt::format("<tile id='{}' type='{}'>{}</tile>", id,
                        colon == std::string::npos ? "" : tiles[id].substr(0, colon),
                        listed_properties(tiles[id].substr(colon + 1)));
  }
  return text + "</tileset>";
}

}  // namespace sidestep::test
