#pragma once

#include <array>
#include <string_view>

// The words for sim's enums in settings, scenarios, Lua and reports, each in its enum's order.
namespace sidestep::sim {

inline constexpr auto kHeadingNames =
    std::to_array<std::string_view>({"north", "south", "east", "west"});
inline constexpr auto kFacingNames = std::to_array<std::string_view>(
    {"north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"});
inline constexpr auto kBiasNames =
    std::to_array<std::string_view>({"horizontal", "vertical", "last_axis"});
inline constexpr auto kOutcomeNames =
    std::to_array<std::string_view>({"done", "blocked", "cancelled", "refused"});
inline constexpr auto kWorldKindNames =
    std::to_array<std::string_view>({"top-down", "side-view", "isometric", "sectors"});

/// As the list that a parser takes.
template <class List>
List as_list(const auto& names) {
  return List(names.begin(), names.end());
}

}  // namespace sidestep::sim
