#pragma once

#include <array>
#include <string>
#include <string_view>

// The handlers that a script can define.

namespace sidestep::script::lua {

/// Those of a `sim::Behaviour`, of which the first five are in the order of `sim::Notice`; then
/// those of `sim::CharacterHooks`; and then the room's.
inline constexpr std::string_view kHooks[] = {
    "on_exited",     "on_uncrossed",    "on_entered",  "on_crossed",
    "on_bumped",     "may_enter",       "may_exit",    "may_cross",
    "may_uncross",   "on_picked_up",    "on_switched", "on_arrived",
    "on_used",       "on_shot",         "on_squished", "on_level_exit",
    "on_hit",        "on_struck",       "on_died",     "on_respawned",
    "on_move_state", "on_action_state", "on_start",    "on_reload",
    "on_join",       "on_leave",        "on_message",  "on_press",
    "on_tick",       "may_join",        "on_spectate", "on_drop",
    "on_resume",     "on_chat",         "on_command",  "on_transfer_refused",
    "on_player_tick"};

// Those that each of a script's tables may hold. `kGroundHooks` is for tiles, areas and sectors.
inline constexpr std::string_view kRoomHooks[] = {
    "on_start",      "on_reload", "on_join",       "on_leave",   "on_message",
    "on_press",      "on_tick",   "on_level_exit", "may_join",   "on_spectate",
    "on_drop",       "on_resume", "on_chat",       "on_command", "on_transfer_refused",
    "on_player_tick"};
inline constexpr std::string_view kPredictedRoomHooks[] = {"on_press", "on_player_tick"};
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

/// A place in `kHooks`, which the compiler finds. Any other name does not compile.
struct Hook {
  consteval Hook(const char* name) {
    while (kHooks[place] != name) ++place;
  }

  std::size_t place = 0;
};

/// One of the script's functions.
struct Handler {
  int reference = 0;  ///< In the registry.
  int line = 0;
  std::string name;    ///< Such as "tiles.ice.on_entered".
  std::string module;  ///< As `Failure::module`.
};

/// Null for each hook that has no handler.
struct Handlers {
  const Handler*& operator[](Hook hook) { return all[hook.place]; }
  const Handler* operator[](Hook hook) const { return all[hook.place]; }

  std::array<const Handler*, std::size(kHooks)> all{};
};

}  // namespace sidestep::script::lua
