#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <type_traits>
#include <utility>

#include "config/maps/wad/records.hpp"

namespace sidestep::config {
namespace {

std::optional<std::size_t> sidedef_unless_none(std::uint16_t index) {
  return index == UINT16_MAX ? std::nullopt : std::optional<std::size_t>{index};
}

LevelRecords read_binary_records(const WadLevel& lumps, const LevelReading& reading) {
  const auto read = [&](std::string_view name, auto decode) {
    const Lump& lump = whole_lump(lumps, name, reading);
    std::vector<std::invoke_result_t<decltype(decode), WadRecord>> list;
    list.reserve(lump.size());
    for (std::size_t i = 0; i < lump.size(); ++i) list.push_back(decode(lump[i]));
    return list;
  };
  LevelRecords records;
  records.things = read("THINGS", [](WadRecord thing) {
    return sim::sectors::MapThing{
        {thing.i16(0), thing.i16(2)}, thing.i16(4), thing.u16(6), thing.u16(8)};
  });
  records.linedefs = read("LINEDEFS", [](WadRecord line) {
    return Linedef{.from = line.u16(0),
                   .to = line.u16(2),
                   .front = sidedef_unless_none(line.u16(10)),
                   .back = sidedef_unless_none(line.u16(12)),
                   .flags = line.u16(4),
                   .special = line.u16(6),
                   .tag = line.u16(8)};
  });
  records.sidedefs = read("SIDEDEFS", [](WadRecord side) { return std::size_t{side.u16(28)}; });
  records.vertexes = read("VERTEXES", [](WadRecord vertex) {
    return sim::sectors::Vertex{vertex.i16(0), vertex.i16(2)};
  });
  records.sectors = read("SECTORS", [](WadRecord sector) {
    return sim::sectors::MapSector{
        .floor = sector.i16(0),
        .ceiling = sector.i16(2),
        .light = static_cast<std::uint8_t>(std::clamp<int>(sector.i16(20), 0, UINT8_MAX)),
        .special = sector.u16(22),
        .tag = sector.u16(24),
        .floor_texture = sector.name(4)};
  });
  return records;
}

}  // namespace

const Lump& whole_lump(const WadLevel& lumps, std::string_view name, const LevelReading& reading) {
  const Lump* lump = lumps.find(name);
  if (!lump) reading.fail(fmt::format("its {} lump is missing", name));
  if (const std::size_t rest = lump->bytes.size() % lump->record_bytes; rest != 0) {
    reading.fail(name, lump->size(),
                 fmt::format("it is cut off after {} of its {} bytes", rest, lump->record_bytes));
  }
  // Any number of levels may point at the same bytes.
  reading.budget.spend(4 * lump->bytes.size(), reading.file);
  return *lump;
}

SectorLevel read_binary_level(const WadLevel& lumps, const LevelReading& reading) {
  const LevelRecords records = read_binary_records(lumps, reading);
  sim::SectorMap map = join_records(
      records, reading, [&](std::string_view lump, std::size_t record, const std::string& problem) {
        reading.fail(lump, record, problem);
      });
  map.nodes = read_nodes(lumps, map, reading);
  return {reading.name, std::make_shared<const sim::SectorMap>(std::move(map)),
          records.vertexes.size(), records.sidedefs.size()};
}

}  // namespace sidestep::config
