#include "protocol/worlds/entity_kind_codec.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "protocol/proto/schema.hpp"
#include "protocol/wire/reader.hpp"
#include "protocol/wire/writer.hpp"
#include "sim/core/intent.hpp"

namespace sidestep::protocol {
namespace {

void write_character(const sim::Tuning& tuning, sim::WorldKind world, wire::Writer& writer) {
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
  writer.write(schema::Character::max_health, tuning.health);
  writer.write(schema::Character::buttons, buttons);
  if (tuning.attack.enabled) writer.write(schema::Character::reach, tuning.attack.reach);
}

bool is_projectile(const sim::Game& game, const std::string& name) {
  return std::ranges::any_of(game.entity_kinds, [&](const sim::EntityKind& kind) {
    return kind.tuning && kind.tuning->shoot.enabled && kind.tuning->shoot.projectile == name;
  });
}

bool is_pixel_count(int pixels) { return pixels >= 0 && pixels <= sim::kMaxPixel; }

bool read_abilities(std::string_view bytes, Abilities& out) {
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(schema::Character::max_health, out.max_health);
    in.read(schema::Character::buttons, out.buttons);
    in.read(schema::Character::reach, out.reach);
  }
  return in.ok() && out.max_health >= 0 && out.max_health <= sim::kMaxHealth &&
         is_pixel_count(out.reach);
}

/// If the reader is at one of an EntityKind's behaviours, reads it.
void read_ready_made(wire::Reader& in, sim::ReadyMade& made) {
  using Fields = schema::EntityKind;
  if (const auto bits = in.get(Fields::no_entry)) made.no_entry.bits = *bits & 15;
  if (const auto bits = in.get(Fields::no_exit)) made.no_exit.bits = *bits & 15;
  if (in.get(Fields::pushable) == true) made.pushable.emplace();
  if (in.get(Fields::pickup) == true) made.pickup.emplace();
  if (const auto channel = in.get(Fields::plate)) made.plate.emplace().channel = *channel;
  if (const auto channel = in.get(Fields::door)) made.door.emplace().channel = *channel;
  if (in.get(Fields::wanders) == true) made.wander.emplace();
  if (in.get(Fields::follows) == true) made.follow.emplace();
  if (in.get(Fields::flees) == true) made.flee.emplace();
  if (in.get(Fields::platform) == true) made.platform.emplace();
}

}  // namespace

void write_entity_kind(const sim::Game& game, sim::EntityKindId id, std::string& out) {
  using Fields = schema::EntityKind;
  const sim::EntityKind& kind = game.entity_kinds[id];
  std::vector<int> lips;
  for (const auto [low, high] : kind.spec.lips.edges) lips.insert(lips.end(), {low, high});
  wire::Writer writer{out};
  writer.write(Fields::name, kind.name);
  writer.write(Fields::width, kind.spec.size.width);
  writer.write(Fields::height, kind.spec.size.height);
  writer.write(Fields::solid, kind.spec.solid);
  writer.write(Fields::speed, kind.spec.speed.raw);
  writer.write(Fields::lips, lips);
  const sim::ReadyMade& made = kind.ready_made;
  writer.write(Fields::no_entry, made.no_entry.bits);
  writer.write(Fields::no_exit, made.no_exit.bits);
  writer.write(Fields::pushable, made.pushable.has_value());
  writer.write(Fields::pickup, made.pickup.has_value());
  if (made.plate) writer.write(Fields::plate, made.plate->channel);
  if (made.door) writer.write(Fields::door, made.door->channel);
  writer.write(Fields::wanders, made.wander.has_value());
  writer.write(Fields::follows, made.follow.has_value());
  writer.write(Fields::flees, made.flee.has_value());
  writer.write(Fields::platform, made.platform.has_value());
  writer.write(Fields::depth, kind.spec.depth);
  writer.write(Fields::one_way, kind.spec.one_way);
  writer.write(Fields::step_height, kind.spec.step_height);
  writer.write(Fields::projectile, is_projectile(game, kind.name));
  if (const sim::Tuning* tuning = game.tuning_of(id)) {
    writer.nest(Fields::character, [&] { write_character(*tuning, game.kind, writer); });
  }
}

bool read_entity_kind(std::string_view bytes, sim::EntityKind& kind, Abilities& abilities) {
  using Fields = schema::EntityKind;
  sim::EntitySpec& spec = kind.spec;
  spec = {.size = {}, .solid = false};
  std::vector<int> lips;
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::name, kind.name);
    in.read(Fields::width, spec.size.width);
    in.read(Fields::height, spec.size.height);
    in.read(Fields::solid, spec.solid);
    in.read(Fields::speed, spec.speed.raw);
    in.read(Fields::lips, lips);
    in.read(Fields::depth, spec.depth);
    in.read(Fields::one_way, spec.one_way);
    in.read(Fields::step_height, spec.step_height);
    read_ready_made(in, kind.ready_made);
    const auto character = in.get(Fields::character);
    if (character && !read_abilities(*character, abilities)) return false;
  }
  if (!in.ok() || lips.size() != 2 * spec.lips.edges.size()) return false;
  for (std::size_t edge = 0; edge < spec.lips.edges.size(); ++edge) {
    spec.lips.edges[edge] = {lips[2 * edge], lips[2 * edge + 1]};
  }
  const auto [width, height] = spec.size;
  return width != 0 && height != 0 && std::ranges::all_of(lips, is_pixel_count) &&
         std::ranges::all_of(std::array{width, height, spec.depth, spec.step_height},
                             is_pixel_count);
}

}  // namespace sidestep::protocol
