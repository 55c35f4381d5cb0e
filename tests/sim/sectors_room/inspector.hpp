#pragma once

#include <algorithm>
#include <string>

#include "sim/sectors/moves.hpp"
#include "sim/sectors/room/probe.hpp"
#include "sim/world/world.hpp"

namespace sidestep::sim::hallways {

/// Judges where bodies are on level 0, from the bare geometry and none of the room's own rules.
class Inspector {
 public:
  explicit Inspector(const World& world)
      : world_{world},
        layout_{*world.game().levels[0].layout},
        planes_{sectors::planes_of(layout_.map())} {}

  /// Empty if every solid body is inside the map, and in no wall, floor, ceiling or other body.
  std::string fault() {
    for (const Sector which : changed_) see(*world_.sector(which));
    changed_.clear();
    for (const SectorState& state : world_.sector_overlay()) {
      see(state);
      changed_.push_back(state.sector);
    }
    bodies_.clear();
    for (const Entity& entity : world_.entities()) {
      if (!entity.spec.solid || entity.container) continue;
      const sectors::Body body = sector_body(entity);
      if (const char* what = fault_of(body)) {
        return "entity " + std::to_string(entity.born) + " at " +
               std::to_string(body.at.x.floor()) + "," + std::to_string(body.at.y.floor()) + "," +
               std::to_string(body.z.floor()) + " is " + what;
      }
      bodies_.push_back(body);
    }
    return {};
  }

 private:
  void see(const SectorState& state) { planes_[state.sector.index] = {state.floor, state.ceiling}; }

  const char* fault_of(const sectors::Body& body) {
    sectors::check({layout_, planes_}, body, body.at, {}, place_);
    if (place_.blocking_line != sectors::kNoLine) return "in a wall";
    if (layout_.sector_by_ray(body.at) == sectors::kNoSector) return "outside the map";
    if (body.z < place_.floor) return "in the floor";
    if (body.z + body.height > place_.ceiling) return "in the ceiling";
    const auto is_inside = [&](const sectors::Body& other) {
      const sectors::Vec away = other.at - body.at;
      return std::max({away.x, -away.x, away.y, -away.y}) < body.radius + other.radius &&
             body.z < other.z + other.height && other.z < body.z + body.height;
    };
    return std::ranges::any_of(bodies_, is_inside) ? "in another body" : nullptr;
  }

  const World& world_;
  const sectors::Layout& layout_;
  std::vector<sectors::Planes> planes_;
  std::vector<Sector> changed_;
  std::vector<sectors::Body> bodies_;
  sectors::Place place_;
};

}  // namespace sidestep::sim::hallways
