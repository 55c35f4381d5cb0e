#pragma once

#include <algorithm>

#include "sim/behaviours/runner.hpp"
#include "sim/kernel/by_slot.hpp"

namespace sidestep::sim {

class WanderRunner : public Runner<&ReadyMade::wander> {
 public:
  using Runner::Runner;

  void spawned(const Entity& npc, const Wander&) { homes_.of(npc.id.slot) = npc.position; }

  std::optional<Course> idle(const Entity& npc, const Wander& wander) {
    if (kernel_.random.below(std::max(wander.pause_ticks, kTicksPerThought)) >= kTicksPerThought) {
      return std::nullopt;
    }
    const Position* home = homes_.find(npc.id.slot);
    if (!home || home->level != npc.position.level) home = &(homes_.of(npc.id.slot) = npc.position);
    const Size tile = kernel_.geometry->cell_size(home->level);
    const auto stray = [&](int side) {
      return Fixed::from_pixels(std::int64_t{kernel_.random.between(-wander.range, wander.range)} *
                                side);
    };
    Position spot = *home;
    spot.x = spot.x + stray(tile.width);
    spot.y = spot.y + stray(tile.height);
    const Box box = box_for(npc.spec, spot);
    bool unfit = kernel_.geometry->hits_wall(box, spot.level, npc.spec.mask);
    kernel_.geometry->for_each_kind_in(box, spot.level,
                                       [&](const TileKind& under) { unfit |= is_trigger(under); });
    if (unfit) return std::nullopt;
    return Course::to(spot);
  }

  void released(EntityId id) { homes_.erase(id.slot); }

  void save(WorldState& state) const {
    for (const Entity& entity : kernel_.entities) {
      if (const Position* home = homes_.find(entity.id.slot))
        state.homes.push_back({entity.id, *home});
    }
  }

  void restore(const WorldState& state) {
    homes_.clear();
    for (const Home& home : state.homes) homes_.of(home.entity.slot) = home.at;
  }

 private:
  BySlot<Position> homes_;
};

}  // namespace sidestep::sim
