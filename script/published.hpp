#pragma once

#include "script/script.hpp"

// A predicted script as one table, which is how clients are sent it: see SCOPE_SCRIPT in
// game.proto.

namespace sidestep::script {

/// `modules` has each file that the script requires, by its path: Lua's text, or the data in it.
/// The world must be running the script.
sim::Table publish_script(const std::string& file, const std::string& text, sim::Table modules,
                          const Setup& setup, const sim::World& world);

/// As `Script::load`, for a client. It trusts nothing in the table, and holds its limits to
/// `kMostClientLimits`.
std::variant<std::unique_ptr<Script>, Failure> load_published(const sim::Table& published,
                                                              sim::World& world,
                                                              const Services& services, Host& host);

/// Whatever a server asks for, a script can take no more than this of a player's machine.
inline constexpr Limits kMostClientLimits{.instructions = 10'000'000,
                                          .instructions_per_tick = 10'000'000,
                                          .memory_bytes = 64 << 20,
                                          .data_bytes = 64 << 20,
                                          .state_bytes = 16 << 20,
                                          .seconds = 0.25};

}  // namespace sidestep::script
