#include "sim/characters/settings.hpp"

#include <algorithm>
#include <limits>
#include <string_view>
#include <type_traits>

namespace sidestep::sim {
namespace {

constexpr std::string_view kUsualProjectile = "projectile";

// Sector worlds count in tics of this rate.
constexpr double kTicsASecond = 35;

/// How many times larger the body is than the one that the figures below suit.
double scale_of_body(WorldKind kind, Size body) {
  return kind == WorldKind::kSideView ? body.height / 11.0 : body.width / 16.0;
}

void fill_in_moves(CharacterSettings& feel, double scale) {
  feel.air_control = 0.65;
  feel.fall_speed = 160 * scale;
  feel.jump = {.speed = 110 * scale,
               .hold_time = 0.2,
               .apex_speed = 40 * scale,
               .coyote_time = 0.1,
               .buffer_time = 0.08};
  feel.wall = {.slide_speed = 40 * scale,
               .jump_speed = 130 * scale,
               .push_time = 0.16,
               .reach = std::clamp(static_cast<int>(3 * scale), 1, 64)};
  feel.climb = {.speed = 50 * scale};
  feel.glide = {.speed = 24 * scale};
  feel.swim = {.pace = 0.65};
}

void fill_in_actions(CharacterSettings& feel, double scale) {
  const int reach = std::clamp(static_cast<int>(14 * scale), 4, 1024);
  feel.respawn_time = 2;
  feel.lag_limit = 0.5;
  feel.wield = {.pace = 0.85};
  feel.attack = {
      .stages = {0.1, 0.1, 0.2}, .blow = {20, 140 * scale, 0.2}, .reach = reach, .pace = 0.5};
  feel.charge = {.stages = {0.3, 0.3, 0.3},
                 .blow = {35, 220 * scale, 0.4},
                 .reach = reach / 2,
                 .speed = 220 * scale};
  feel.shoot = {.stages = {0.2, 0.1, 0.3},
                .blow = {10, 70 * scale, 0.1},
                .pace = 0.5,
                .speed = 260 * scale,
                .flight_time = 1,
                .projectile = std::string{kUsualProjectile}};
  feel.block = {.stages = {0, 0.1, 0.1}, .pace = 0.4, .leak = 0.1, .stun = 0.4};
  feel.roll = {.stages = {0, 0.3, 0.1}, .speed = 160 * scale};
}

/// 2 to the power of minus `halvings`, by plain arithmetic, which is the same on every machine.
double left_after(double halvings) {
  constexpr int kSquarings = 24;
  constexpr double kLogOfTwo = 0.693147180559945;
  double left = 1 / (1 + halvings * kLogOfTwo / (1 << kSquarings));
  for (int count = 0; count < kSquarings; ++count) left *= left;
  return left;
}

/// In pixels and ticks.
double per_tick(double value, Unit unit, double rate) {
  // Written so that a NaN gives 0.
  if (!(value > 0)) return 0;
  value = std::min(value, most_of(unit));
  const auto fastest = static_cast<double>(kMaxCharacterSpeed.whole());
  if (unit == Unit::kShare) return value;
  if (unit == Unit::kSpeed) return std::min(value / rate, fastest);
  if (unit == Unit::kAcceleration)
    return std::clamp(value / rate / rate, 1.0 / Fixed::kOne, fastest);
  if (unit == Unit::kHalfLife) return left_after(1 / (value * rate));
  return std::min<double>(value * rate, std::numeric_limits<Ticks>::max());
}

}  // namespace

CharacterSettings default_settings(WorldKind kind, Size body) {
  const double scale = scale_of_body(kind, body);
  CharacterSettings feel;
  fill_in_moves(feel, scale);
  fill_in_actions(feel, scale);
  if (kind == WorldKind::kSideView || kind == WorldKind::kIsometric) {
    feel.acceleration = 1000 * scale;
    feel.gravity = 900 * scale;
    feel.jump.enabled = feel.climb.enabled = feel.swim.enabled = true;
    feel.wall.enabled = kind == WorldKind::kSideView;
  } else if (kind == WorldKind::kSectors) {
    feel.momentum = 0.20118;  // So that a tic leaves 29/32.
    feel.air_control = 0;
    feel.gravity = kTicsASecond * kTicsASecond;
    feel.fall_speed = 60 * kTicsASecond;
    feel.jump.speed = 8 * kTicsASecond;
    feel.jump.hold_time = feel.jump.apex_speed = 0;
    feel.shoot.speed = 25 * kTicsASecond;
  }
  return feel;
}

double default_speed(WorldKind kind, Size body) {
  // Where a thrust of 50/32 a tic balances the 3/32 that friction takes.
  if (kind == WorldKind::kSectors) return 50.0 / 3 * kTicsASecond;
  if (kind == WorldKind::kTopDown) return 120;
  return (kind == WorldKind::kSideView ? 90 : 80) * scale_of_body(kind, body);
}

Tuning tuning_of(const CharacterSettings& settings, int tick_rate) {
  const auto convert = [&]<class To>(const char*, Unit unit, const auto& from, To& to) {
    if constexpr (std::is_same_v<To, Fixed>) {
      to = Fixed::from_decimal(per_tick(from, unit, tick_rate));
    } else if constexpr (std::is_same_v<To, Ticks>) {
      const Fixed ticks = Fixed::from_decimal(per_tick(from, unit, tick_rate));
      const std::int64_t nearest = (ticks + Fixed{Fixed::kOne / 2}).whole();
      to = static_cast<Ticks>(std::max<std::int64_t>(nearest, from > 0 ? 1 : 0));
    } else if constexpr (std::is_same_v<To, int>) {
      to = std::clamp(from, 0, static_cast<int>(most_of(unit)));
    } else {
      to = from;
    }
  };
  Tuning tuning;
  for_each_setting(convert, settings, tuning);
  tuning.health = std::max(tuning.health, 1);
  return tuning;
}

void add_missing_projectiles(Game& game) {
  const bool has_heights = game.kind == WorldKind::kIsometric || game.kind == WorldKind::kSectors;
  for (std::size_t kind = 0, count = game.entity_kinds.size(); kind < count; ++kind) {
    const EntityKind& shooter = game.entity_kinds[kind];
    if (!shooter.tuning || !shooter.tuning->shoot.enabled) continue;
    const std::string name = shooter.tuning->shoot.projectile;
    if (game.find_entity_kind(name)) continue;
    const int side = std::clamp(shooter.spec.size.width / 8 * 2, 4, 16);
    // On no layer, so that it is stopped by things but stops nobody.
    game.entity_kinds.push_back({.name = name,
                                 .spec = {.size = {side, side},
                                          .edge_slide = false,
                                          .slope_limit = 0,
                                          .layers = 0,
                                          .anchored = true,
                                          .depth = has_heights ? side : 0}});
  }
}

}  // namespace sidestep::sim
