#pragma once

#include <optional>

#include "config/settings/kind_settings.hpp"
#include "sim/game/game.hpp"

namespace sidestep::config {

/// What turns the settings' seconds and defaults into ticks and pixels.
struct Scale {
  sim::Size tile;
  int tick_rate = 30;
  bool tile_movers = false;
  sim::WorldKind world = sim::WorldKind::kTopDown;
  std::optional<double> gravity;  ///< The world's own, if it gives one; so is `fall_speed`.
  std::optional<double> fall_speed;
};

// What a kind is like where its settings do not say, by the kind of world and the size of a tile.

/// From its boxes if it has no `size`; nothing if it has neither.
std::optional<sim::Size> stated_size(const KindSettings& kind);

/// Whether it gets about by itself: a player, an NPC or another character.
bool is_a_walker(const KindSettings& kind);

sim::Size size_of(const KindSettings& kind, const Scale& scale);
sim::Lips lips_of(const KindSettings& kind, const Scale& scale);
int depth_of(const KindSettings& kind, const Scale& scale);
int step_height_of(const KindSettings& kind, const Scale& scale);
/// In pixels a second.
double speed_of(const KindSettings& kind, const Scale& scale);
sim::CharacterSettings character_of(const KindSettings& kind, const Scale& scale);

}  // namespace sidestep::config
