#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/game/game.hpp"

namespace sidestep::config {

struct SpecialCount {
  std::uint16_t special = 0;
  std::size_t lines = 0;
};

/// In the map's own coordinates.
struct SectorFigures {
  std::array<std::int64_t, 4> extent{};  ///< West, south, east and north.
  int lowest = 0;                        ///< Of the floors, as is `highest`.
  int highest = 0;
  std::optional<sim::sectors::MapThing> start;
  sim::sectors::SectorId start_sector = sim::sectors::kNoSector;
  std::vector<SpecialCount> specials;  ///< The commonest first.
};

SectorFigures figures_of(const sim::Level& level);

struct LegendEntry {
  std::string_view name;
  std::string_view colour;
};

std::span<const LegendEntry> sector_legend();

/// Writes SVG in a room's coordinates, where `dot` is one pixel of the page.
void draw_sectors(std::ostream& out, const sim::Level& level, double dot);

}  // namespace sidestep::config
