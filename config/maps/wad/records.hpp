#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/maps/wad/directory.hpp"
#include "config/maps/wad/sector_file.hpp"

namespace sidestep::config {

/// What all the parts of reading one level share.
struct LevelReading {
  Place file;
  std::string name;
  Budget& budget;
  Warnings& warnings;

  /// Each names the level. The first two throw Error.
  [[noreturn]] void fail(const std::string& problem) const;
  [[noreturn]] void fail(std::string_view lump, std::size_t record,
                         const std::string& problem) const;
  void warn(const std::string& problem) const;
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
};

/// Must throw. `lump` is "LINEDEFS" or "SIDEDEFS".
using RecordFault =
    std::function<void(std::string_view lump, std::size_t record, const std::string& problem)>;

/// "its `role` is 9, but the level's `plural` go from 0 to 3".
std::string out_of_range(std::string_view role, std::size_t index, std::string_view plural,
                         std::size_t count);

/// The map that the records describe, with no nodes and no fault.
sim::SectorMap join_records(const LevelRecords& records, const LevelReading& reading,
                            const RecordFault& fault);

SectorLevel read_binary_level(const WadLevel& lumps, const LevelReading& reading);
SectorLevel read_udmf_level(const Source& text, const LevelReading& reading);

}  // namespace sidestep::config
