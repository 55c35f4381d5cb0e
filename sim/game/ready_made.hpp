#pragma once

#include <optional>
#include <string>

#include "sim/core/entity.hpp"

// The static members here are for Sidestep's own code. They describe each behaviour once, for
// `visit_fields`, validation, the settings, maps and clients. sim/behaviours runs them.
namespace sidestep::sim {

// For Sidestep's own code: the words in which each behaviour is described.

/// A set of the flags below. A kind has the traits of all its behaviours.
using Traits = std::uint32_t;

namespace trait {

/// Clients run it too. Of any other they learn only that a kind has it, and none of its fields.
inline constexpr Traits kPredicted = 1 << 0;
/// Conveyors, redirects and teleporters leave it where it is.
inline constexpr Traits kAnchored = 1 << 1;
/// Lips never slip round it, so it is always bumped.
inline constexpr Traits kNoWayRound = 1 << 2;

// The rest give a kind its body, where its settings do not say.

inline constexpr Traits kNotSolid = 1 << 3;
inline constexpr Traits kFalls = 1 << 4;
inline constexpr Traits kSlidesUpRamps = 1 << 5;
inline constexpr Traits kFlat = 1 << 6;          ///< It is a quarter of a tile tall.
inline constexpr Traits kEndlessDepth = 1 << 7;  ///< It meets others whatever their elevations.
inline constexpr Traits kMoves = 1 << 8;         ///< Its speed is two tiles a second.
inline constexpr Traits kWalks = 1 << 9;         ///< It has a walker's size, lips and step.

inline constexpr Traits kNpc = kFalls | kMoves | kWalks;

}  // namespace trait

/// One field of a behaviour. Its type says the rest: `KindNames` must name kinds of the game, and
/// a `Fixed` is a speed, which is set in pixels a second.
struct BehaviourField {
  enum class Unit : std::uint8_t {
    kAsSet,
    kTicks,    ///< An int that is set in seconds.
    kChannel,  ///< A string whose letter case is ignored. It turns the behaviour on unless empty.
  };

  /// Outside it, a game has the fault "SUBJECT must be from LEAST to MOST UNIT".
  struct Range {
    const char* subject = "";
    int least = 0;
    int most = 0;
    const char* unit = "";
  };

  struct SettingRange {
    int least = 0;
    int most = 0;
  };

  const char* name = "";  ///< In `visit_fields`, and so in journals.
  /// In the settings, and among a map object's properties. A speed that has none is the kind's.
  const char* setting = nullptr;
  Unit unit = Unit::kAsSet;
  std::optional<Range> range;  ///< Of a number, or of a path's length. If unset, any will do.
  std::optional<SettingRange> setting_range;  ///< If that is narrower, or counts in seconds.
  double setting_default = 0;  ///< If it counts in seconds. Others have the field's own default.
};

/// Names of kinds of entity.
using KindNames = std::vector<std::string>;

inline constexpr int kMaxPushChain = 31;
inline constexpr std::size_t kMaxWaypoints = 256;
inline constexpr Fixed kMaxPlatformSpeed = Fixed::from_pixels(256);
inline constexpr int kMaxPauseTicks = 1 << 20;

/// The most tiles that an NPC can see or wander.
inline constexpr int kMaxNpcRange = 64;
inline constexpr BehaviourField::Range kNpcRange{"an NPC's ranges", 0, kMaxNpcRange, "tiles"};

/// A slide that bumps it pushes it along, as far as that slide has left to go.
struct Pushable {
  KindNames by;   ///< Who may push it. Empty is anyone. What is being pushed always may.
  int chain = 8;  ///< It stays put if it would be further down a row of pushed things than this.
  friend bool operator==(const Pushable&, const Pushable&) = default;

  static constexpr const char* kName = "pushable";
  static constexpr Traits kTraits =
      trait::kPredicted | trait::kNoWayRound | trait::kFalls | trait::kSlidesUpRamps;
  static constexpr void describe(auto&& field) {
    field(&Pushable::by, {.name = "by", .setting = "pushable_by"});
    field(&Pushable::chain, {.name = "chain",
                             .setting = "pushable_chain",
                             .range = {{"a chain of pushes", 1, kMaxPushChain, "long"}},
                             .setting_range = {{1, 30}}});
  }
};

/// Pressed while something overlaps it. Its property `pressed` says so.
struct Plate {
  std::string channel;
  KindNames by;        ///< Who presses it. Empty is anyone solid.
  bool latch = false;  ///< Once pressed, it stays so.
  friend bool operator==(const Plate&, const Plate&) = default;

  static constexpr const char* kName = "plate";
  static constexpr Traits kTraits =
      trait::kPredicted | trait::kAnchored | trait::kNotSolid | trait::kFlat;
  static constexpr void describe(auto&& field) {
    field(&Plate::channel,
          {.name = "channel", .setting = "plate", .unit = BehaviourField::Unit::kChannel});
    field(&Plate::by, {.name = "by", .setting = "plate_by"});
    field(&Plate::latch, {.name = "latch", .setting = "plate_latch"});
  }
};

/// Open, and so not solid, while any plate of its channel is pressed. It waits for the doorway to
/// clear before it shuts. Its property `open` says which it is.
struct Door {
  std::string channel;
  bool inverted = false;  ///< Open while none is pressed.
  friend bool operator==(const Door&, const Door&) = default;

  static constexpr const char* kName = "door";
  static constexpr Traits kTraits = trait::kPredicted | trait::kAnchored | trait::kEndlessDepth;
  static constexpr void describe(auto&& field) {
    field(&Door::channel,
          {.name = "channel", .setting = "door", .unit = BehaviourField::Unit::kChannel});
    field(&Door::inverted, {.name = "inverted", .setting = "door_inverted"});
  }
};

/// Despawns when a taker comes to overlap it, or bumps it.
struct Pickup {
  KindNames by;         ///< Who takes it. Empty is players.
  std::string counter;  ///< The taker's property that rises by `amount`. Empty is none.
  std::int64_t amount = 1;
  friend bool operator==(const Pickup&, const Pickup&) = default;

  static constexpr const char* kName = "pickup";
  static constexpr Traits kTraits = trait::kPredicted | trait::kNotSolid;
  static constexpr void describe(auto&& field) {
    field(&Pickup::by, {.name = "by", .setting = "pickup_by"});
    field(&Pickup::counter, {.name = "counter", .setting = "pickup_counter"});
    field(&Pickup::amount, {.name = "amount",
                            .setting = "pickup_amount",
                            .setting_range = {{-1'000'000'000, 1'000'000'000}}});
  }
};

/// Strolls from spot to spot near where it was spawned.
struct Wander {
  int range = 4;         ///< In tiles.
  int pause_ticks = 60;  ///< How long it stands between strolls, on average.
  friend bool operator==(const Wander&, const Wander&) = default;

  static constexpr const char* kName = "wander";
  static constexpr Traits kTraits = trait::kNpc;
  static constexpr void describe(auto&& field) {
    field(&Wander::range, {.name = "range",
                           .setting = "wander_range",
                           .range = kNpcRange,
                           .setting_range = {{1, kMaxNpcRange}}});
    field(&Wander::pause_ticks, {.name = "pause_ticks",
                                 .setting = "wander_pause_seconds",
                                 .unit = BehaviourField::Unit::kTicks,
                                 .setting_range = {{0, 3600}},
                                 .setting_default = 2});
  }
};

/// Finds a path to the nearest one of these kinds.
struct Follow {
  KindNames kinds;   ///< Empty is players.
  int sight = 8;     ///< In tiles, as is `distance`. Walls hide nobody.
  int distance = 1;  ///< It stops this near. At 0 it goes on until it bumps.
  friend bool operator==(const Follow&, const Follow&) = default;

  static constexpr const char* kName = "follow";
  static constexpr Traits kTraits = trait::kNpc;
  static constexpr void describe(auto&& field) {
    field(&Follow::kinds, {.name = "kinds", .setting = "follow_kinds"});
    field(&Follow::sight, {.name = "sight",
                           .setting = "follow_sight",
                           .range = kNpcRange,
                           .setting_range = {{1, kMaxNpcRange}}});
    field(&Follow::distance,
          {.name = "distance", .setting = "follow_distance", .range = kNpcRange});
  }
};

/// Runs from the nearest one of these kinds.
struct Flee {
  KindNames kinds;  ///< Empty is players.
  int sight = 5;    ///< In tiles.
  friend bool operator==(const Flee&, const Flee&) = default;

  static constexpr const char* kName = "flee";
  static constexpr Traits kTraits = trait::kNpc;
  static constexpr void describe(auto&& field) {
    field(&Flee::kinds, {.name = "kinds", .setting = "flee_kinds"});
    field(&Flee::sight, {.name = "sight",
                         .setting = "flee_sight",
                         .range = kNpcRange,
                         .setting_range = {{1, kMaxNpcRange}}});
  }
};

/// Goes from where it was spawned through its way-points, and pushes or carries what it meets.
struct Platform {
  std::vector<Waypoint> path;  ///< From where it was spawned. If empty, only calls move it.
  Fixed speed;                 ///< In pixels per tick.
  int pause_ticks = 0;         ///< At each point.
  bool loop = false;           ///< From the last point it goes straight home, not back by the rest.
  friend bool operator==(const Platform&, const Platform&) = default;

  static constexpr const char* kName = "platform";
  static constexpr Traits kTraits =
      trait::kPredicted | trait::kAnchored | trait::kFlat | trait::kMoves;
  static constexpr void describe(auto&& field) {
    field(&Platform::path, {.name = "path",
                            .setting = "path",
                            .range = {{"a platform", 0, kMaxWaypoints, "way-points"}}});
    field(&Platform::speed,
          {.name = "speed",
           .range = {{"a platform's speed", 0, kMaxPlatformSpeed.whole(), "pixels a tick"}}});
    field(&Platform::pause_ticks, {.name = "pause_ticks",
                                   .setting = "path_pause_seconds",
                                   .unit = BehaviourField::Unit::kTicks,
                                   .range = {{"a platform's pause", 0, kMaxPauseTicks, "ticks"}},
                                   .setting_range = {{0, 3600}},
                                   .setting_default = 0.5});
    field(&Platform::loop, {.name = "loop", .setting = "path_loop"});
  }
};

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

  static constexpr void describe(auto&& behaviour) {
    behaviour(&ReadyMade::pushable);
    behaviour(&ReadyMade::plate);
    behaviour(&ReadyMade::door);
    behaviour(&ReadyMade::pickup);
    behaviour(&ReadyMade::wander);
    behaviour(&ReadyMade::follow);
    behaviour(&ReadyMade::flee);
    behaviour(&ReadyMade::platform);
  }
};

// For Sidestep's own code.

/// What `ReadyMade::describe` passes.
template <class Part>
using ReadyMadeMember = std::optional<Part> ReadyMade::*;

inline constexpr std::size_t kReadyMadeCount = [] {
  std::size_t count = 0;
  ReadyMade::describe([&](auto) { ++count; });
  return count;
}();

[[nodiscard]] Traits traits_of(const ReadyMade& all);

/// What is wrong with them, if anything. Part of `find_fault`.
[[nodiscard]] std::optional<std::string> find_ready_made_fault(const ReadyMade& all);

}  // namespace sidestep::sim
