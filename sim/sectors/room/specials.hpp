#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace sidestep::sim {

/// The unit of time in which specials are given, whatever the game's tick rate.
inline constexpr int kTicsPerSecond = 35;

/// How a line is set off, in the order of the columns in specials.cpp.
enum class Trigger : std::uint8_t {
  kWalk,    ///< A centre crosses it.
  kSwitch,  ///< It is used from the front.
  kDoor,    ///< The same, and it acts on the sector behind it rather than on a tag.
  kShot,
};

enum class Effect : std::uint8_t {
  kOpenAndClose,
  kOpen,
  kClose,
  kCloseAndOpen,
  kLift,
  kDownToLowest,
  kDownToHighest,
  kDownToAboveHighest,
  kUpToNext,
  kUpToCeiling,
  kTeleport,
  kExit,
  kSecretExit,
};

/// What a line's number means.
struct Special {
  enum class For : std::uint8_t { kPlayers, kAll, kOthers };

  int number = 0;
  Trigger trigger = Trigger::kWalk;
  bool once = false;
  Effect effect = Effect::kOpen;
  int speed = 0;         ///< In units per tic.
  std::string_view key;  ///< The property that a player needs, if any.
  For who = For::kPlayers;
};

/// Nothing for a number that does nothing here.
[[nodiscard]] std::optional<Special> find_special(int number);

}  // namespace sidestep::sim
