#include "config/maps/wad/records.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "sim/game/sectors/line_blockmap.hpp"

namespace sidestep::config {
namespace {

/// A few long lines make a large blockmap.
void pay_for_blockmap(const sim::SectorMap& map, const LevelReading& reading) {
  constexpr std::size_t kEntryBytes = 8;
  using Blockmap = sim::sectors::LineBlockmap;
  const auto grid = Blockmap::Grid::over(map.lines);
  reading.budget.spend_cells(grid.columns, grid.rows, reading.file);
  std::size_t entries = 0;
  for (const auto& line : map.lines) {
    const int length = std::abs(line.to.x - line.from.x) + std::abs(line.to.y - line.from.y);
    entries += 2 * (2 + length / Blockmap::kBlockSide);
  }
  reading.budget.spend(entries * kEntryBytes, reading.file);
}

}  // namespace

void LevelReading::fail(const std::string& problem) const {
  file.fail(fmt::format("level {}: {}", name, problem));
}

void LevelReading::fail(std::string_view lump, std::size_t record,
                        const std::string& problem) const {
  file.fail(fmt::format("level {}, {} record {}: {}", name, lump, record, problem));
}

void LevelReading::warn(const std::string& problem) const {
  warnings.add(file, fmt::format("level {}: {}", name, problem));
}

std::string out_of_range(std::string_view role, std::size_t index, std::string_view plural,
                         std::size_t count) {
  if (count == 0) return fmt::format("its {} is {}, but the level has no {}", role, index, plural);
  return fmt::format("its {} is {}, but the level's {} go from 0 to {}", role, index, plural,
                     count - 1);
}

sim::SectorMap join_records(const LevelRecords& records, const LevelReading& reading,
                            const RecordFault& fault) {
  for (std::size_t i = 0; i < records.sidedefs.size(); ++i) {
    if (records.sidedefs[i] < records.sectors.size()) continue;
    fault("SIDEDEFS", i,
          out_of_range("sector", records.sidedefs[i], "sectors", records.sectors.size()));
  }
  sim::SectorMap map{.sectors = records.sectors, .things = records.things};
  for (std::size_t i = 0; i < records.linedefs.size(); ++i) {
    const auto pick = [&](const auto& list, std::size_t index, const char* role,
                          const char* plural) {
      if (index >= list.size())
        fault("LINEDEFS", i, out_of_range(role, index, plural, list.size()));
      return list[index];
    };
    const auto sector_of = [&](std::optional<std::size_t> side, const char* role) {
      if (!side) return sim::sectors::kNoSector;
      return static_cast<sim::sectors::SectorId>(pick(records.sidedefs, *side, role, "sidedefs"));
    };
    const Linedef& line = records.linedefs[i];
    if (!line.front) fault("LINEDEFS", i, "it has no front sidedef; give it one, or flip it");
    map.lines.push_back({pick(records.vertexes, line.from, "first vertex", "vertexes"),
                         pick(records.vertexes, line.to, "second vertex", "vertexes"),
                         sector_of(line.front, "front sidedef"),
                         sector_of(line.back, "back sidedef"), line.flags, line.special, line.tag});
  }
  if (map.lines.empty()) reading.fail("it has no LINEDEFS record");
  pay_for_blockmap(map, reading);
  if (const auto problem = find_fault(map)) reading.fail(*problem);
  return map;
}

}  // namespace sidestep::config
