#include "protocol/snapshots/entity_state.hpp"

#include <limits>

#include "protocol/values/value_codec.hpp"

namespace sidestep::protocol {
namespace {

bool read_boxes(const v1::Entity& entity, std::vector<sim::Box>& boxes) {
  if (entity.boxes_size() % 4 != 0) return false;
  boxes.clear();
  for (int at = 0; at < entity.boxes_size(); at += 4) {
    const std::int64_t right = std::int64_t{entity.boxes(at)} + entity.boxes(at + 2);
    const std::int64_t bottom = std::int64_t{entity.boxes(at + 1)} + entity.boxes(at + 3);
    if (right > entity.width() || bottom > entity.height()) return false;
    boxes.push_back({static_cast<int>(entity.boxes(at)), static_cast<int>(entity.boxes(at + 1)),
                     static_cast<int>(right), static_cast<int>(bottom)});
  }
  return true;
}

bool read_bearing(const v1::Entity& entity, EntityState& out) {
  if (!in_world({entity.elevation(), 0}) || entity.aim() > UINT8_MAX ||
      entity.move_state() >= kStateCount || entity.action_state() >= kStateCount ||
      !v1::Stage_IsValid(entity.stage()) || entity.health() >= kHealthCount) {
    return false;
  }
  out.stance = {entity.elevation(), static_cast<std::uint8_t>(entity.aim())};
  out.status = {static_cast<std::uint8_t>(entity.move_state()),
                static_cast<std::uint8_t>(entity.action_state()),
                static_cast<sim::AbilityStage>(entity.stage()), static_cast<int>(entity.health())};
  return true;
}

static_assert(static_cast<int>(sim::AbilityStage::kBuildUp) == v1::STAGE_BUILD_UP &&
              static_cast<int>(sim::AbilityStage::kRecovery) == v1::STAGE_RECOVERY);

}  // namespace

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
  out.set_level(traits.level);
  out.set_container(traits.container);
  if (!traits.properties.empty()) write_fields(traits.properties, *out.mutable_properties());
  for (const auto& [left, top, right, bottom] : traits.boxes) {
    for (const int number : {left, top, right - left, bottom - top}) out.add_boxes(number);
  }
  out.set_bound_x(traits.bound_offset.x);
  out.set_bound_y(traits.bound_offset.y);
  if (traits.layers != sim::kDefaultLayer) out.set_layers(traits.layers);
  out.set_ignores(~traits.mask);
  out.set_glide_ticks(traits.glide_ticks);
  out.set_depth(traits.depth);
  out.set_one_way(traits.one_way);
  out.set_body(traits.body);
}

void write_bearing(const Bearing& bearing, v1::Entity& out) {
  out.set_elevation(bearing.stance.elevation);
  out.set_aim(bearing.stance.aim);
  out.set_move_state(bearing.status.move);
  out.set_action_state(bearing.status.action);
  out.set_stage(static_cast<v1::Stage>(bearing.status.stage));
  out.set_health(bearing.status.health);
}

std::uint32_t most_record_bytes(const Traits& traits) {
  // A tag and a length, the slot, the id, both coordinates, the facing, the stance and the status.
  constexpr std::size_t kMostForTheRest = 3 + 3 + 6 + 12 + 2 + 11 + 14;
  thread_local v1::Entity record;
  record.Clear();
  write_entity(0, {.facing = v1::FACING_NORTH}, traits, record);
  return static_cast<std::uint32_t>(record.ByteSizeLong() + kMostForTheRest);
}

bool read_entity(const v1::Entity& entity, EntityState& out) {
  const auto is_length = [](std::uint32_t pixels) {
    return pixels > 0 && pixels <= sim::kMaxPixel;
  };
  if (entity.id() == 0 || !in_world({entity.x(), entity.y()}) || !is_length(entity.width()) ||
      !is_length(entity.height()) || !v1::Facing_IsValid(entity.facing()) ||
      !in_world({entity.bound_x(), entity.bound_y()}) || entity.depth() > sim::kMaxPixel ||
      !read_bearing(entity, out) || entity.level() > std::numeric_limits<sim::LevelId>::max()) {
    return false;
  }
  std::optional<sim::Table> properties = read_fields(entity.properties());
  if (!properties || !read_boxes(entity, out.traits.boxes)) return false;
  out.id = entity.id();
  out.place = {{entity.x(), entity.y()}, entity.facing()};
  out.traits.size = {static_cast<int>(entity.width()), static_cast<int>(entity.height())};
  out.traits.solid = entity.solid();
  out.traits.jumps = entity.jumps();
  out.traits.kind = entity.kind();
  out.traits.name = entity.name();
  out.traits.level = static_cast<sim::LevelId>(entity.level());
  out.traits.container = entity.container();
  out.traits.properties = std::move(*properties);
  out.traits.bound_offset = {entity.bound_x(), entity.bound_y()};
  out.traits.layers = entity.has_layers() ? entity.layers() : sim::kDefaultLayer;
  out.traits.mask = ~entity.ignores();
  out.traits.glide_ticks = entity.glide_ticks();
  out.traits.depth = static_cast<int>(entity.depth());
  out.traits.one_way = entity.one_way();
  out.traits.body = entity.body();
  return true;
}

}  // namespace sidestep::protocol
