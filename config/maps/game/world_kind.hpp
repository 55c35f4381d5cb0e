#pragma once

#include <filesystem>

#include "config/settings/settings.hpp"

namespace sidestep::config {

/// What a map file says of how it is to be played.
enum class MapSort { kSquare, kIsometric, kSectors };

/// The world's own kind, or else the one that the map suggests.
sim::WorldKind kind_for(const WorldSettings& world, MapSort map);

/// Throws an Error that starts with `map` if a world of that kind cannot have such a map.
void check_kind(const WorldSettings& world, sim::WorldKind kind, MapSort sort,
                const std::filesystem::path& map);

}  // namespace sidestep::config
