#pragma once

#include <memory>
#include <vector>

#include "server/scripts/script_source.hpp"
#include "server/simulation/profile.hpp"
#include "sim/world/world_state.hpp"

namespace sidestep::server {

struct SavedSeat {
  Profile profile;
  sim::EntityId entity;  ///< Null for a spectator, and for a player who found no space.
};

/// All that a room has beyond its HostedWorld and its connections.
struct SavedRoom {
  sim::WorldState state;
  std::vector<SavedSeat> seats;                ///< Oldest first.
  std::shared_ptr<const ScriptSource> script;  ///< Null if it has none.
};

}  // namespace sidestep::server
