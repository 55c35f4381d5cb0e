#include "config/maps/wad/sector_file.hpp"

#include <algorithm>
#include <utility>

#include "config/files/read_text.hpp"
#include "config/files/words.hpp"
#include "config/maps/formats.hpp"
#include "config/maps/wad/directory.hpp"
#include "config/maps/wad/records.hpp"

namespace sidestep::config {
namespace {

/// A bare text has no name but its file's.
std::string name_of_bare_level(const std::filesystem::path& file) {
  const std::string stem = file.stem().string();
  return lump_name(is_builtin(file) ? stem.substr(stem.find(':') + 1) : stem);
}

SectorLevel read_wad_level(const WadLevel& lumps, const LevelReading& reading) {
  const Source& wad = *reading.file.source;
  if (const Lump* text = lumps.find("TEXTMAP")) {
    reading.budget.spend(4 * text->bytes.size(), reading.file);
    // Nobody can choose how an editor saves a lump, and UDMF's syntax is ASCII.
    return read_udmf_level(
        {wad.path.string() + "(" + lumps.name + " TEXTMAP)", tidy_text(to_valid_utf8(text->bytes))},
        reading);
  }
  if (lumps.find("BEHAVIOR")) {
    reading.fail("it is in Hexen format, which is not supported; save it in Doom format");
  }
  if (lumps.find("LEAFS")) {
    reading.fail(
        "it is in Doom 64 or PlayStation format, which is not supported; save it in Doom format");
  }
  return read_binary_level(lumps, reading);
}

}  // namespace

bool is_wad(std::string_view bytes) {
  return bytes.starts_with("IWAD") || bytes.starts_with("PWAD");
}

std::vector<SectorLevel> read_sector_levels(const Source& source,
                                            std::optional<std::string_view> only, Budget& budget,
                                            Warnings& warnings) {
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
      file.fail("it has no level " + quote(*only) + "; it has " + join_with(found, ", ", name));
    }
    found = {*wanted};
  }
  std::vector<SectorLevel> levels;
  for (const WadLevel& lumps : found) {
    const LevelReading reading{file, lumps.name, budget, warnings};
    levels.push_back(is_bare ? read_udmf_level(source, reading) : read_wad_level(lumps, reading));
  }
  return levels;
}

MapFile load_wad(const Source& source, std::optional<std::string_view> only, Loading& loading) {
  MapFile file{.format = is_wad(source.text) ? "WAD" : "UDMF",
               .orientation = Orientation::kSectors};
  for (SectorLevel& level : read_sector_levels(source, only, loading.budget, loading.warnings)) {
    file.levels.push_back(
        {.name = level.name, .vertexes = level.vertexes, .sidedefs = level.sidedefs});
    loading.drafts.emplace_back().sectors = std::move(level.map);
  }
  return file;
}

}  // namespace sidestep::config
