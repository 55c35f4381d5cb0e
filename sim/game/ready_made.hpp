#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/entity.hpp"

namespace sidestep::sim {

/// Names of kinds of entity.
using KindNames = std::vector<std::string>;

/// A slide that bumps it pushes it along, as far as that slide has left to go.
struct Pushable {
  KindNames by;   ///< Who may push it. Empty is anyone. What is being pushed always may.
  int chain = 8;  ///< It stays put if it would be further down a row of pushed things than this.
  friend bool operator==(const Pushable&, const Pushable&) = default;
};

/// Pressed while something overlaps it. Its property `pressed` says so.
struct Plate {
  std::string channel;
  KindNames by;        ///< Who presses it. Empty is anyone solid.
  bool latch = false;  ///< Once pressed, it stays so.
  friend bool operator==(const Plate&, const Plate&) = default;
};

/// Open, and so not solid, while any plate of its channel is pressed. It waits for the doorway to
/// clear before it shuts. Its property `open` says which it is.
struct Door {
  std::string channel;
  bool inverted = false;  ///< Open while none is pressed.
  friend bool operator==(const Door&, const Door&) = default;
};

/// Despawns when a taker comes to overlap it, or bumps it.
struct Pickup {
  KindNames by;         ///< Who takes it. Empty is players.
  std::string counter;  ///< The taker's property that rises by `amount`. Empty is none.
  std::int64_t amount = 1;
  friend bool operator==(const Pickup&, const Pickup&) = default;
};

/// Strolls from spot to spot near where it was spawned.
struct Wander {
  int range = 4;         ///< In tiles.
  int pause_ticks = 60;  ///< How long it stands between strolls, on average.
  friend bool operator==(const Wander&, const Wander&) = default;
};

/// Finds a path to the nearest one of these kinds.
struct Follow {
  KindNames kinds;   ///< Empty is players.
  int sight = 8;     ///< In tiles, as is `distance`. Walls hide nobody.
  int distance = 1;  ///< It stops this near. At 0 it goes on until it bumps.
  friend bool operator==(const Follow&, const Follow&) = default;
};

/// Runs from the nearest one of these kinds.
struct Flee {
  KindNames kinds;  ///< Empty is players.
  int sight = 5;    ///< In tiles.
  friend bool operator==(const Flee&, const Flee&) = default;
};

/// Goes from where it was spawned through its way-points, and pushes or carries what it meets.
struct Platform {
  std::vector<Waypoint> path;  ///< From where it was spawned. If empty, only calls move it.
  Fixed speed;                 ///< In pixels per tick.
  int pause_ticks = 0;         ///< At each point.
  bool loop = false;           ///< From the last point it goes straight home, not back by the rest.
  friend bool operator==(const Platform&, const Platform&) = default;
};

inline constexpr std::size_t kMaxWaypoints = 256;
inline constexpr Fixed kMaxPlatformSpeed = Fixed::from_pixels(256);
inline constexpr int kMaxPauseTicks = 1 << 20;

/// The most tiles that an NPC can see or wander.
inline constexpr int kMaxNpcRange = 64;

/// What a kind of entity does with no script. Any may be combined, and a `Behaviour` for the same
/// kind hears each notice first. An NPC flees if it must, else follows if it can, else wanders; it
/// does none of these while on a walk that `World::walk` started.
struct ReadyMade {
  HeadingSet no_entry;  ///< One-way rules, as a tile's.
  HeadingSet no_exit;
  std::optional<Pushable> pushable;
  std::optional<Plate> plate;
  std::optional<Door> door;
  std::optional<Pickup> pickup;
  std::optional<Wander> wander;
  std::optional<Follow> follow;
  std::optional<Flee> flee;
  std::optional<Platform> platform;
  friend bool operator==(const ReadyMade&, const ReadyMade&) = default;
};

}  // namespace sidestep::sim
