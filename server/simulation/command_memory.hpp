#pragma once

#include "server/simulation/room_facts.hpp"

// The answers to a room's latest commands that had an Idempotency-Key. They are in the world's host
// data, so whatever brings back a command's effects brings back its answer too.

namespace sidestep::server {

inline constexpr std::size_t kMostCommandsRemembered = 1024;
inline constexpr std::size_t kMostCommandBytesRemembered = 1 << 20;

struct RememberedCommand {
  bool is_same = false;               ///< It had this name and value too.
  std::optional<std::string> answer;  ///< Nothing if it failed.
};

/// The earlier one with that key.
std::optional<RememberedCommand> recall_command(const sim::Table& host_data,
                                                const Command& command);
/// Forgets the oldest, as far as it must.
void remember_command(sim::Table& host_data, const Command& command,
                      const std::optional<std::string>& answer);

}  // namespace sidestep::server
