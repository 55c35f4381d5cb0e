// Any XML or JSON is a Tiled map, an LDtk project or an Error, and a map that loads can be drawn.
#include <cstdlib>
#include <sstream>

#include "config/files/unicode.hpp"
#include "config/maps/formats.hpp"
#include "config/maps/report/report.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sidestep::config;
  // Under this name, whatever it refers to is looked for among the built-in files, not on disk.
  const Source source{"builtin:map", decode_text({data, data + size})};
  try {
    Loading loading{Budget{{.unpacked_bytes = 1 << 20, .cells = 1 << 12}},
                    SolidRules{{}, {&source}}};
    const Node root = loading.documents.emplace_back(source, loading.budget).root();
    const MapFile file = root["levels"] ? load_ldtk(root, loading) : load_tiled(root, loading);
    for (const Level& level : file.levels) {
      for (const sidestep::sim::TileKindId id : level.map->cells) {
        if (id >= level.map->kinds.size()) std::abort();
      }
    }
    std::ostringstream out;
    write_map_text(out, file);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
