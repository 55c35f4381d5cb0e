#pragma once

#include <optional>
#include <vector>

#include "sim/kernel/thing.hpp"
#include "sim/sectors/room/live_sectors.hpp"

// Rays and boxes against lines and sectors.
namespace sidestep::sim {

/// The first line, floor or ceiling on the ray. One that is longer than any map is cut short.
[[nodiscard]] std::optional<RayHit> first_wall_on(const LiveSectors& live, const Ray& ray);

/// The lines that pass through the box, in rising order.
[[nodiscard]] std::vector<Line> lines_in(const LiveSectors& live, const Box& box, LevelId level);

/// Nothing outside the map.
[[nodiscard]] std::optional<Sector> sector_under(const LiveSectors& live, const Position& point);

/// Whether the box is outside the map, or over a line with one side or no gap.
[[nodiscard]] bool hits_sector_wall(const LiveSectors& live, const Box& box, LevelId level);

}  // namespace sidestep::sim
