#pragma once

#include "server/simulation/hosted_world.hpp"

namespace sidestep::server {

/// A small world in which moves are forever being cancelled. Its script fails if a chain of moves
/// ends inconsistently, or if a player's messages come out of order. Editions differ in their
/// script.
///
/// A message is {line = L, n = N}, where N counts from 1 on each line. The player's property
/// `heard` is the last L * 1000 + N.
HostedWorld maze_world(int edition);

}  // namespace sidestep::server
