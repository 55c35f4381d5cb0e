#pragma once

#include "config/settings/load_settings.hpp"
#include "server/simulation/hosted_world.hpp"
#include "tests/support/paths.hpp"

namespace sidestep::server {

/// The room of arena.toml, for a benchmark that runs it in its own process.
struct ArenaWorld {
  config::Settings settings =
      config::load_settings({(test::source_dir() / "tests/bench/arena.toml").string()}, {});
  std::shared_ptr<const HostedWorld> hosted =
      std::make_shared<HostedWorld>(load_world(settings.worlds.front(), settings.limits));
};

}  // namespace sidestep::server
