// Any text is a BYOND map or an Error, and its blocks hold only keys that it defines.
#include <cstdlib>

#include "config/maps/dmm/dmm_parser.hpp"
#include "config/maps/loading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sidestep::config;
  const MapLimits limits{.unpacked_bytes = 1 << 20, .cells = 1 << 16};
  const Source source{"map", {data, data + size}};
  try {
    Budget budget{limits};
    const Dmm dmm = parse_dmm(source, budget);
    for (const DmmBlock& block : dmm.blocks) {
      if (std::ssize(block.entries) != std::int64_t{block.columns} * block.rows) std::abort();
      for (const std::uint32_t entry : block.entries) {
        if (entry >= dmm.dictionary.size()) std::abort();
      }
    }
    const WorldSettings world{.kinds = {{.name = "crate"}}};
    Catalogue catalogue{world};
    Loading loading{Budget{limits}, SolidRules{{}, {&source}}, catalogue};
    if (load_dmm(source, loading).levels.empty()) std::abort();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
