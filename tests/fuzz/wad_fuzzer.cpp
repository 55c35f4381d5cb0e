// Any bytes are a WAD, UDMF text or an Error, and on the levels that load, slides end where they
// fit.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "config/maps/loading.hpp"
#include "sim/sectors/moves.hpp"

namespace {

void slide_about(const std::shared_ptr<const sidestep::sim::SectorMap>& map) {
  using namespace sidestep::sim::sectors;
  if (find_fault(*map)) std::abort();
  const Layout layout{map};
  const std::vector<Planes> planes = planes_of(*map);
  Slide slid;
  Attempt attempt;
  std::vector<Hit> hits;
  for (std::size_t i = 1; i < std::min<std::size_t>(map->lines.size(), 16); ++i) {
    const Body body{vec_of(map->lines[i - 1].from) + units(17, -17)};
    const Vec to = vec_of(map->lines[i].to);
    slide({layout, planes}, body, to - body.at, {}, slid);
    try_move({layout, planes}, body, slid.at, {}, attempt);
    if (attempt.blocked && slid.at != body.at) std::abort();
    trace(layout, body.at, to, hits);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sidestep::config;
  Source source{"level", {data, data + size}};
  Budget budget{{.unpacked_bytes = 1 << 20, .cells = 1 << 21}};
  Warnings warnings;
  try {
    if (!is_wad(source.text)) decode_map_text(source, budget);
    for (const Level& level : read_sector_levels(source, std::nullopt, budget, warnings)) {
      slide_about(level.sectors);
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
