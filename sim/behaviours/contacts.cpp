#include "sim/behaviours/contacts.hpp"

#include <utility>

#include "sim/behaviours/kind_names.hpp"
#include "sim/core/aim.hpp"
#include "sim/kernel/moves.hpp"

namespace sidestep::sim {
namespace {

/// Null if the entity is gone, or lacks that behaviour.
template <class Part>
const Part* part_of(const Kernel& kernel, EntityId id, std::optional<Part> ReadyMade::* part) {
  if (!kernel.entities.alive(id)) return nullptr;
  const ReadyMade* all = kernel.rules.of_entity(kernel.entities.at(id.slot).spec.kind).ready_made;
  return all && all->*part ? &*(all->*part) : nullptr;
}

void push(Kernel& kernel, EntityId id, Heading heading) {
  const Pushable* pushable = part_of(kernel, id, &ReadyMade::pushable);
  const MoveRecord& move = *kernel.chain.innermost();
  if (!pushable || move.cancelled) return;
  // Each crate of a pile would push all the others.
  if (kernel.work - kernel.chain.work_before > kMaxWorkPerShove) return;
  const Entity& pusher = kernel.entities.at(move.mover.slot);
  const Entity& pushed = kernel.entities.at(id.slot);

  // A pusher that is pushable itself is only in the row if something pushed it.
  int place_in_row = 1;
  const MoveRecord* first = &move;
  for (; first->interrupted && part_of(kernel, first->mover, &ReadyMade::pushable);
       first = first->interrupted) {
    if (first->interrupted->mover != first->mover) ++place_in_row;
  }
  const bool may_push =
      place_in_row > 1 || pushable->by.empty() || is_named(*kernel.game, pusher, pushable->by);
  if (!may_push || place_in_row > pushable->chain) return;
  if (pushed.container || pushed.position.level != pusher.position.level) return;

  const int gap = std::max(gap_ahead(pusher.box(), heading, pushed.box()), 0);
  const Axis axis = axis_of(heading);
  const Offset left{move.to.x - pusher.position.x, move.to.y - pusher.position.y};
  auto distance = std::min<std::int64_t>(sign_of(heading) * left[axis].whole() - gap, kMaxPixel);
  distance = kernel.geometry->push_distance(pushed, heading, distance);
  if (distance <= 0) return;
  Offset remainder = kernel.chain.is_moving(id) ? Offset{} : pushed.motion.remainder;
  Fixed pace;
  if (pushed.spec.tile_mover) {
    if (const Entity* leader = kernel.entities.find(first->mover)) pace = speed_of(leader->spec);
    const int side = side_along(kernel.geometry->cell_size(pushed.position.level), heading);
    distance = (distance + side - 1) / side * side;
    remainder = {};
  }
  const MoveResult result =
      sim::slide(kernel, id, exactly(toward(heading, static_cast<int>(distance)), remainder));
  // It glides along with whoever pushes the row.
  if (pace > Fixed{} && result.moved > 0 && result.outcome != Outcome::kCancelled) {
    kernel.entities.at(id.slot).motion.glide_ticks =
        ticks_to_cover(Fixed::from_pixels(result.moved), pace);
  }
}

void add_to_counter(Table& properties, const Pickup& pickup) {
  // A script's division leaves a real, even if it is whole. Every machine rounds this sum alike.
  if (const Real* real = properties.get(pickup.counter).real()) {
    return properties.set(pickup.counter,
                          Real::from(real->number() + static_cast<double>(pickup.amount)));
  }
  const std::int64_t* count = properties.get(pickup.counter).integer();
  // Wraps, as a script's integers do.
  const std::uint64_t sum =
      static_cast<std::uint64_t>(count ? *count : 0) + static_cast<std::uint64_t>(pickup.amount);
  properties.set(pickup.counter, static_cast<std::int64_t>(sum));
}

}  // namespace

void PushesAndPickups::take(EntityId taker, EntityId id, bool bumped) {
  const Pickup* pickup = part_of(kernel_, id, &ReadyMade::pickup);
  if (!pickup || !kernel_.entities.alive(taker)) return;
  const Entity& who = kernel_.entities.at(taker.slot);
  const Entity& item = kernel_.entities.at(id.slot);
  if (!is_named_or_player(*kernel_.game, who, pickup->by)) return;
  if (bumped ? static_cast<bool>(item.container) : !overlaps(who, item)) return;
  // Each of a pile looks at all the others as it goes.
  if (kernel_.work_of_despawns > 2 * kMaxWorkPerCall) return;
  if (std::ranges::count(being_taken_, id) > 0) return;
  being_taken_.push_back(id);

  if (!pickup->counter.empty()) add_to_counter(kernel_.extras.edit_properties(taker.slot), *pickup);
  if (Behaviour* behaviour = kernel_.rules.of_entity(item.spec.kind).behaviour) {
    behaviour->picked_up(*kernel_.world, {taker, id});
  }
  kernel_.despawn(id);
  being_taken_.pop_back();
}

void PushesAndPickups::noticed(Notice notice, const Contact& contact) {
  const auto* other = std::get_if<EntityId>(&contact.thing);
  if (!other) return;
  if (notice == Notice::kCrossed) {
    take(contact.mover, *other, false);
    take(*other, contact.mover, false);
  } else if (notice == Notice::kBumped) {
    take(contact.mover, *other, true);
    if (contact.heading) push(kernel_, *other, *contact.heading);
  }
}

}  // namespace sidestep::sim
