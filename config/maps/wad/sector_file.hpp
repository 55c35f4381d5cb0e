#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/maps/budget.hpp"
#include "config/maps/warnings.hpp"
#include "sim/game/sectors/sector_map.hpp"

namespace sidestep::config {

/// A level of a WAD, or the one that a UDMF text holds.
struct SectorLevel {
  std::string name;
  std::shared_ptr<const sim::SectorMap> map;  ///< It has no fault.
  /// How many the file had; the map keeps neither.
  std::size_t vertexes = 0;
  std::size_t sidedefs = 0;
};

/// Each looks only at how the file starts.
bool is_wad(std::string_view bytes);
bool is_udmf(std::string_view text);

/// Reads a WAD, or else UDMF text. With `only`, gives just the level of that name in any letter
/// case, or the first if it is empty, and does not look at the others. Throws Error.
std::vector<SectorLevel> read_sector_levels(const Source& source,
                                            std::optional<std::string_view> only, Budget& budget,
                                            Warnings& warnings);

}  // namespace sidestep::config
