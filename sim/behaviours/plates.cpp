#include "sim/behaviours/plates.hpp"

#include <algorithm>

#include "sim/behaviours/kind_names.hpp"

namespace sidestep::sim {
namespace {

constexpr std::string_view kOpen = "open";

template <class Counts>
bool is_occupied(const Kernel& kernel, const Entity& entity, Counts counts) {
  bool found = false;
  kernel.for_each_near(entity.box(), entity.position.level, [&](const Entity& other, const Box&) {
    found = found || (other.id != entity.id && counts(other) && overlaps(entity, other));
  });
  return found;
}

/// Nothing until it has first been worked out.
std::optional<bool> state_of(const Kernel& kernel, EntityId id, std::string_view property) {
  const bool* on = kernel.extras_of(id).properties.get(property).boolean();
  return on ? std::optional{*on} : std::nullopt;
}

void set_state(Kernel& kernel, const Entity& entity, std::string_view property, bool on) {
  const EntityId id = entity.id;
  const bool was_on = state_of(kernel, id, property).value_or(false);
  kernel.extras.edit_properties(id.slot).set(property, on);
  Behaviour* behaviour = kernel.rules.of_entity(entity.spec.kind).behaviour;
  if (behaviour && on != was_on)
    kernel.as_notice([&] { behaviour->switched(*kernel.world, id, on); });
}

}  // namespace

PlatesAndDoors::PlatesAndDoors(Kernel& kernel)
    : kernel_{kernel},
      any_{std::ranges::any_of(kernel.game->entity_kinds, [](const EntityKind& kind) {
        return kind.ready_made.plate || kind.ready_made.door;
      })} {}

void PlatesAndDoors::run_one(const Entity& entity, const Plate& plate, WorkQueue& queue) {
  const auto presses = [&](const Entity& other) {
    if (!plate.by.empty()) return is_named(*kernel_.game, other, plate.by);
    return other.spec.solid;
  };
  const std::optional<bool> was_pressed = state_of(kernel_, entity.id, kPressedProperty);
  bool pressed = was_pressed == true;
  if (!pressed || !plate.latch) {
    queue.serve(entity, [&] { pressed = is_occupied(kernel_, entity, presses); });
  }
  if (pressed) channels_.push_back(plate.channel);
  if (was_pressed != pressed) set_state(kernel_, entity, kPressedProperty, pressed);
}

void PlatesAndDoors::run_one(Entity& entity, const Door& door, WorkQueue& queue) {
  const bool open =
      std::ranges::binary_search(channels_, std::string_view{door.channel}) != door.inverted;
  const std::optional<bool> was_open = state_of(kernel_, entity.id, kOpen);
  if (was_open == open && entity.spec.solid != open) return;
  const auto would_be_trapped = [&](const Entity& other) {
    return is_blocked_by(other.spec, entity.spec.layers);
  };
  bool waits = !open && !entity.spec.solid;
  if (waits) queue.serve(entity, [&] { waits = is_occupied(kernel_, entity, would_be_trapped); });
  if (waits) return;
  entity.spec.solid = !open;
  set_state(kernel_, entity, kOpen, open);
}

template <class Part>
void PlatesAndDoors::run_each(std::optional<Part> ReadyMade::* part, std::uint64_t& turn) {
  WorkQueue queue{kernel_, turn};
  for (const EntityId id : roll_) {
    if (!kernel_.entities.alive(id)) continue;
    Entity& entity = kernel_.entities.at(id.slot);
    const std::optional<Part>& own = kernel_.rules.of_entity(entity.spec.kind).ready_made->*part;
    if (own) run_one(entity, *own, queue);
  }
}

void PlatesAndDoors::run() {
  if (!any_) return;
  roll_.clear();
  for (const Entity& entity : kernel_.entities) {
    const ReadyMade* ready_made = kernel_.rules.of_entity(entity.spec.kind).ready_made;
    if (ready_made && (ready_made->plate || ready_made->door)) roll_.push_back(entity.id);
  }
  channels_.clear();
  run_each(&ReadyMade::plate, kernel_.turns.plates);
  std::ranges::sort(channels_);
  run_each(&ReadyMade::door, kernel_.turns.doors);
}

}  // namespace sidestep::sim
