#pragma once

#include "sim/behaviours/nearby.hpp"
#include "sim/behaviours/runner.hpp"
#include "sim/behaviours/switch_state.hpp"
#include "sim/kernel/work_queue.hpp"

namespace sidestep::sim {

inline constexpr std::string_view kPressedProperty = "pressed";

class PlateRunner : public Runner<&ReadyMade::plate> {
 public:
  using Runner::Runner;

  void sense(const Entity& entity, const Plate& plate, WorkQueue& queue, Channels& channels) {
    const auto presses = [&](const Entity& other) {
      if (!plate.by.empty()) return is_named(*kernel_.game, other, plate.by);
      return other.spec.solid;
    };
    const std::optional<bool> was_pressed = switch_state(kernel_, entity.id, kPressedProperty);
    bool pressed = was_pressed == true;
    if (!pressed || !plate.latch) {
      queue.serve(entity, [&] { pressed = is_occupied(kernel_, entity, presses); });
    }
    if (pressed) channels.push_back(plate.channel);
    if (was_pressed != pressed) set_switch_state(kernel_, entity, kPressedProperty, pressed);
  }
};

}  // namespace sidestep::sim
