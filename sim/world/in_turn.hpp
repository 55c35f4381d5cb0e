#pragma once

#include "sim/world/behaviour.hpp"

namespace sidestep::sim {

/// Two sets of behaviours as one. Where both have one for a thing, `first` goes first. Its answer
/// to a question is the other's `usual_answer`. The other hears each notice while that is still
/// true, which may be in the middle of the first's hook. The scripted states are those of `first`.
[[nodiscard]] Behaviours in_turn(Behaviours first, const Behaviours& second);

}  // namespace sidestep::sim
