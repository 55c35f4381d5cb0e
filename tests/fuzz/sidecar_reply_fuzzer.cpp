// What an Agones sidecar might send as a record or a counter.

#include <cstdint>
#include <cstdlib>

#include "server/operations/agones/sidecar.hpp"

namespace sidestep::server {
namespace {

void try_sidecar_line(std::string_view line) {
  const std::optional<GameServerRecord> record = parse_watch_line(line);
  if (record && record->address && record->address->port == 0) std::abort();
  const std::optional<RoomCount> rooms = parse_room_count(line);
  if (rooms && rooms->count < 0) std::abort();
}

}  // namespace
}  // namespace sidestep::server

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sidestep::server::try_sidecar_line({reinterpret_cast<const char*>(data), size});
  return 0;
}
