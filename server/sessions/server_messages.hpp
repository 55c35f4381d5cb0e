#pragma once

#include "server/core/refusal.hpp"
#include "sim/characters/controls.hpp"
#include "sim/core/value.hpp"
#include "sim/kernel/thing.hpp"

namespace sidestep::server {

/// A serialised ServerMessage. All who are sent it share one copy.
using SharedMessage = std::shared_ptr<const std::string>;

/// A message as it is for the one player whose client may have predicted it.
struct Echo {
  sim::EntityId player;  ///< Null if there is none.
  SharedMessage message;

  [[nodiscard]] const SharedMessage& or_else(const SharedMessage& plain, sim::EntityId to) const {
    return player && player == to ? message : plain;
  }
};

struct AddressedMessage {
  sim::EntityId player;  ///< Null for everybody.
  SharedMessage message;
  Echo echo;
};

// game.proto explains each. Entities are given by the ids that clients know.

SharedMessage welcome_message(std::uint32_t entity, std::uint32_t tick);
SharedMessage chat_message(std::string_view name, std::uint32_t entity, std::string_view text,
                           bool spectator = false);
SharedMessage custom_message(std::string_view name, const sim::Value& value,
                             std::uint32_t predicted_tick = 0);
SharedMessage refusal_message(const Refusal& refusal);
SharedMessage draining_message(std::uint32_t seconds_left);
SharedMessage pause_message(bool paused);
SharedMessage hit_message(const sim::Hit& hit, std::uint32_t attacker, std::uint32_t target,
                          std::uint32_t tick);
/// `moves` are those of a MoveChain, serialised.
SharedMessage move_chain_message(std::span<const std::string> moves, std::uint32_t tick);
/// `change` is a StateChange, serialised.
SharedMessage state_change_message(std::string_view change);
SharedMessage state_part_message(std::string_view data, bool first, bool last);

/// One message for each run of tiles on the same level.
std::vector<SharedMessage> tile_change_messages(std::span<const sim::Tile> tiles,
                                                std::uint32_t tick);

/// For those of `spent` that are not in `known`. Both are in order of level and then index.
std::vector<SharedMessage> spent_line_messages(std::span<const sim::Line> spent,
                                               std::span<const sim::Line> known,
                                               std::uint32_t tick);

}  // namespace sidestep::server
