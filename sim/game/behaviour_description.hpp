#pragma once

#include <cstdint>
#include <optional>

// For Sidestep's own code: the words in which ready_made.hpp describes each behaviour.
namespace sidestep::sim {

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

}  // namespace sidestep::sim
