#include "protocol/worlds/entity_kind_codec.hpp"

#include <algorithm>

namespace sidestep::protocol {

void write_entity_kind(const sim::EntityKind& kind, v1::EntityKind& out) {
  out.set_name(kind.name);
  out.set_width(kind.spec.size.width);
  out.set_height(kind.spec.size.height);
  out.set_solid(kind.spec.solid);
  out.set_speed(kind.spec.move_speed.raw);
  for (const sim::EdgeLips lips : kind.spec.lips.edges) {
    out.add_lips(lips.low);
    out.add_lips(lips.high);
  }
  const sim::ReadyMade& made = kind.ready_made;
  out.set_no_entry(made.no_entry.bits);
  out.set_no_exit(made.no_exit.bits);
  out.set_pushable(made.pushable.has_value());
  out.set_pickup(made.pickup.has_value());
  if (made.plate) out.set_plate(made.plate->channel);
  if (made.door) out.set_door(made.door->channel);
  out.set_wanders(made.wander.has_value());
  out.set_follows(made.follow.has_value());
  out.set_flees(made.flee.has_value());
}

std::optional<sim::EntityKind> read_entity_kind(const v1::EntityKind& data) {
  const auto fits = [](std::uint32_t pixels) { return pixels <= sim::kMaxPixel; };
  if (data.width() == 0 || data.height() == 0 || !fits(data.width()) || !fits(data.height()) ||
      data.lips_size() != 8 || !std::ranges::all_of(data.lips(), fits)) {
    return std::nullopt;
  }
  sim::EntityKind kind{
      .name = data.name(),
      .spec = {.size = {static_cast<int>(data.width()), static_cast<int>(data.height())},
               .solid = data.solid(),
               .move_speed = {data.speed()}},
      .ready_made = {.no_entry = {static_cast<std::uint8_t>(data.no_entry() & 15)},
                     .no_exit = {static_cast<std::uint8_t>(data.no_exit() & 15)}}};
  for (int edge = 0; edge < 4; ++edge) {
    kind.spec.lips.edges[edge] = {static_cast<int>(data.lips(2 * edge)),
                                  static_cast<int>(data.lips(2 * edge + 1))};
  }
  sim::ReadyMade& made = kind.ready_made;
  if (data.pushable()) made.pushable.emplace();
  if (data.pickup()) made.pickup.emplace();
  if (data.has_plate()) made.plate = {.channel = data.plate()};
  if (data.has_door()) made.door = {.channel = data.door()};
  if (data.wanders()) made.wander.emplace();
  if (data.follows()) made.follow.emplace();
  if (data.flees()) made.flee.emplace();
  return kind;
}

}  // namespace sidestep::protocol
