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
};

}  // namespace sidestep::server
