#pragma once

namespace sidestep::sim {

struct Engine;

/// Lets the entities that `Wander`, `Follow` or `Flee` choose their walks. Nothing moves.
void run_npcs(Engine& engine);

}  // namespace sidestep::sim
