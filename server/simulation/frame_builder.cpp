#include "server/simulation/frame_builder.hpp"

#include "protocol/values/value_codec.hpp"
#include "server/simulation/visibility.hpp"
#include "sim/characters/appearance.hpp"

namespace sidestep::server {
namespace {

protocol::Traits traits_of(const sim::World& world, const sim::Entity& entity, sim::Body body,
                           const std::string& name, int max_health) {
  const std::optional<sim::Table> small = protocol::small_properties(world.properties(entity.id));
  protocol::Traits traits{.name = name,
                          .container = wire_id(world.find(entity.container)),
                          .properties = small.value_or(sim::Table{}),
                          .body = sim::pack_body(world.game(), body),
                          .large_properties = !small};
  if (max_health != 0 && max_health != world.game().tuning_of(entity.spec.kind)->health) {
    traits.max_health = max_health;
  }
  protocol::copy_traits(entity, traits);
  // Nothing else can grow so large. Such an entity is shown as the one box around its many.
  if (!traits.boxes.empty() && protocol::most_record_bytes(traits) > protocol::kMaxRecordBytes) {
    traits.boxes.clear();
    if (protocol::most_record_bytes(traits) <= protocol::kMaxRecordBytes) return traits;
    body.spec.boxes.clear();
    traits.body = sim::pack_body(world.game(), body);
  }
  return traits;
}

int elevation_of(const sim::Entity& entity) {
  return static_cast<int>(entity.position.elevation.floor());
}

/// Tile maps keep them as remainders, and sector maps in the position.
protocol::compact::MotionTracker::Fractions fractions_of(const sim::Entity& entity) {
  const auto fraction = [](sim::Fixed position, sim::Fixed remainder) {
    return static_cast<int>((position.raw & (sim::Fixed::kOne - 1)) + remainder.raw);
  };
  const auto& [x, y, elevation, level] = entity.position;
  const sim::Motion& motion = entity.motion;
  return {fraction(x, motion.remainder.x), fraction(y, motion.remainder.y),
          fraction(elevation, motion.rise_remainder)};
}

void capture_stance_and_status(const sim::Entity& entity, const sim::Appearance& seen,
                               protocol::Frame& frame) {
  // The nearest 256th of a turn. The last half of the last one wraps round to 0.
  const auto aim = static_cast<std::uint8_t>((seen.aim + 128) >> 8);
  frame.set_stance_and_status(
      entity.id.slot, {elevation_of(entity), aim},
      {seen.move, seen.action, static_cast<sim::AbilityStage>(seen.stage), seen.health});
}

}  // namespace

const sim::Entity& outermost(const sim::World& world, const sim::Entity& entity) {
  return entity.container ? outermost(world, *world.find(entity.container)) : entity;
}

void aim_at(protocol::Camera& camera, const sim::Entity& entity, sim::Size view) {
  const sim::Box box = entity.box();
  const sim::Size size = entity.spec.size;
  const sim::Point corner{box.left + (size.width - view.width) / 2,
                          box.top + (size.height - view.height) / 2};
  camera.origin = {box.left, box.top};
  camera.area = sim::box_at(corner, view);
  camera.own = wire_id(&entity);
  camera.level = entity.position.level;
  camera.elevation = elevation_of(entity);
}

void aim_at_origin(protocol::Camera& camera, const sim::World& world, sim::Size view) {
  const sim::Point centre = camera.origin;
  const sim::Fixed floor =
      world.floor_under({.size = {1, 1}}, sim::position_of(centre, camera.level));
  camera.area = sim::box_at({centre.x - view.width / 2, centre.y - view.height / 2}, view);
  camera.own = 0;
  camera.elevation = static_cast<int>(floor.floor());
}

void FrameBuilder::name(sim::EntityId entity, std::string name) {
  if (!entity) return;
  Shown& shown = shown_of(entity);
  shown.name = std::move(name);
  shown.current = false;
}

void FrameBuilder::capture(const sim::World& world, std::uint32_t tick) {
  frame_.begin(tick);
  for (const sim::Entity& entity : world.entities()) {
    const sim::Box box = entity.box();
    const protocol::Place place{{box.left, box.top}, static_cast<v1::Facing>(entity.motion.facing)};
    const std::uint32_t carrier = entity.container ? wire_id(&outermost(world, entity)) : 0;
    Shown& shown = shown_of(entity.id);
    const sim::Appearance seen = sim::appearance_of(world, entity.id);
    if (shown.matches(world, entity) && shown.max_health == seen.max_health &&
        protocol::has_traits_beyond_spec(entity, frame_.traits(entity.id.slot))) {
      frame_.keep(entity.id.slot, place, carrier);
      // Its stamp says nothing of the containers around it.
      if (entity.container) frame_.set_visibility(entity.id.slot, visibility_of(world, entity));
    } else {
      shown.current = true;
      shown.container = entity.container;
      shown.properties_stamp = world.properties_stamp(entity.id);
      shown.max_health = seen.max_health;
      shown.body = sim::body_of(world, entity);
      frame_.put(entity.id.slot, wire_id(&entity), place,
                 traits_of(world, entity, shown.body, shown.name, seen.max_health), carrier);
      frame_.set_visibility(entity.id.slot, visibility_of(world, entity));
      if (frame_.traits(entity.id.slot).large_properties) {
        keep_large(entity.id.slot, world.properties(entity.id));
      }
    }
    capture_stance_and_status(entity, seen, frame_);
    frame_.set_fractions(entity.id.slot, fractions_of(entity));
  }
  frame_.end();
  forget_unused_large();
  frame_.sectors().update(world, tick);
}

void FrameBuilder::keep_large(std::uint32_t slot, const sim::Table& properties) {
  if (slot >= large_.size()) large_.resize(slot + 1);
  large_[slot] = std::make_shared<TableVersion>(TableVersion{properties});
}

void FrameBuilder::forget_unused_large() {
  for (std::uint32_t slot = 0; slot < large_.size(); ++slot) {
    if (!large_[slot]) continue;
    if (frame_.entries()[slot].id == 0 || !frame_.traits(slot).large_properties) large_[slot] = {};
  }
  while (!large_.empty() && !large_.back()) large_.pop_back();
}

const protocol::Frame::Entry* FrameBuilder::find(sim::EntityId entity) const {
  if (!entity || entity.slot >= shown_.size()) return nullptr;
  const Shown& shown = shown_[entity.slot];
  if (shown.entity != entity || !shown.current) return nullptr;
  const protocol::Frame::Entry& entry = frame_.entries()[entity.slot];
  return entry.id == 0 ? nullptr : &entry;
}

FrameBuilder::Shown& FrameBuilder::shown_of(sim::EntityId entity) {
  if (entity.slot >= shown_.size()) shown_.resize(entity.slot + 1);
  Shown& shown = shown_[entity.slot];
  if (shown.entity != entity) shown = {entity};
  return shown;
}

}  // namespace sidestep::server
