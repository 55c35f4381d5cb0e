#pragma once

#include <cstdint>
#include <string>

namespace sidestep::server {

/// A result that a script has emitted, on its way out of the server.
struct Event {
  std::string name;
  std::string world;
  std::string room;
  std::uint32_t tick = 0;
  std::string data = "null";  ///< JSON.
  std::string room_uid;
  std::uint32_t index = 0;  ///< Its place among its room's events of that tick, from 0.
  std::int64_t emitted_ms = 0;
};

/// A room's lasting id. It does not give away the seed, which decides the room's luck.
std::string uid_of_room(std::uint64_t seed);

/// These are the same on every attempt to deliver it.
std::string id_of(const Event& event);
std::string body_of(const Event& event);

/// For once it has left its room.
void log_event(const Event& event);

}  // namespace sidestep::server
