#pragma once

#include <utility>

#include "sim/characters/actor.hpp"
#include "sim/world/world_state.hpp"

namespace sidestep::sim {

/// A `WorldState` whose characters' fields are visited too, by name, as journals need.
struct UnpackedState {
  UnpackedState() = default;
  /// Its characters must be as `World::save` packs them.
  explicit UnpackedState(WorldState whole)
      : rest{std::move(whole)}, characters{*unpack(std::exchange(rest.characters, {}))} {}

  [[nodiscard]] WorldState packed() && {
    rest.characters = pack(characters);
    return std::move(rest);
  }

  WorldState rest;
  CharactersState characters;
  friend bool operator==(const UnpackedState&, const UnpackedState&) = default;
};

void visit_fields(MaybeConst<UnpackedState> auto& state, auto&& visit) {
  visit_fields(state.rest, [&]<class Field>(const char* name, Field& field) {
    if constexpr (MaybeConst<Field, PackedCharacters>) {
      visit(name, state.characters);
    } else {
      visit(name, field);
    }
  });
}

}  // namespace sidestep::sim
