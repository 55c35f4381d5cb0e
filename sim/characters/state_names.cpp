#include <array>

#include "sim/characters/appearance.hpp"
#include "sim/characters/states.hpp"

namespace sidestep::sim {
namespace {

constexpr std::array<std::string_view, 6> kActionGroupNames{"idle",  "wield", "attack",
                                                            "block", "dodge", "stunned"};

template <class... States>
constexpr auto names_of_states(const std::variant<States...>&) {
  static_assert(sizeof...(States) <= 32, "a snapshot has five bits for a state");
  return std::array{States::kName...};
}

template <class... States>
constexpr auto groups_of_states(const std::variant<States...>&) {
  return std::array{kActionGroupNames[static_cast<std::size_t>(States::kGroup)]...};
}

}  // namespace

std::span<const std::string_view> move_state_names() {
  static constexpr auto kNames = names_of_states(MoveState{});
  return kNames;
}

std::span<const std::string_view> action_state_names() {
  static constexpr auto kNames = names_of_states(ActionState{});
  return kNames;
}

std::span<const std::string_view> action_group_names() {
  static constexpr auto kNames = groups_of_states(ActionState{});
  return kNames;
}

}  // namespace sidestep::sim
