#include <utility>

#include "config/maps/formats.hpp"
#include "config/maps/wad/sector_file.hpp"

namespace sidestep::config {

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
