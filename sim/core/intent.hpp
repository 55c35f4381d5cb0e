#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sidestep::sim {

inline constexpr int kFullTilt = 127;

/// Each part runs from -`kFullTilt` to `kFullTilt`, and is clamped to that. y is south.
struct Stick {
  int x = 0;
  int y = 0;
  friend constexpr bool operator==(Stick, Stick) = default;
};

/// The bits of `Intent::buttons` that states read. One whose state is not enabled does nothing, so
/// it is free for a script, as are all the higher bits.
enum Button : std::uint32_t {
  kJumpButton = 1U << 0,
  kAttackButton = 1U << 1,
  kBlockButton = 1U << 2,
  kDodgeButton = 1U << 3,
  kUseButton = 1U << 4,
  kWieldButton = 1U << 5,
  kSitButton = 1U << 6,
  kChargeButton = 1U << 7,
  kShootButton = 1U << 8,
  kGlideButton = 1U << 9,
};

/// By bit.
inline constexpr std::array<std::string_view, 10> kButtonNames{
    "jump", "attack", "block", "dodge", "use", "wield", "sit", "charge", "shoot", "glide"};

/// One tick of what a player, or the script behind an NPC, wants.
struct Intent {
  Stick stick;
  std::uint32_t buttons = 0;  ///< Those that are down.
  /// In 65536ths of a turn, clockwise from east. 0 is no aim, which leaves it to the stick and the
  /// facing; so due east is 1.
  std::uint32_t aim = 0;
  /// Presses that `buttons` does not show, because the release before them was dropped.
  std::uint32_t pressed = 0;
  /// The `World::ticks` that was on the player's screen. 0 is the present.
  std::uint32_t shown_tick = 0;
  friend constexpr bool operator==(const Intent&, const Intent&) = default;
};

/// Whether the server, having repeated `a`, counts that as having applied `b`.
[[nodiscard]] constexpr bool stands_in_for(const Intent& a, const Intent& b) {
  return a.stick == b.stick && a.buttons == b.buttons;
}

}  // namespace sidestep::sim
