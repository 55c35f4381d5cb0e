#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <set>

#include "config/files/unicode.hpp"
#include "config/maps/level/properties.hpp"
#include "config/maps/raster/outline.hpp"
#include "sim/game/tile_map.hpp"

namespace sidestep::config {

struct Layer {
  std::string_view name;
  /// Folded: its name, its groups' names, and each of those with the path to it, as in
  /// "town/walls".
  std::set<std::string> aliases;
  Properties properties;  ///< With those of its groups.
  /// In pixels, with its groups' offsets. On an isometric map it is height, and moves nothing.
  Vec offset;
  int elevation = 0;  ///< In an isometric world, the height of the floor that its tiles make.
};

/// A tile or an object of any format, as the rules and the level builder see it.
struct Feature {
  enum class Sort { kTile, kIntGridValue, kTurf, kObject, kTileObject, kAtom, kArea };

  Sort sort = Sort::kObject;
  Place where;
  const Layer* layer = nullptr;  ///< DMM has none.
  std::string_view id;           ///< An object's id, or the number of an IntGrid value.
  std::string_view name;
  std::string_view type;  ///< Its class, LDtk identifier or BYOND path.
  Properties properties;
  /// Never empty. A Tiled or LDtk object's is in the level's pixels; any other counts from its
  /// cell.
  Figure area;
  Figure shapes;   ///< If there are any, they are what is solid, and not the area.
  Transform flip;  ///< How a tile is mirrored or turned on the ground, about its centre.
  /// What its `path` property refers to, if anything: a line, or a polygon for a round trip.
  std::optional<Outline> route;

  [[nodiscard]] bool is_object() const {
    return sort == Sort::kObject || sort == Sort::kTileObject;
  }
  /// Whether it stands on the ground, and is not the ground itself.
  [[nodiscard]] bool is_thing() const { return is_object() || sort == Sort::kAtom; }
};

/// Only the letters count, so "Spawn Point", "spawn_point" and "SpawnPoint2" are one name.
inline bool is_one_of(std::string_view name, std::initializer_list<std::string_view> words) {
  if (name.empty() || name.size() > 40) return false;
  std::string letters = fold(name);
  std::erase_if(letters,
                [](char c) { return is_decimal_digit(c) || c == ' ' || c == '_' || c == '-'; });
  return std::ranges::find(words, letters) != words.end();
}

inline bool is_spawn_name(std::string_view name) {
  return is_one_of(name, {"spawn", "spawnpoint", "playerspawn", "playerspawnpoint", "playerstart",
                          "start", "startpoint", "startposition", "player", "mainplayer", "hero"});
}

/// Whether players start here, going by its name, its class, its layer or its `spawn` property.
inline bool is_spawn(const Feature& feature) {
  if (const Property* said = find_property(feature.properties, "spawn")) return said->is_true();
  if (!feature.layer) {
    return is_spawn_name(feature.type.substr(feature.type.rfind('/') + 1)) ||
           feature.type.starts_with("/obj/effect/landmark/start/");
  }
  return is_spawn_name(feature.type) || is_spawn_name(feature.name) ||
         is_one_of(feature.layer->name, {"spawn", "spawns", "spawnpoints", "playerspawns"});
}

/// Why nobody could stand on that pixel, such as "inside a wall"; empty if they could.
inline std::string fault_of_place(const sim::TileMap& map, sim::Point pixel) {
  if (!map.contains(sim::cell_of(pixel, map.tile))) return "outside the map";
  return map.hits_wall(sim::box_at(pixel, {1, 1})) ? "inside a wall" : "";
}

}  // namespace sidestep::config
