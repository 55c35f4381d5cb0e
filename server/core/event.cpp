#include "server/core/event.hpp"

#include "config/files/unicode.hpp"
#include "server/core/log.hpp"
#include "server/core/secret.hpp"
#include "server/core/time.hpp"

namespace sidestep::server {

std::string uid_of_room(std::uint64_t seed) {
  constexpr std::size_t kDigits = 20;
  return to_hex(digest_of(fmt::format("room {}", seed))).substr(0, kDigits);
}

std::string id_of(const Event& event) {
  return fmt::format("evt_{}_{}_{}", event.room_uid, event.tick, event.index);
}

std::string body_of(const Event& event) {
  using config::json_quoted;
  const std::chrono::system_clock::time_point emitted{std::chrono::milliseconds{event.emitted_ms}};
  return fmt::format(
      R"({{"type":{},"timestamp":"{}","world":{},"room":{},"room_uid":"{}","tick":{},"index":{},)"
      R"("data":{}}})",
      json_quoted(event.name), utc_text("%FT%TZ", emitted), json_quoted(event.world),
      json_quoted(event.room), event.room_uid, event.tick, event.index, event.data);
}

void log_event(const Event& event) {
  log_info("room {}: event {} {}", event.room, event.name, event.data);
}

}  // namespace sidestep::server
