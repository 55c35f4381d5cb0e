#include "protocol/worlds/entity_kind_codec.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/intent.hpp"

namespace sidestep::protocol {
namespace {

void write_character(const sim::Tuning& tuning, sim::WorldKind world, v1::Character& out) {
  std::uint32_t buttons = 0;
  for (const auto& [button, works] : {
           std::pair{sim::kJumpButton, tuning.jump.enabled},
           std::pair{sim::kAttackButton, tuning.attack.enabled},
           std::pair{sim::kBlockButton, tuning.block.enabled},
           std::pair{sim::kDodgeButton, tuning.roll.enabled},
           std::pair{sim::kUseButton, world == sim::WorldKind::kSectors},
           std::pair{sim::kWieldButton, tuning.wield.enabled},
           std::pair{sim::kSitButton, tuning.sit},
           std::pair{sim::kChargeButton, tuning.charge.enabled},
           std::pair{sim::kShootButton, tuning.shoot.enabled},
           std::pair{sim::kGlideButton, tuning.glide.enabled},
       }) {
    if (works) buttons |= button;
  }
  out.set_buttons(buttons);
  out.set_max_health(tuning.health);
  if (tuning.attack.enabled) out.set_reach(tuning.attack.reach);
}

bool is_projectile(const sim::Game& game, const std::string& name) {
  return std::ranges::any_of(game.entity_kinds, [&](const sim::EntityKind& kind) {
    return kind.tuning && kind.tuning->shoot.enabled && kind.tuning->shoot.projectile == name;
  });
}

}  // namespace

void write_entity_kind(const sim::Game& game, sim::EntityKindId id, v1::EntityKind& out) {
  const sim::EntityKind& kind = game.entity_kinds[id];
  out.set_name(kind.name);
  out.set_width(kind.spec.size.width);
  out.set_height(kind.spec.size.height);
  out.set_solid(kind.spec.solid);
  out.set_speed(kind.spec.speed.raw);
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
  out.set_platform(made.platform.has_value());
  out.set_depth(kind.spec.depth);
  out.set_one_way(kind.spec.one_way);
  out.set_step_height(kind.spec.step_height);
  out.set_projectile(is_projectile(game, kind.name));
  if (const sim::Tuning* tuning = game.tuning_of(id)) {
    write_character(*tuning, game.kind, *out.mutable_character());
  }
}

std::optional<sim::EntityKind> read_entity_kind(const v1::EntityKind& data) {
  const auto fits = [](std::uint32_t pixels) { return pixels <= sim::kMaxPixel; };
  if (data.width() == 0 || data.height() == 0 || !fits(data.width()) || !fits(data.height()) ||
      !fits(data.depth()) || !fits(data.step_height()) || data.lips_size() != 8 ||
      !std::ranges::all_of(data.lips(), fits)) {
    return std::nullopt;
  }
  sim::EntityKind kind{
      .name = data.name(),
      .spec = {.size = {static_cast<int>(data.width()), static_cast<int>(data.height())},
               .solid = data.solid(),
               .speed = {data.speed()},
               .depth = static_cast<int>(data.depth()),
               .step_height = static_cast<int>(data.step_height()),
               .one_way = data.one_way()},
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
  if (data.platform()) made.platform.emplace();
  return kind;
}

}  // namespace sidestep::protocol
