#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/maps/budget.hpp"
#include "config/maps/wad/directory.hpp"
#include "sim/game/sectors/sector_map.hpp"

namespace sidestep::config {

/// What all the parts of reading one level share.
struct LevelReading {
  Place file;
  std::string name;
  Budget& budget;
  Warnings& warnings;

  /// Each names the level. The first two throw Error.
  [[noreturn]] void fail(const std::string& problem) const {
    file.fail("level {}: {}", name, problem);
  }
  [[noreturn]] void fail(std::string_view lump, std::size_t record,
                         const std::string& problem) const {
    file.fail("level {}, {} record {}: {}", name, lump, record, problem);
  }
  void warn(const std::string& problem) const { warnings.add(file, "level {}: {}", name, problem); }
};

struct Linedef {
  std::size_t from = 0;
  std::size_t to = 0;
  std::optional<std::size_t> front;
  std::optional<std::size_t> back;
  std::uint16_t flags = 0;
  std::uint16_t special = 0;
  std::uint16_t tag = 0;
};

/// A level as both formats have it, with its indexes not yet checked.
struct LevelRecords {
  std::vector<sim::sectors::Vertex> vertexes;
  std::vector<std::size_t> sidedefs;  ///< The sector of each.
  std::vector<Linedef> linedefs;
  std::vector<sim::sectors::MapSector> sectors;
  std::vector<sim::sectors::MapThing> things;
  /// Only UDMF text has these.
  std::vector<Place> linedef_places;
  std::vector<Place> sidedef_places;
};

/// "its `role` is 9, but the level's `plural` go from 0 to 3".
std::string out_of_range(std::string_view role, std::size_t index, std::string_view plural,
                         std::size_t count);

LevelRecords read_binary_records(const WadLevel& lumps, const LevelReading& reading);
LevelRecords read_udmf_records(const Source& text, const LevelReading& reading);

/// Empty if the level has none, or none that we can use. Throws Error if they are broken.
std::vector<sim::sectors::MapNode> read_nodes(const WadLevel& lumps, const sim::SectorMap& map,
                                              const LevelReading& reading);

}  // namespace sidestep::config
