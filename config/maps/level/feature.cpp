#include "config/maps/level/feature.hpp"

#include <algorithm>

#include "config/files/unicode.hpp"

namespace sidestep::config {
namespace {

bool is_spawn_name(std::string_view name) {
  return is_one_of(name, {"spawn", "spawnpoint", "playerspawn", "playerspawnpoint", "playerstart",
                          "start", "startpoint", "startposition", "player", "mainplayer", "hero"});
}

}  // namespace

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> words) {
  if (name.empty() || name.size() > 40) return false;
  std::string letters = fold(name);
  std::erase_if(letters,
                [](char c) { return is_decimal_digit(c) || c == ' ' || c == '_' || c == '-'; });
  return std::ranges::find(words, letters) != words.end();
}

bool is_spawn(const Feature& feature) {
  if (const Property* said = find_property(feature.properties, "spawn")) return said->is_true();
  if (!feature.layer) {
    return is_spawn_name(feature.type.substr(feature.type.rfind('/') + 1)) ||
           feature.type.starts_with("/obj/effect/landmark/start/");
  }
  return is_spawn_name(feature.type) || is_spawn_name(feature.name) ||
         is_one_of(feature.layer->name, {"spawn", "spawns", "spawnpoints", "playerspawns"});
}

std::string fault_of_place(const sim::TileMap& map, sim::Point pixel) {
  if (!map.contains(sim::cell_of(pixel, map.tile))) return "outside the map";
  return map.hits_wall(sim::box_at(pixel, {1, 1})) ? "inside a wall" : "";
}

}  // namespace sidestep::config
