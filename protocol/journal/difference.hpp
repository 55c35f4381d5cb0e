#pragma once

#include <optional>
#include <string>

#include "sim/world/world_state.hpp"

namespace sidestep::journal {

struct Difference {
  sim::EntityId entity;  ///< Null if the field is not an entity's.
  std::string field;     ///< Such as "entities.position.x" or "room_data.score".
  std::string one;       ///< Its value in each state.
  std::string other;
};

/// The first field, in the order of `visit_fields`, in which two states differ.
std::optional<Difference> first_difference(const sim::WorldState& one,
                                           const sim::WorldState& other);

}  // namespace sidestep::journal
