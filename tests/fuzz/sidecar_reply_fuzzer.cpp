// What an Agones sidecar might send, arriving in pieces.

#include <cstdint>
#include <cstdlib>

#include "server/operations/agones/game_server.hpp"
#include "server/operations/agones/reply_reader.hpp"

namespace sidestep::server {
namespace {

void try_sidecar_line(std::string_view line) {
  const std::optional<GameServerRecord> record = parse_watch_line(line);
  if (record && record->address && record->address->port == 0) std::abort();
  const std::optional<RoomCount> rooms = parse_room_count(line);
  if (rooms && rooms->count < 0) std::abort();
}

void try_sidecar_reply(std::string_view bytes) {
  try_sidecar_line(bytes);
  const std::size_t piece = 1 + bytes.size() % 61;
  ReplyReader reader;
  for (std::size_t at = 0; at < bytes.size() && !reader.done(); at += piece) {
    if (!reader.feed(bytes.substr(at, piece))) return;
    while (const std::optional<std::string> line = reader.take_line()) try_sidecar_line(*line);
  }
  if (reader.done() || reader.feed_end()) try_sidecar_line(reader.body());
}

}  // namespace
}  // namespace sidestep::server

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sidestep::server::try_sidecar_reply({reinterpret_cast<const char*>(data), size});
  return 0;
}
