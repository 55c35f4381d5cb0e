#include "protocol/snapshots/entity_state.hpp"

namespace sidestep::protocol {

void write_entity(std::uint32_t id, const Place& place, const Traits& traits, v1::Entity& out) {
  out.set_id(id);
  out.set_x(place.corner.x);
  out.set_y(place.corner.y);
  out.set_facing(place.facing);
  out.set_width(traits.size.width);
  out.set_height(traits.size.height);
  out.set_solid(traits.solid);
  out.set_jumps(traits.jumps);
  out.set_kind(traits.kind);
  out.set_name(traits.name);
}

bool read_entity(const v1::Entity& entity, EntityState& out) {
  const auto is_length = [](std::uint32_t pixels) {
    return pixels > 0 && pixels <= sim::kMaxPixel;
  };
  if (entity.id() == 0 || !in_world({entity.x(), entity.y()}) || !is_length(entity.width()) ||
      !is_length(entity.height()) || !v1::Facing_IsValid(entity.facing())) {
    return false;
  }
  out.id = entity.id();
  out.place = {{entity.x(), entity.y()}, entity.facing()};
  out.traits.size = {static_cast<int>(entity.width()), static_cast<int>(entity.height())};
  out.traits.solid = entity.solid();
  out.traits.jumps = entity.jumps();
  out.traits.kind = entity.kind();
  out.traits.name = entity.name();
  return true;
}

}  // namespace sidestep::protocol
