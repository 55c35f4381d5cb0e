#pragma once

#include "sim/characters/characters.hpp"

// Where entities were, for judging a blow, a shot or a ray by what a player saw. A `rewind` is an
// index into every trail.
namespace sidestep::sim {

/// That of the tick that was shown, held to the viewer's `lag_limit` and to what has been kept.
/// Nothing for the present.
[[nodiscard]] std::optional<std::size_t> rewind_for(const Characters& characters,
                                                    const Viewpoint& view);
/// Adds to `stale_claims` if the tick is older than the viewer's `lag_limit`.
void count_if_stale(const Characters& characters, const Viewpoint& view);

/// Where clients drew it. Null if it was not there to see: it has since been spawned, respawned or
/// taken out of a container.
[[nodiscard]] const Position* place_then(const Characters& characters, const Entity& entity,
                                         std::size_t rewind);
/// Those that overlapped the box, oldest first, each with the position that it had. The viewer is
/// where it is now, since its client predicts it.
[[nodiscard]] std::vector<Entity> entities_then(const Characters& characters, EntityId viewer,
                                                std::size_t rewind, const Box& box, LevelId level);

/// Moves an entity's whole trail. Clients draw a rider where it was on its platform, so that is
/// where it must be found.
void carry_trail(Characters& characters, EntityId id, Waypoint by);

}  // namespace sidestep::sim
