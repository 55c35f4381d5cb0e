#include <limits>
#include <type_traits>

#include "sim/game/game.hpp"
#include "sim/game/tuning_fields.hpp"

namespace sidestep::sim {
namespace {

template <class Field>
bool is_within_range(const Field& field, Unit unit) {
  if constexpr (std::is_same_v<Field, Fixed>) {
    const bool is_share = unit == Unit::kShare || unit == Unit::kHalfLife;
    const Fixed most = unit == Unit::kTime ? Fixed::from_pixels(std::numeric_limits<Ticks>::max())
                                           : kMaxCharacterSpeed;
    return field >= Fixed{} && field <= (is_share ? kWholeShare : most);
  } else if constexpr (std::is_same_v<Field, int>) {
    return field >= 0 && field <= most_of(unit);
  } else if constexpr (std::is_same_v<Field, Ticks>) {
    return unit != Unit::kLag || field <= most_of(unit) * kMostTicksPerSecond;
  } else {
    return true;
  }
}

std::optional<std::string> fault_of_tuning(const Game& game, const Tuning& tuning) {
  std::optional<std::string> fault;
  for_each_setting(
      [&](const char* name, Unit unit, const auto& field) {
        if (!is_within_range(field, unit)) fault = std::string{name} + " is out of range";
      },
      tuning);
  if (tuning.health == 0) return "health is 0; make it 1 or more";
  if (tuning.jump.enabled && tuning.gravity == Fixed{}) {
    return "it can jump, but would never come down; give it gravity, or turn jumping off";
  }
  if (tuning.shoot.enabled && !game.find_entity_kind(tuning.shoot.projectile)) {
    return "its projectile '" + tuning.shoot.projectile + "' is no kind of entity; add that kind";
  }
  return fault;
}

}  // namespace

double most_of(Unit unit) {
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

std::optional<std::string> find_tuning_fault(const Game& game) {
  for (const EntityKind& kind : game.entity_kinds) {
    if (!kind.tuning) continue;
    if (const std::optional<std::string> fault = fault_of_tuning(game, *kind.tuning)) {
      return "entity kind '" + kind.name + "': " + *fault;
    }
    if (kind.tuning->shoot.enabled && game.tile_movers) {
      return "entity kind '" + kind.name +
             "': projectiles cannot fly where every entity keeps to the grid; turn off either "
             "shooting or tile_movers";
    }
  }
  return std::nullopt;
}

}  // namespace sidestep::sim
