#pragma once

#include "sim/walks/course.hpp"

namespace sidestep::sim {

struct Engine;

[[nodiscard]] bool is_valid(const Walk& walk);

/// The entity's walk, if it is alive and has one.
[[nodiscard]] Walk* find_walk(Engine& engine, EntityId id);

/// Replaces any walk of the same walker, which must be alive. One that is the same carries on.
void start_walk(Engine& engine, Walk walk);

/// One tick of every walk, oldest walker first.
void run_walks(Engine& engine);

}  // namespace sidestep::sim
