#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/maps/budget.hpp"
#include "sim/game/sectors/sector_map.hpp"

namespace sidestep::config {

/// Up to its first zero, in capitals, and safe to print.
std::string lump_name(std::string_view written);

/// Little-endian fields, by their offsets, which must lie within `bytes`.
struct WadRecord {
  std::string_view bytes;

  [[nodiscard]] std::uint16_t u16(std::size_t at) const {
    return static_cast<std::uint16_t>(static_cast<std::uint8_t>(bytes[at]) |
                                      static_cast<std::uint8_t>(bytes[at + 1]) << 8);
  }
  [[nodiscard]] std::int16_t i16(std::size_t at) const {
    return static_cast<std::int16_t>(u16(at));
  }
  [[nodiscard]] std::int32_t i32(std::size_t at) const {
    return static_cast<std::int32_t>(u16(at) | std::uint32_t{u16(at + 2)} << 16);
  }
  [[nodiscard]] std::string name(std::size_t at) const { return lump_name(bytes.substr(at, 8)); }
};

/// It points into its file.
struct Lump {
  std::string name;
  std::string_view bytes;
  std::size_t record_bytes = 1;

  /// Of whole records.
  [[nodiscard]] std::size_t size() const { return bytes.size() / record_bytes; }
  WadRecord operator[](std::size_t index) const {
    return {bytes.substr(index * record_bytes, record_bytes)};
  }
};

/// A marker, and the lumps after it that belong to it.
struct WadLevel {
  std::string name;
  std::vector<Lump> lumps;

  /// Null if it has none of that name.
  [[nodiscard]] const Lump* find(std::string_view lump) const;
};

/// At least one, in the file's order; of two with one name, the later. Throws Error.
std::vector<WadLevel> find_wad_levels(const Source& wad);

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
