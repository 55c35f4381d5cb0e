#pragma once

#include <variant>

#include "sim/core/id.hpp"

namespace sidestep::script {

/// Counts up from 1, and is never used twice in a room.
enum class SpectatorId : std::int64_t {};

/// A player or a spectator.
using Person = std::variant<sim::EntityId, SpectatorId>;

inline constexpr Person kNoPerson;

}  // namespace sidestep::script
