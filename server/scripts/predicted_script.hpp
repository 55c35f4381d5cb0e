#pragma once

#include "server/scripts/load_script.hpp"

namespace sidestep::server {

/// As `gather_script`, for the world's predicted script, which then goes with `main`. It also
/// refuses one that could not be sent, or that would give `main` away.
void gather_predicted(const std::filesystem::path& file, ScriptSource& main, sim::World& world,
                      const script::Setup& setup);

/// What clients are sent of a predicted script that the world is running.
sim::Table publish(const ScriptSource& predicted, const script::Setup& setup,
                   const sim::World& world);

}  // namespace sidestep::server
