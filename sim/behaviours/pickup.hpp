#pragma once

#include "sim/behaviours/nearby.hpp"
#include "sim/behaviours/runner.hpp"

namespace sidestep::sim {

class PickupRunner : public Runner<&ReadyMade::pickup> {
 public:
  using Runner::Runner;

  void crossed(const Entity& item, const Pickup& pickup, EntityId other) {
    const Entity* who = kernel_.living(other);
    if (who && overlaps(*who, item)) take(*who, item, pickup);
  }

  void bumped(const Entity& item, const Pickup& pickup, const Contact& contact) {
    const Entity* who = kernel_.living(contact.mover);
    if (who && !item.container) take(*who, item, pickup);
  }

 private:
  void take(const Entity& who, const Entity& item, const Pickup& pickup) {
    const EntityId id = item.id;
    const EntityId taker = who.id;
    if (!is_named_or_player(*kernel_.game, who, pickup.by)) return;
    // Each of a pile looks at all the others as it goes.
    if (kernel_.work_of_despawns > 2 * kMaxWorkPerCall) return;
    if (std::ranges::count(being_taken_, id) > 0) return;
    being_taken_.push_back(id);

    if (!pickup.counter.empty()) add_to_counter(kernel_.extras.edit_properties(taker.slot), pickup);
    if (Behaviour* behaviour = kernel_.rules_of(item).behaviour) {
      behaviour->picked_up(*kernel_.world, {taker, id});
    }
    kernel_.despawn(id);
    being_taken_.pop_back();
  }

  static void add_to_counter(Table& properties, const Pickup& pickup) {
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

  std::vector<EntityId> being_taken_;  ///< Each from when it is taken until it is gone.
};

}  // namespace sidestep::sim
