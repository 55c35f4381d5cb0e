#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "protocol/proto/game.pb.h"
#include "sim/world/world.hpp"

namespace sidestep::server {

/// Takes the first outermost move off the front, with all that it set off. There must be one.
std::span<const sim::TracedMove> take_chain(std::span<const sim::TracedMove>& moves);

/// Adds to each entity's message the chains that it took part in.
void write_move_chains(std::span<const sim::TracedMove> moves,
                       std::map<sim::EntityId, v1::MoveChain>& chains);

}  // namespace sidestep::server
