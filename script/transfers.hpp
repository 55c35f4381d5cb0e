#pragma once

#include <optional>

#include "sim/core/id.hpp"
#include "sim/core/value.hpp"

// The players whom a script has asked to move to another room. As with a kick, it only notes that
// in the world's host data, and the server acts on it after the step.

namespace sidestep::script {

struct Transfer {
  std::string world;  ///< Empty: this room's.
  std::string room;   ///< Empty: another that matchmaking gives.
  sim::Value data;
};

struct TransferRefusal {
  std::string code;  ///< Such as "room_full".
  std::string message;
};

/// As a script writes one.
sim::Table to_table(const Transfer& transfer);

/// Whether any has begun, and has yet to end.
bool has_transfers(const sim::Table& host_data);
std::optional<Transfer> transfer_of(const sim::Table& host_data, sim::EntityId player);
/// With nothing, it forgets the transfer.
void set_transfer(sim::Table& host_data, sim::EntityId player,
                  const std::optional<Transfer>& transfer);

}  // namespace sidestep::script
