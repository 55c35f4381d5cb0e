#pragma once

#include <optional>
#include <string_view>

#include "config/settings/settings.hpp"

namespace sidestep::config {

/// A game's collision layers, in the order in which they were first named.
class LayerNames {
 public:
  static constexpr std::size_t kMost = 32;

  /// Gives each new name a layer. False if there are not enough left.
  [[nodiscard]] bool declare(const Names& layers);

  /// "*" is every layer, and "!NAME" takes one away. Names that are not declared count for nothing.
  [[nodiscard]] sim::LayerSet set_of(const Names& layers) const;

  [[nodiscard]] const Names& names() const { return names_; }

 private:
  [[nodiscard]] sim::LayerSet bit_of(std::string_view name) const;

  Names names_{"default"};
};

/// What turns the settings' seconds and defaults into ticks and pixels.
struct Scale {
  sim::Size tile;
  sim::WorldKind world;
  const WorldSettings& settings;
};

/// From its boxes if it has no `size`; nothing if it has neither.
std::optional<sim::Size> stated_size(const KindSettings& kind);

/// Whether it gets about by itself: a player, an NPC or another character.
bool is_a_walker(const KindSettings& kind);

sim::CharacterSettings character_of(const KindSettings& kind, const Scale& scale);

sim::EntityKind to_entity_kind(const KindSettings& kind, const Scale& scale,
                               const LayerNames& layers);

/// All but its solidity, its one-way top and its teleporter, which depend on the map.
sim::TileKind to_tile_kind(const TileSettings& tile, const Scale& scale, const LayerNames& layers);

}  // namespace sidestep::config
