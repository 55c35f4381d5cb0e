#pragma once

#include <functional>
#include <span>
#include <vector>

#include "server/sessions/server_messages.hpp"
#include "sim/core/move.hpp"

namespace sidestep::server {

/// Takes the first outermost move off the front, with all that it set off. There must be one.
std::span<const sim::TracedMove> take_chain(std::span<const sim::TracedMove>& moves);

/// Takes a player, and a mover.
using MayKnowOf = std::function<bool(sim::EntityId, sim::EntityId)>;

/// For each of the players that took part in any, a message of those chains.
std::vector<AddressedMessage> move_chain_messages(std::span<const sim::TracedMove> moves,
                                                  std::span<const sim::EntityId> players,
                                                  const MayKnowOf& may_know_of, std::uint32_t tick);

}  // namespace sidestep::server
