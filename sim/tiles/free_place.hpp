#pragma once

#include <optional>

#include "sim/core/position.hpp"

namespace sidestep::sim {

struct Engine;

/// See `World::find_free_place`.
[[nodiscard]] std::optional<Position> free_place(Engine& engine, Size size);

}  // namespace sidestep::sim
