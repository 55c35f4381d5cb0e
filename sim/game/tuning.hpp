#pragma once

#include <string>

#include "sim/core/fixed.hpp"

namespace sidestep::sim {

using Ticks = std::uint16_t;

inline constexpr int kMaxHealth = 1'000'000;
/// No state, override or blow moves a character faster than this many pixels a tick.
inline constexpr Fixed kMaxCharacterSpeed = Fixed::from_pixels(4096);
/// A share of 1.
inline constexpr Fixed kWholeShare = Fixed::from_pixels(1);

/// How a kind of character moves and fights; docs/characters.md says what each field does. Its
/// running speed is its `EntitySpec::speed`. As it stands, it is a plain top-down walker.
///
/// It comes in two sets of units: see `Tuning` and `CharacterSettings`. A `pace` is a share of the
/// running speed. tuning_fields.hpp lists the fields.
template <class Real, class Time>
struct Feel {
  struct Jump {
    bool enabled = false;
    Real speed{};
    Real hold_time{};   ///< Not rounded to ticks, or the height would depend on the tick rate.
    Real apex_speed{};  ///< Slower than this, gravity is halved while the button is held.
    Time coyote_time{};
    Time buffer_time{};
    friend bool operator==(const Jump&, const Jump&) = default;
  };
  struct Wall {
    bool enabled = false;
    Real slide_speed{};
    Real jump_speed{};  ///< Away from the wall.
    Time push_time{};   ///< How long the stick is then ignored.
    int reach = 0;
    friend bool operator==(const Wall&, const Wall&) = default;
  };
  struct Vertical {
    bool enabled = false;
    Real speed{};
    friend bool operator==(const Vertical&, const Vertical&) = default;
  };
  struct Paced {
    bool enabled = false;
    Real pace{};
    friend bool operator==(const Paced&, const Paced&) = default;
  };
  struct Stages {
    Time build_up{};
    Time action{};
    Time recovery{};
    Time cooldown{};  ///< From when it begins until it may again; for a block, from when it ends.
    friend bool operator==(const Stages&, const Stages&) = default;
  };
  struct Blow {
    int damage = 0;
    Real knockback{};
    Time stun{};
    friend bool operator==(const Blow&, const Blow&) = default;
  };
  struct Attack {
    bool enabled = false;
    Stages stages;
    Blow blow;
    int reach = 0;
    Real pace{};
    friend bool operator==(const Attack&, const Attack&) = default;
  };
  struct Charge {
    bool enabled = false;
    Stages stages;
    Blow blow;
    int reach = 0;
    Real speed{};
    friend bool operator==(const Charge&, const Charge&) = default;
  };
  struct Shoot {
    bool enabled = false;
    Stages stages;
    Blow blow;
    Real pace{};
    Real speed{};
    Time flight_time{};
    std::string projectile;  ///< The name of a kind of entity.
    friend bool operator==(const Shoot&, const Shoot&) = default;
  };
  struct Block {
    bool enabled = false;
    Stages stages;  ///< The action lasts at least this long, and then while the button is held.
    Real pace{};
    Real leak{};  ///< The share of the damage that gets through.
    Time stun{};  ///< Of an attacker who is within reach.
    friend bool operator==(const Block&, const Block&) = default;
  };
  struct Roll {
    bool enabled = false;
    Stages stages;
    Real speed{};
    friend bool operator==(const Roll&, const Roll&) = default;
  };

  Real acceleration{};  ///< 0 is at once.
  Real friction{};      ///< Takes its place while the stick is centred. 0 is the same.
  /// If not 0, thrust and drag take the place of those two. In settings it is the seconds in which
  /// coasting halves a speed; in a `Tuning`, the share of a speed that one tick leaves.
  Real momentum{};
  Real air_control{};
  Real gravity{};
  Real fall_speed{};
  int health = 100;
  Time respawn_time{};
  Time lag_limit{};  ///< How far back its blows, shots and rays may be tested.

  Jump jump;
  Wall wall;
  Vertical climb;
  Vertical glide;
  Paced swim;
  bool sit = false;
  Paced wield;
  Attack attack;
  Charge charge;
  Shoot shoot;
  Block block;
  Roll roll;
  friend bool operator==(const Feel&, const Feel&) = default;
};

/// In pixels and ticks: what a game holds.
using Tuning = Feel<Fixed, Ticks>;
/// In pixels and seconds: what people write. settings.hpp has the defaults and the conversion.
using CharacterSettings = Feel<double, double>;

}  // namespace sidestep::sim
