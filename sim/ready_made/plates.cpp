#include "sim/ready_made/plates.hpp"

#include <algorithm>

#include "sim/ready_made/kind_names.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/work_queue.hpp"

namespace sidestep::sim {
namespace {

constexpr std::string_view kOpen = "open";

template <class Counts>
bool is_occupied(const Engine& engine, const Entity& entity, Counts counts) {
  bool found = false;
  engine.for_each_near(entity.box(), entity.position.level, [&](const Entity& other, const Box&) {
    found = found || (other.id != entity.id && counts(other) && overlaps(entity, other));
  });
  return found;
}

/// Nothing until it has first been worked out.
std::optional<bool> state_of(const Engine& engine, EntityId id, std::string_view property) {
  const bool* on = engine.world->properties(id).get(property).boolean();
  return on ? std::optional{*on} : std::nullopt;
}

void set_state(Engine& engine, const Entity& entity, std::string_view property, bool on) {
  const EntityId id = entity.id;
  const bool was_on = state_of(engine, id, property).value_or(false);
  engine.extras.edit_properties(id.slot).set(property, on);
  Behaviour* behaviour = engine.rules.of_entity(entity.spec.kind).behaviour;
  if (behaviour && on != was_on)
    engine.as_notice([&] { behaviour->switched(*engine.world, id, on); });
}

void run_plate(Engine& engine, const Entity& entity, const Plate& plate, WorkQueue& queue) {
  const auto presses = [&](const Entity& other) {
    if (!plate.by.empty()) return is_named(*engine.game, other, plate.by);
    return other.spec.solid;
  };
  const std::optional<bool> was_pressed = state_of(engine, entity.id, kPressedProperty);
  bool pressed = was_pressed == true;
  if (!pressed || !plate.latch) {
    queue.serve(entity, [&] { pressed = is_occupied(engine, entity, presses); });
  }
  if (pressed) engine.channels.push_back(plate.channel);
  if (was_pressed != pressed) set_state(engine, entity, kPressedProperty, pressed);
}

void run_door(Engine& engine, Entity& entity, const Door& door, WorkQueue& queue) {
  const bool open =
      std::ranges::binary_search(engine.channels, std::string_view{door.channel}) != door.inverted;
  const std::optional<bool> was_open = state_of(engine, entity.id, kOpen);
  if (was_open == open && entity.spec.solid != open) return;
  const auto would_be_trapped = [&](const Entity& other) {
    return is_blocked_by(other.spec, entity.spec.layers);
  };
  bool waits = !open && !entity.spec.solid;
  if (waits) queue.serve(entity, [&] { waits = is_occupied(engine, entity, would_be_trapped); });
  if (waits) return;
  entity.spec.solid = !open;
  set_state(engine, entity, kOpen, open);
}

/// Calls `run(engine, entity, part, queue)` for those on the roll that are still there and have
/// that behaviour.
template <class Part, class Run>
void run_each(Engine& engine, std::optional<Part> ReadyMade::* part, std::uint64_t& turn, Run run) {
  WorkQueue queue{engine, turn};
  for (const EntityId id : engine.roll) {
    if (!engine.entities.alive(id)) continue;
    Entity& entity = engine.entities.at(id.slot);
    const std::optional<Part>& own = engine.rules.of_entity(entity.spec.kind).ready_made->*part;
    if (own) run(engine, entity, *own, queue);
  }
}

}  // namespace

void run_plates_and_doors(Engine& engine) {
  if (!engine.rules.any_plate_or_door()) return;
  engine.roll.clear();
  for (const Entity& entity : engine.entities) {
    const ReadyMade* ready_made = engine.rules.of_entity(entity.spec.kind).ready_made;
    if (ready_made && (ready_made->plate || ready_made->door)) engine.roll.push_back(entity.id);
  }
  engine.channels.clear();
  run_each(engine, &ReadyMade::plate, engine.turns.plates, run_plate);
  std::ranges::sort(engine.channels);
  run_each(engine, &ReadyMade::door, engine.turns.doors, run_door);
}

}  // namespace sidestep::sim
