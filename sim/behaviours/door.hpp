#pragma once

#include "sim/behaviours/nearby.hpp"
#include "sim/behaviours/runner.hpp"
#include "sim/behaviours/switch_state.hpp"
#include "sim/kernel/work_queue.hpp"

namespace sidestep::sim {

class DoorRunner : public Runner<&ReadyMade::door> {
 public:
  using Runner::Runner;

  void respond(Entity& entity, const Door& door, WorkQueue& queue, const Channels& channels) {
    constexpr std::string_view kOpen = "open";
    const bool open =
        std::ranges::binary_search(channels, std::string_view{door.channel}) != door.inverted;
    const std::optional<bool> was_open = switch_state(kernel_, entity.id, kOpen);
    if (was_open == open && entity.spec.solid != open) return;
    const auto would_be_trapped = [&](const Entity& other) {
      return is_blocked_by(other.spec, entity.spec.layers);
    };
    bool waits = !open && !entity.spec.solid;
    if (waits) queue.serve(entity, [&] { waits = is_occupied(kernel_, entity, would_be_trapped); });
    if (waits) return;
    entity.spec.solid = !open;
    set_switch_state(kernel_, entity, kOpen, open);
  }
};

}  // namespace sidestep::sim
