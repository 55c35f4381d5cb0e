#pragma once

#include "sim/core/entity.hpp"
#include "sim/walks/course.hpp"

namespace sidestep::sim {

struct Engine;

[[nodiscard]] bool is_valid(const Walk& walk);

/// The entity's walk, if it is alive and has one.
[[nodiscard]] Walk* find_walk(Engine& engine, EntityId id);

/// Whether the entity has a walk, and that has somewhere to take it.
[[nodiscard]] bool is_under_way(const Engine& engine, const Entity& entity);

/// Replaces any walk of the same walker, which must be alive. One that is the same carries on.
void start_walk(Engine& engine, Walk walk);

/// One tick of every walk, oldest walker first.
void run_walks(Engine& engine);

}  // namespace sidestep::sim
