#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "config/maps/level/feature.hpp"
#include "sim/game/tile_map.hpp"

namespace sidestep::config {

/// Only the letters count, so "Spawn Point", "spawn_point" and "SpawnPoint2" are one name.
bool is_one_of(std::string_view name, std::initializer_list<std::string_view> words);

/// Whether players start here, going by its name, its class, its layer or its `spawn` property.
bool is_spawn(const Feature& feature);

/// Why nobody could stand on that pixel, such as "inside a wall"; empty if they could.
std::string fault_of_place(const sim::TileMap& map, sim::Point pixel);

}  // namespace sidestep::config
