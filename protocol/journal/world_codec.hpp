#pragma once

#include "protocol/journal/journal.pb.h"
#include "protocol/journal/records.hpp"
#include "sim/world/world_state.hpp"

namespace sidestep::journal {

inline constexpr std::size_t kMostDecodedBytes = std::size_t{4} << 30;

void write_game(const sim::Game& game, stored::Column& out);
/// `marks_unsigned` is not for a file. It gives each column of `std::uint64_t` an empty field
/// called "unsigned", since the numbers that a column holds are signed.
void write_state(const sim::WorldState& state, stored::Column& out, bool marks_unsigned = false);

/// Throws Unreadable, also for a game that has a fault.
sim::Game read_game(const stored::Column& column, std::size_t most_bytes = kMostDecodedBytes);
/// Throws Unreadable. Whether the state is possible is for `World::restore` to say.
sim::WorldState read_state(const stored::Column& column,
                           std::size_t most_bytes = kMostDecodedBytes);

}  // namespace sidestep::journal
