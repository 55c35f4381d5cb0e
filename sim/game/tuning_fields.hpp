#pragma once

#include <cstdint>

#include "sim/core/fields.hpp"
#include "sim/game/tuning.hpp"

namespace sidestep::sim {

/// What a setting measures, and so its type in `CharacterSettings` and its range.
enum class Unit : std::uint8_t {
  kSwitch,        ///< A bool.
  kKind,          ///< A string.
  kPixels,        ///< An int, as is the next.
  kHealth,        ///< Points of it.
  kShare,         ///< A double, as are the rest. From 0 to 1.
  kSpeed,         ///< Pixels a second.
  kAcceleration,  ///< Pixels a second, each second.
  kTime,          ///< Seconds, as are the rest.
  kLag,
  kHalfLife,
};

/// The most that a number in this unit may be. The least is 0, but for `health`, where it is 1.
[[nodiscard]] constexpr double most_of(Unit unit) {
  switch (unit) {
    case Unit::kSwitch:
    case Unit::kKind:
    case Unit::kShare:
    case Unit::kLag:
      return 1;
    case Unit::kPixels:
      return 1024;
    case Unit::kHealth:
      return kMaxHealth;
    case Unit::kSpeed:
      return 100'000;
    case Unit::kAcceleration:
      return 1'000'000;
    case Unit::kTime:
    case Unit::kHalfLife:
      break;
  }
  return 60;
}

void for_each_move_setting(auto&& visit, auto&... feel) {
  visit("acceleration", Unit::kAcceleration, feel.acceleration...);
  visit("friction", Unit::kAcceleration, feel.friction...);
  visit("momentum", Unit::kHalfLife, feel.momentum...);
  visit("air_control", Unit::kShare, feel.air_control...);
  visit("gravity", Unit::kAcceleration, feel.gravity...);
  visit("fall_speed", Unit::kSpeed, feel.fall_speed...);
  visit("health", Unit::kHealth, feel.health...);
  visit("respawn_time", Unit::kTime, feel.respawn_time...);
  visit("lag_limit", Unit::kLag, feel.lag_limit...);
  visit("jump.enabled", Unit::kSwitch, feel.jump.enabled...);
  visit("jump.speed", Unit::kSpeed, feel.jump.speed...);
  visit("jump.hold_time", Unit::kTime, feel.jump.hold_time...);
  visit("jump.apex_speed", Unit::kSpeed, feel.jump.apex_speed...);
  visit("jump.coyote_time", Unit::kTime, feel.jump.coyote_time...);
  visit("jump.buffer_time", Unit::kTime, feel.jump.buffer_time...);
  visit("wall.enabled", Unit::kSwitch, feel.wall.enabled...);
  visit("wall.slide_speed", Unit::kSpeed, feel.wall.slide_speed...);
  visit("wall.jump_speed", Unit::kSpeed, feel.wall.jump_speed...);
  visit("wall.push_time", Unit::kTime, feel.wall.push_time...);
  visit("wall.reach", Unit::kPixels, feel.wall.reach...);
  visit("climb.enabled", Unit::kSwitch, feel.climb.enabled...);
  visit("climb.speed", Unit::kSpeed, feel.climb.speed...);
  visit("glide.enabled", Unit::kSwitch, feel.glide.enabled...);
  visit("glide.speed", Unit::kSpeed, feel.glide.speed...);
  visit("swim.enabled", Unit::kSwitch, feel.swim.enabled...);
  visit("swim.pace", Unit::kShare, feel.swim.pace...);
  visit("sit.enabled", Unit::kSwitch, feel.sit...);
}

void for_each_action_setting(auto&& visit, auto&... feel) {
  visit("wield.enabled", Unit::kSwitch, feel.wield.enabled...);
  visit("wield.pace", Unit::kShare, feel.wield.pace...);
  visit("attack.enabled", Unit::kSwitch, feel.attack.enabled...);
  visit("attack.build_up", Unit::kTime, feel.attack.stages.build_up...);
  visit("attack.action", Unit::kTime, feel.attack.stages.action...);
  visit("attack.recovery", Unit::kTime, feel.attack.stages.recovery...);
  visit("attack.cooldown", Unit::kTime, feel.attack.stages.cooldown...);
  visit("attack.damage", Unit::kHealth, feel.attack.blow.damage...);
  visit("attack.knockback", Unit::kSpeed, feel.attack.blow.knockback...);
  visit("attack.stun", Unit::kTime, feel.attack.blow.stun...);
  visit("attack.reach", Unit::kPixels, feel.attack.reach...);
  visit("attack.pace", Unit::kShare, feel.attack.pace...);
  visit("charge.enabled", Unit::kSwitch, feel.charge.enabled...);
  visit("charge.build_up", Unit::kTime, feel.charge.stages.build_up...);
  visit("charge.action", Unit::kTime, feel.charge.stages.action...);
  visit("charge.recovery", Unit::kTime, feel.charge.stages.recovery...);
  visit("charge.cooldown", Unit::kTime, feel.charge.stages.cooldown...);
  visit("charge.damage", Unit::kHealth, feel.charge.blow.damage...);
  visit("charge.knockback", Unit::kSpeed, feel.charge.blow.knockback...);
  visit("charge.stun", Unit::kTime, feel.charge.blow.stun...);
  visit("charge.reach", Unit::kPixels, feel.charge.reach...);
  visit("charge.speed", Unit::kSpeed, feel.charge.speed...);
  visit("shoot.enabled", Unit::kSwitch, feel.shoot.enabled...);
  visit("shoot.build_up", Unit::kTime, feel.shoot.stages.build_up...);
  visit("shoot.action", Unit::kTime, feel.shoot.stages.action...);
  visit("shoot.recovery", Unit::kTime, feel.shoot.stages.recovery...);
  visit("shoot.cooldown", Unit::kTime, feel.shoot.stages.cooldown...);
  visit("shoot.damage", Unit::kHealth, feel.shoot.blow.damage...);
  visit("shoot.knockback", Unit::kSpeed, feel.shoot.blow.knockback...);
  visit("shoot.stun", Unit::kTime, feel.shoot.blow.stun...);
  visit("shoot.pace", Unit::kShare, feel.shoot.pace...);
  visit("shoot.speed", Unit::kSpeed, feel.shoot.speed...);
  visit("shoot.flight_time", Unit::kTime, feel.shoot.flight_time...);
  visit("shoot.projectile", Unit::kKind, feel.shoot.projectile...);
  visit("block.enabled", Unit::kSwitch, feel.block.enabled...);
  visit("block.build_up", Unit::kTime, feel.block.stages.build_up...);
  visit("block.action", Unit::kTime, feel.block.stages.action...);
  visit("block.recovery", Unit::kTime, feel.block.stages.recovery...);
  visit("block.cooldown", Unit::kTime, feel.block.stages.cooldown...);
  visit("block.pace", Unit::kShare, feel.block.pace...);
  visit("block.leak", Unit::kShare, feel.block.leak...);
  visit("block.stun", Unit::kTime, feel.block.stun...);
  visit("roll.enabled", Unit::kSwitch, feel.roll.enabled...);
  visit("roll.build_up", Unit::kTime, feel.roll.stages.build_up...);
  visit("roll.action", Unit::kTime, feel.roll.stages.action...);
  visit("roll.recovery", Unit::kTime, feel.roll.stages.recovery...);
  visit("roll.cooldown", Unit::kTime, feel.roll.stages.cooldown...);
  visit("roll.speed", Unit::kSpeed, feel.roll.speed...);
}

/// Calls `visit(name, unit, field...)` with the same field of each `Feel`. This is the only list
/// of them: a line here is a key in the settings, and is converted, checked and sent to clients.
void for_each_setting(auto&& visit, auto&... feel) {
  for_each_move_setting(visit, feel...);
  for_each_action_setting(visit, feel...);
}

void visit_fields(MaybeConst<Tuning> auto& tuning, auto&& visit) {
  for_each_setting(
      [&]<class Field>(const char* name, Unit, Field& field) {
        if constexpr (std::is_same_v<std::remove_const_t<Field>, Fixed>) {
          visit(name, field.raw);
        } else {
          visit(name, field);
        }
      },
      tuning);
}

}  // namespace sidestep::sim
