// The first byte picks a decoder and the second a count. The rest gives that many ids or an Error.
#include <cstdlib>

#include "config/maps/tiled/tile_data.hpp"
#include "protocol/base64.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sidestep;
  if (size < 2) return 0;
  const auto encoding = static_cast<config::TileEncoding>(data[0] % 4);
  const std::size_t count = data[1];
  config::Source source{"map", {data + 2, data + size}};
  // A change to base64 is a poor way to reach the packed bytes under it.
  if ((data[0] & 4) != 0) source.text = protocol::to_base64({data + 2, size - 2});
  try {
    if (decode_tiles(source.text, encoding, count, {&source, 0}).size() != count) std::abort();
  } catch (const config::Error&) {
    return 0;
  }
  return 0;
}
