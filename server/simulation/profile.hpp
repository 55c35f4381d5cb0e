#pragma once

#include <string>

#include "server/core/ids.hpp"
#include "server/core/secret.hpp"

namespace sidestep::server {

/// Who holds a seat.
struct Profile {
  PlayerId id{};
  std::string name;
  bool spectator = false;
  // Only a holder of the join key can set these two.
  std::string user_id;
  std::string data;  ///< JSON, or empty.
  Digest resume{};   ///< Of the secret that takes the seat back.
};

}  // namespace sidestep::server
