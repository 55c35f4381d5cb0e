#pragma once

#include <cstdint>
#include <string_view>

// The handlers that a script can define. Each enum is followed by its names, in the same order.

namespace sidestep::script::lua {

enum class RoomHook : std::uint8_t {
  kStart,
  kReload,
  kJoin,
  kLeave,
  kMessage,
  kPress,
  kTick,
  kLevelExit
};
inline constexpr std::string_view kRoomHookNames[] = {"on_start", "on_reload",    "on_join",
                                                      "on_leave", "on_message",   "on_press",
                                                      "on_tick",  "on_level_exit"};

/// The first five are in the order of `sim::Notice`.
enum class KindHook : std::uint8_t {
  kExited,
  kUncrossed,
  kEntered,
  kCrossed,
  kBumped,
  kMayEnter,
  kMayExit,
  kMayCross,
  kMayUncross,
  kPickedUp,
  kSwitched,
  kArrived,
  kUsed,
  kShot,
  kSquished,
  kLevelExit,
  kHit,
  kStruck,
  kDied,
  kRespawned,
  kMoveState,
  kActionState,
};
inline constexpr std::string_view kKindHookNames[] = {
    "on_exited", "on_uncrossed", "on_entered",    "on_crossed",     "on_bumped",   "may_enter",
    "may_exit",  "may_cross",    "may_uncross",   "on_picked_up",   "on_switched", "on_arrived",
    "on_used",   "on_shot",      "on_squished",   "on_level_exit",  "on_hit",      "on_struck",
    "on_died",   "on_respawned", "on_move_state", "on_action_state"};

// Those that each of a script's tables may hold. `kGroundHooks` is for tiles, areas and sectors.
inline constexpr std::string_view kGroundHooks[] = {"may_enter", "may_exit", "on_entered",
                                                    "on_exited", "on_bumped"};
inline constexpr std::string_view kEntityHooks[] = {
    "may_cross",   "may_uncross", "on_crossed",   "on_uncrossed",  "on_bumped",
    "may_enter",   "may_exit",    "on_entered",   "on_exited",     "on_picked_up",
    "on_switched", "on_arrived",  "on_used",      "on_squished",   "on_hit",
    "on_struck",   "on_died",     "on_respawned", "on_move_state", "on_action_state"};
inline constexpr std::string_view kMoverHooks[] = {"on_entered",   "on_exited",  "on_crossed",
                                                   "on_uncrossed", "on_bumped",  "on_used",
                                                   "on_shot",      "on_squished"};
inline constexpr std::string_view kLineHooks[] = {"may_cross", "on_crossed", "on_bumped", "on_used",
                                                  "on_shot"};

}  // namespace sidestep::script::lua
