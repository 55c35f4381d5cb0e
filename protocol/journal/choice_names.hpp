#pragma once

#include <array>
#include <string_view>
#include <variant>

#include "sim/core/id.hpp"
#include "sim/game/tile_map.hpp"

namespace sidestep::journal {

/// What a journal calls an alternative of a variant, so that their order is free to change.
template <class Choice>
inline constexpr std::string_view kChoiceName = Choice::kName;

template <>
inline constexpr std::string_view kChoiceName<std::monostate> = "none";
template <>
inline constexpr std::string_view kChoiceName<sim::Redirect> = "redirect";
template <>
inline constexpr std::string_view kChoiceName<sim::Teleport> = "teleport";
template <>
inline constexpr std::string_view kChoiceName<sim::Conveyor> = "conveyor";
template <>
inline constexpr std::string_view kChoiceName<sim::EntityId> = "entity";
template <>
inline constexpr std::string_view kChoiceName<sim::Position> = "position";

template <class... Choices>
std::string_view name_of_choice(const std::variant<Choices...>& choice) {
  return std::array{kChoiceName<Choices>...}[choice.index()];
}

}  // namespace sidestep::journal
