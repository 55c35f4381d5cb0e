#pragma once

#include <fmt/core.h>

#include "config/maps/load_map.hpp"
#include "config/settings/load_settings.hpp"
#include "tests/config/maps/small_maps.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::test {

using Pairs = std::vector<std::pair<std::string, std::string>>;

/// A world at 10 Hz. `toml` starts on line 4, inside its table.
inline config::MapFile world_of(const std::string& toml, const std::string& map,
                                const Pairs& files = {}) {
  const TempDir folder;
  folder.write("map", map);
  for (const auto& [name, text] : files) folder.write(name, text);
  const std::string file =
      folder.write("game.toml", "[worlds.w]\nmap = 'map'\ntick_rate = 10\n" + toml);
  return config::load_maps(config::load_settings({.config = file}, {}).worlds.at(0));
}

inline std::string fault_of(const std::string& toml, const std::string& map,
                            const Pairs& files = {}) {
  try {
    world_of(toml, map, files);
  } catch (const std::runtime_error& fault) {
    return fault.what();
  }
  return "loaded";
}

/// 4 by 3 cells of 16 pixels, of which the last is a wall.
inline std::string room(const std::string& objects,
                        const std::string& more = "<tileset firstgid='1'/>") {
  return tmx(more + tile_layer("Walls", "0,0,0,0, 0,0,0,0, 0,0,0,1") + object_layer("L", objects),
             "tilewidth='16' tileheight='16'");
}

inline std::string object(const std::string& attributes, const Pairs& properties = {}) {
  std::string text = "<object " + attributes + "><properties>";
  for (const auto& [name, value] : properties) {
    text += fmt::format("<property name='{}' value='{}'/>", name, value);
  }
  return text + "</properties></object>";
}

inline std::string shown(const sim::Value& value) {
  if (value.boolean()) return *value.boolean() ? "true" : "false";
  if (value.integer()) return std::to_string(*value.integer());
  if (value.real()) return fmt::format("{}", value.real()->number());
  if (value.string()) return '"' + *value.string() + '"';
  std::string text;
  for (const auto& [key, member] : *value.table()) {
    text += (text.empty() ? "" : " ") +
            std::visit([](const auto& k) { return fmt::format("{}", k); }, key) + '=' +
            shown(member);
  }
  return '{' + text + '}';
}

}  // namespace sidestep::test
