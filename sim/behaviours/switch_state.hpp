#pragma once

#include <optional>
#include <string_view>

#include "sim/kernel/kernel.hpp"

// Whether a plate or a door is on, which a property of its own says.
namespace sidestep::sim {

/// Nothing until it has first been worked out.
inline std::optional<bool> switch_state(const Kernel& kernel, EntityId id,
                                        std::string_view property) {
  const bool* on = kernel.extras_of(id).properties.get(property).boolean();
  return on ? std::optional{*on} : std::nullopt;
}

/// Tells the kind's `Behaviour` if that switches it.
inline void set_switch_state(Kernel& kernel, const Entity& entity, std::string_view property,
                             bool on) {
  const EntityId id = entity.id;
  const bool was_on = switch_state(kernel, id, property).value_or(false);
  kernel.extras.edit_properties(id.slot).set(property, on);
  Behaviour* behaviour = kernel.rules_of(entity).behaviour;
  if (behaviour && on != was_on)
    kernel.as_notice([&] { behaviour->switched(*kernel.world, id, on); });
}

}  // namespace sidestep::sim
