// The body of GET /v1/maps/HASH. Whatever is accepted must survive the wire again.
#include <google/protobuf/stubs/logging.h>

#include <cstdint>
#include <cstdlib>

#include "protocol/worlds/world_data.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sidestep::protocol;
  const google::protobuf::LogSilencer quiet;
  const auto world = decode_world({reinterpret_cast<const char*>(data), size}, 1 << 20);
  if (!world) return 0;
  const std::string bytes = encode_world(*world);
  const auto again = decode_world(bytes);
  if (!again || encode_world(*again) != bytes) std::abort();
  return 0;
}
