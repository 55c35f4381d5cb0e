#pragma once

#include <filesystem>
#include <functional>
#include <thread>

#include "server/simulation/hosted_world.hpp"

namespace sidestep::server {

/// Starts a thread that loads the worlds again whenever one of their scripts, modules or maps is
/// saved, or the settings file if there is one. `load` may throw, which is logged; otherwise
/// `deliver` gets what it returned.
std::jthread watch_worlds(const HostedWorlds& worlds, const std::filesystem::path& settings_file,
                          const std::function<HostedWorlds()>& load,
                          const std::function<void(HostedWorlds)>& deliver);

}  // namespace sidestep::server
