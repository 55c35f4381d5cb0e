#include <cstdlib>
#include <utility>

#include "config/files/read_text.hpp"
#include "config/files/words.hpp"
#include "config/maps/loading.hpp"
#include "config/maps/wad/records.hpp"
#include "sim/game/sectors/line_blockmap.hpp"

namespace sidestep::config {
namespace {

/// A bare text has no name but its file's.
std::string name_of_bare_level(const std::filesystem::path& file) {
  const std::string stem = file.stem().string();
  return lump_name(is_builtin(file) ? stem.substr(stem.find(':') + 1) : stem);
}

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

/// The map that the records describe, with no nodes and no fault.
sim::SectorMap join_records(const LevelRecords& records, const LevelReading& reading) {
  const auto fail = [&](std::string_view lump, std::size_t record, const std::string& problem) {
    const bool is_line = lump == "LINEDEFS";
    const std::vector<Place>& places = is_line ? records.linedef_places : records.sidedef_places;
    if (places.empty()) reading.fail(lump, record, problem);
    places[record].fail("{} {}: {}", is_line ? "linedef" : "sidedef", record, problem);
  };
  for (std::size_t i = 0; i < records.sidedefs.size(); ++i) {
    if (records.sidedefs[i] < records.sectors.size()) continue;
    fail("SIDEDEFS", i,
         out_of_range("sector", records.sidedefs[i], "sectors", records.sectors.size()));
  }
  sim::SectorMap map{.sectors = records.sectors, .things = records.things};
  for (std::size_t i = 0; i < records.linedefs.size(); ++i) {
    const auto pick = [&](const auto& list, std::size_t index, const char* role,
                          const char* plural) {
      if (index >= list.size()) fail("LINEDEFS", i, out_of_range(role, index, plural, list.size()));
      return list[index];
    };
    const auto sector_of = [&](std::optional<std::size_t> side, const char* role) {
      if (!side) return sim::sectors::kNoSector;
      return static_cast<sim::sectors::SectorId>(pick(records.sidedefs, *side, role, "sidedefs"));
    };
    const Linedef& line = records.linedefs[i];
    if (!line.front) fail("LINEDEFS", i, "it has no front sidedef; give it one, or flip it");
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

/// `binary` is the level's lumps, if its nodes are to be read from them.
Level level_from(const LevelRecords& records, const LevelReading& reading,
                 const WadLevel* binary = nullptr) {
  auto map = std::make_shared<sim::SectorMap>(join_records(records, reading));
  if (binary) map->nodes = read_nodes(*binary, *map, reading);
  return {.name = reading.name,
          .sectors = std::move(map),
          .vertexes = records.vertexes.size(),
          .sidedefs = records.sidedefs.size()};
}

Level read_wad_level(const WadLevel& lumps, const LevelReading& reading) {
  const Source& wad = *reading.file.source;
  if (const Lump* text = lumps.find("TEXTMAP")) {
    reading.budget.spend(4 * text->bytes.size(), reading.file);
    // Nobody can choose how an editor saves a lump, and UDMF's syntax is ASCII.
    const Source udmf{fmt::format("{}({} TEXTMAP)", wad.path.string(), lumps.name),
                      tidy_text(to_valid_utf8(text->bytes))};
    return level_from(read_udmf_records(udmf, reading), reading);
  }
  if (lumps.find("BEHAVIOR")) {
    reading.fail("it is in Hexen format, which is not supported; save it in Doom format");
  }
  if (lumps.find("LEAFS")) {
    reading.fail(
        "it is in Doom 64 or PlayStation format, which is not supported; save it in Doom format");
  }
  return level_from(read_binary_records(lumps, reading), reading, &lumps);
}

}  // namespace

std::string out_of_range(std::string_view role, std::size_t index, std::string_view plural,
                         std::size_t count) {
  if (count == 0) return fmt::format("its {} is {}, but the level has no {}", role, index, plural);
  return fmt::format("its {} is {}, but the level's {} go from 0 to {}", role, index, plural,
                     count - 1);
}

std::vector<Level> read_sector_levels(const Source& source, std::optional<std::string_view> only,
                                      Budget& budget, Warnings& warnings) {
  const Place file{&source};
  const bool is_bare = !is_wad(source.text);
  if (is_bare && !is_udmf(source.text)) {
    file.fail("this is not a WAD, which starts with IWAD or PWAD, nor a UDMF text");
  }
  std::vector<WadLevel> found =
      is_bare ? std::vector<WadLevel>{{name_of_bare_level(source.path)}} : find_wad_levels(source);
  if (only) {
    const auto wanted = std::ranges::find_if(found, [&](const WadLevel& level) {
      return only->empty() || fold(level.name) == fold(*only);
    });
    if (wanted == found.end()) {
      const auto name = [](const WadLevel& level) { return quote(level.name); };
      file.fail("it has no level {}; it has {}", quote(*only), join_with(found, ", ", name));
    }
    found = {*wanted};
  }
  std::vector<Level> levels;
  for (const WadLevel& lumps : found) {
    const LevelReading reading{file, lumps.name, budget, warnings};
    levels.push_back(is_bare ? level_from(read_udmf_records(source, reading), reading)
                             : read_wad_level(lumps, reading));
  }
  return levels;
}

MapFile load_wad(const Source& source, std::optional<std::string_view> only, Loading& loading) {
  MapFile file{.format = is_wad(source.text) ? "WAD" : "UDMF",
               .orientation = Orientation::kSectors,
               .levels = read_sector_levels(source, only, loading.budget, loading.warnings)};
  for (const Level& level : file.levels) loading.drafts.push_back({.sectors = level.sectors});
  return file;
}

}  // namespace sidestep::config
