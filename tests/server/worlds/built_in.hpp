#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "config/settings/load_settings.hpp"
#include "tests/server/rig.hpp"

namespace sidestep::server {

inline HostedWorld built_in_world(const std::string& name) {
  const config::Settings settings = config::load_settings({}, {});
  const auto found = std::ranges::find(settings.worlds, name, &config::WorldSettings::name);
  if (found == settings.worlds.end()) throw std::runtime_error{"no world is called " + name};
  return load_world(*found, patient_settings().limits);
}

/// The same without what only the server can foresee: its script, and whatever has a mind.
inline HostedWorld deserted_world(const std::string& name) {
  const HostedWorld whole = built_in_world(name);
  sim::Game game = *whole.data.game;
  std::erase_if(game.placements, [&](const sim::Placement& placement) {
    const sim::EntityKind& kind = game.entity_kinds[placement.kind];
    return kind.tuning || kind.ready_made.wander || kind.ready_made.follow || kind.ready_made.flee;
  });
  return host_game(whole.settings, std::move(game));
}

}  // namespace sidestep::server
