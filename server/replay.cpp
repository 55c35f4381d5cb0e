#include "server/replay.hpp"

#include <csignal>

#include "config/files/read_text.hpp"
#include "config/files/unicode.hpp"
#include "server/core/log.hpp"
#include "server/journal/journal_file.hpp"
#include "server/journal/room_codec.hpp"
#include "server/serve.hpp"

namespace sidestep::server {
namespace {

bool show_journal(const std::shared_ptr<const JournalFile>& file, const ReplayOptions& options) {
  HostedWorld world = from_stored(journal::parse<stored::World>(file->world()));
  config::Settings settings{.limits = limits_for_playback(file->header().limits())};
  settings.server.host = options.host.value_or(settings.server.host);
  settings.server.port = options.port.value_or(settings.server.port);
  settings.server.admin_port = 0;
  // So that to open the page again is to watch from the start.
  settings.sessions.grace_seconds = settings.sessions.empty_room_seconds = 0;
  world.settings.max_spectators = settings.limits.players;
  world.recording = std::make_shared<const Recording>(
      Recording{file, file->checkpoint_at(options.from.value_or(0))});

  std::signal(SIGPIPE, SIG_IGN);
  const Logging logging{settings.log};
  if (!file->has_our_rules()) log_warning("{}", other_rules_warning(*file));
  const HostedWorlds worlds{std::make_shared<const HostedWorld>(std::move(world))};
  return serve(settings, worlds, [&] { return HostedWorlds{worlds}; });
}

}  // namespace

bool replay(const ReplayOptions& options) {
  if (options.serve) hold_reload_signal();
  const std::filesystem::path path = config::resolve({}, options.file);
  try {
    const auto file =
        std::make_shared<const JournalFile>(config::read_bytes(path, kMostJournalBytes));
    return options.serve ? show_journal(file, options) : check_journal(*file, options);
  } catch (const journal::Unreadable& error) {
    throw config::Error{{path.string()}, config::escape_for_terminal(error.what())};
  }
}

}  // namespace sidestep::server
