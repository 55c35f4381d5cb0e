#include "server/operations/world_watcher.hpp"

#include <map>

#include "server/core/log.hpp"

namespace sidestep::server {
namespace {

// Polling, unlike inotify, also sees edits through a container's mounts and a network's.
constexpr std::chrono::milliseconds kWatchInterval{150};

using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
using Stamps = std::map<std::filesystem::path, Stamp>;

Stamp stamp_of(const std::filesystem::path& file) {
  std::error_code missing;
  return {last_write_time(file, missing), file_size(file, missing)};
}

void watch_file(Stamps& stamps, const std::filesystem::path& file) {
  stamps.emplace(file, stamp_of(file));
}

void watch_files(Stamps& stamps, const HostedWorlds& worlds) {
  for (const auto& world : worlds) {
    watch_file(stamps, world->settings.map);
    watch_file(stamps, world->settings.script);
    watch_file(stamps, world->settings.predicted_script);
    for (const config::LevelSettings& level : world->settings.levels) watch_file(stamps, level.map);
    if (!world->script) continue;
    for (const std::string& file : world->script->looked_for) watch_file(stamps, file);
  }
}

/// Returns once the files have changed, with their new stamps, or false if asked to stop.
bool await_change(Stamps& stamps, const std::stop_token& stop) {
  for (Stamps before = stamps; !stop.stop_requested();) {
    std::this_thread::sleep_for(kWatchInterval);
    Stamps now = stamps;
    for (auto& [file, stamp] : now) stamp = stamp_of(file);
    // An editor may save in several steps, so a change must hold still for one look.
    if (now != stamps && now == before) {
      stamps = std::move(now);
      return true;
    }
    before = std::move(now);
  }
  return false;
}

}  // namespace

std::jthread watch_worlds(const HostedWorlds& worlds, const std::filesystem::path& settings_file,
                          const std::function<HostedWorlds()>& load,
                          const std::function<void(HostedWorlds)>& deliver) {
  Stamps stamps;
  watch_file(stamps, settings_file);
  watch_files(stamps, worlds);
  return std::jthread{[stamps, load, deliver](const std::stop_token& stop) mutable {
    while (await_change(stamps, stop)) {
      try {
        HostedWorlds loaded = load();
        watch_files(stamps, loaded);
        deliver(std::move(loaded));
      } catch (const std::exception& error) {
        // The error starts with the file at fault, which the settings may have only just named.
        const std::string_view problem = error.what();
        watch_file(stamps, problem.substr(0, problem.find(':')));
        if (const auto* in_script = dynamic_cast<const ScriptError*>(&error)) {
          for (const std::string& file : in_script->looked_for) watch_file(stamps, file);
        }
        log_error("the reload changed nothing: {}", problem);
      }
    }
  }};
}

}  // namespace sidestep::server
