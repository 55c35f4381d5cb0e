#pragma once

#include <vector>

#include "config/settings/kind_settings.hpp"
#include "config/settings/setting.hpp"
#include "sim/game/tuning.hpp"

namespace sidestep::config {

/// How a kind moves and fights: a setting for each field of `sim::CharacterSettings`.
std::vector<Setting> character_table(KindSettings& kind);

/// Players are; so is any kind that says it is, or that gives one of those settings.
bool is_character(const KindSettings& kind);

/// Lays what `kind` gives over `usual`. To tune a state is to enable it, unless the kind says not.
sim::CharacterSettings tuned(sim::CharacterSettings usual, const KindSettings& kind);

}  // namespace sidestep::config
