#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <thread>

#include "server/simulation/hosted_world.hpp"

namespace sidestep::server {

/// Loads the worlds again, on a thread of its own, whenever one of their files is saved.
class WorldWatcher {
 public:
  /// Watches the worlds' scripts and maps, and the settings file if there is one. `load` may throw,
  /// which is logged; otherwise `deliver` gets what it returned.
  WorldWatcher(const HostedWorlds& worlds, const std::filesystem::path& settings_file,
               std::function<HostedWorlds()> load, std::function<void(HostedWorlds)> deliver);

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
  using Stamps = std::map<std::filesystem::path, Stamp>;

  void watch(const std::filesystem::path& file);
  void watch(const HostedWorlds& worlds);
  void run(const std::stop_token& stop);
  void reload();

  std::function<HostedWorlds()> load_;
  std::function<void(HostedWorlds)> deliver_;
  Stamps loaded_;
  std::jthread thread_;
};

}  // namespace sidestep::server
