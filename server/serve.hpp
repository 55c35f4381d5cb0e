#pragma once

#include <functional>
#include <optional>

#include "server/simulation/hosted_world.hpp"

namespace sidestep::server {

/// Makes a SIGHUP wait for `serve`, which reloads on it, and not end the process. Call it before
/// any thread is started.
void hold_reload_signal();

/// Hosts the worlds until the server has drained. The calling thread becomes the I/O thread.
/// `reload` reads the worlds again when an operator asks. With `watched`, it also does, on another
/// thread, when that settings file (which may be empty) or a map or script changes.
/// With a data folder, it recovers the rooms there meanwhile, and is false if it ends with one
/// unsaved. Throws if a port cannot be bound, or the folder cannot be had.
[[nodiscard]] bool serve(const config::Settings& settings, HostedWorlds worlds,
                         std::function<HostedWorlds()> reload,
                         const std::optional<std::filesystem::path>& watched = {});

}  // namespace sidestep::server
