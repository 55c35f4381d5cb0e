// Any XML or JSON is a Tiled map, an LDtk project or an Error, and the levels that load are sound.
#include <cstdlib>

#include "config/maps/loading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sidestep::config;
  // Under this name, whatever it refers to is looked for among the built-in files, not on disk.
  Source source{"builtin:map", {data, data + size}};
  try {
    const WorldSettings world{.kinds = {{.name = "rock"}}, .tiles = {{.name = "wall"}}};
    Catalogue catalogue{world};
    Loading loading{Budget{{.unpacked_bytes = 1 << 20, .cells = 1 << 12}},
                    SolidRules{{}, {&source}}, catalogue};
    decode_map_text(source, loading.budget);
    const Node root = loading.documents.emplace_back(source, loading.budget).root();
    (root["levels"] ? load_ldtk : load_tiled)(root, loading);
    link_teleporters(loading.drafts, loading.warnings);
    const auto game = assemble(std::move(loading.drafts), 0, catalogue, loading.warnings);
    if (sidestep::sim::find_fault({.levels = game.levels, .areas = game.areas})) std::abort();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
