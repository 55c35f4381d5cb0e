#pragma once

#include "protocol/sight/line_of_sight.hpp"
#include "protocol/snapshots/snapshot_builder.hpp"
#include "server/core/table_version.hpp"
#include "sim/predict/payloads.hpp"

namespace sidestep::server {

/// The id that clients know an entity by, given its `born`.
constexpr std::uint32_t wire_id(std::uint64_t born) { return static_cast<std::uint32_t>(born + 1); }
/// 0 for null.
constexpr std::uint32_t wire_id(const sim::Entity* entity) {
  return entity == nullptr ? 0 : wire_id(entity->born);
}

/// Itself, if it is on the map.
[[nodiscard]] const sim::Entity& outermost(const sim::World& world, const sim::Entity& entity);

/// Makes the camera show a rectangle of size `view`, centred on an entity.
void aim_at(protocol::Camera& camera, const sim::Entity& entity, sim::Size view);
/// The same, centred on the ground at its own origin. Finding the floor uses the world's working
/// memory, so it is only for the world's own thread.
void aim_at_origin(protocol::Camera& camera, const sim::World& world, sim::Size view);

/// A world as clients are shown it.
class FrameBuilder {
 public:
  /// As for `protocol::Frame`.
  explicit FrameBuilder(const protocol::LineOfSight* sight = nullptr) : frame_{sight} {}

  void name(sim::EntityId entity, std::string name);

  /// Brings the frame up to date.
  void capture(const sim::World& world, std::uint32_t tick);

  [[nodiscard]] const protocol::Frame& frame() const { return frame_; }
  /// By the frame's index: the properties that do not fit a record. The list may end early.
  [[nodiscard]] std::span<const SharedVersion> large_properties() const { return large_; }
  /// The entity as it was last captured, even if it has gone since. Null if it was not there then.
  [[nodiscard]] const protocol::Frame::Entry* find(sim::EntityId entity) const;

 private:
  /// What an entity's computed traits were last worked out from.
  struct Shown {
    sim::EntityId entity;
    bool current = false;
    sim::EntityId container;
    std::uint64_t properties_stamp = 0;
    int max_health = 0;
    sim::Body body;
    std::string name;

    // A plate's state is a property, so the stamp covers it.
    [[nodiscard]] bool matches(const sim::World& world, const sim::Entity& now) const {
      return current && container == now.container && sim::shows(body, now) &&
             properties_stamp == world.properties_stamp(now.id);
    }
  };

  Shown& shown_of(sim::EntityId entity);
  void keep_large(std::uint32_t slot, const sim::Table& properties);
  void forget_unused_large();

  std::vector<Shown> shown_;  ///< By the entity's slot.
  std::vector<SharedVersion> large_;
  protocol::Frame frame_;
};

}  // namespace sidestep::server
