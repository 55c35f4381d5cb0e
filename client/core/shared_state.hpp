#pragma once

#include "sim/core/value.hpp"

namespace sidestep::client {

/// The tables that a client sees, apart from entities' properties.
struct SharedState {
  sim::Table room;
  sim::Table team;  ///< That of the client's own team.
  sim::Table private_state;
  std::string team_name;  ///< Empty if it is in none.
};

}  // namespace sidestep::client
