#pragma once

#include <string>
#include <vector>

#include "protocol/snapshots/frame.hpp"
#include "sim/world/world.hpp"

namespace sidestep::server {

/// The id that clients know an entity by; 0 for null.
constexpr std::uint32_t wire_id(const sim::Entity* entity) {
  return entity == nullptr ? 0 : static_cast<std::uint32_t>(entity->born + 1);
}

/// A world as clients are shown it.
class Scene {
 public:
  void name(sim::EntityId entity, std::string name);

  /// Brings the frame up to date.
  void capture(const sim::World& world, std::uint32_t tick);

  [[nodiscard]] const protocol::Frame& frame() const { return frame_; }

 private:
  struct Shown {
    sim::EntityId entity;
    protocol::Traits traits;
  };

  protocol::Traits& traits_of(sim::EntityId entity);

  std::vector<Shown> shown_;  ///< By the entity's slot.
  protocol::Frame frame_;
};

}  // namespace sidestep::server
