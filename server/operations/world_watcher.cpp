#include "server/operations/world_watcher.hpp"

#include "server/core/log.hpp"

namespace sidestep::server {
namespace {

// Polling, unlike inotify, also sees edits through a container's mounts and a network's.
constexpr std::chrono::milliseconds kWatchInterval{150};

auto stamp_of(const std::filesystem::path& file) {
  std::error_code missing;
  return std::pair{std::filesystem::last_write_time(file, missing),
                   std::filesystem::file_size(file, missing)};
}

}  // namespace

WorldWatcher::WorldWatcher(const HostedWorlds& worlds, const std::filesystem::path& settings_file,
                           std::function<HostedWorlds()> load,
                           std::function<void(HostedWorlds)> deliver)
    : load_{std::move(load)}, deliver_{std::move(deliver)} {
  watch(settings_file);
  watch(worlds);
  thread_ = std::jthread{[this](const std::stop_token& stop) { run(stop); }};
}

void WorldWatcher::watch(const std::filesystem::path& file) {
  loaded_.emplace(file, stamp_of(file));
}

void WorldWatcher::watch(const HostedWorlds& worlds) {
  for (const auto& world : worlds) {
    watch(world->settings.map);
    watch(world->settings.script);
    for (const config::LevelSettings& level : world->settings.levels) watch(level.map);
  }
}

void WorldWatcher::run(const std::stop_token& stop) {
  for (Stamps before = loaded_; !stop.stop_requested();) {
    std::this_thread::sleep_for(kWatchInterval);
    Stamps now = loaded_;
    for (auto& [file, stamp] : now) stamp = stamp_of(file);
    // An editor may save in several steps, so a change must hold still for one look.
    if (now != loaded_ && now == before) {
      loaded_ = now;
      reload();
    }
    before = std::move(now);
  }
}

void WorldWatcher::reload() {
  try {
    HostedWorlds worlds = load_();
    watch(worlds);
    deliver_(std::move(worlds));
  } catch (const std::exception& error) {
    // The error starts with the file at fault, which the settings may have only just named.
    const std::string_view problem = error.what();
    watch(problem.substr(0, problem.find(':')));
    log_error("the reload changed nothing: {}", problem);
  }
}

}  // namespace sidestep::server
