#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>
#include <memory>

#include "config/error.hpp"
#include "config/files/read_text.hpp"
#include "config/files/unicode.hpp"
#include "server/cli/command.hpp"
#include "server/cli/replay_report.hpp"
#include "server/core/log.hpp"
#include "server/journal/room_codec.hpp"
#include "server/rooms/move_chains.hpp"
#include "server/serve.hpp"
#include "server/simulation/frame_builder.hpp"

namespace sidestep::cli {
namespace {

struct ReplayFlags {
  std::string file;
  bool json = false;
  std::optional<int> entity;
  std::optional<int> from;
  std::optional<int> to;
  bool serve = false;
  std::optional<std::string> host;
  std::optional<int> port;
};

void check_replay_flags(const ReplayFlags& flags) {
  const auto insist = [](bool holds, const char* rule) {
    if (!holds) throw std::invalid_argument{rule};
  };
  insist(flags.entity.value_or(1) > 0, "--entity must be 1 or more");
  insist(flags.from.value_or(0) >= 0, "--from must be 0 or more");
  insist(!flags.to || *flags.to >= flags.from.value_or(0), "--to must not come before --from");
  insist(!flags.from || flags.entity || flags.serve, "--from needs --entity or --serve");
  insist(!flags.to || flags.entity, "--to needs --entity");
  insist(flags.serve || (!flags.host && !flags.port), "--host and --port need --serve");
  insist(!flags.serve || (!flags.entity && !flags.json),
         "--serve cannot go with --entity or --json");
  insist(flags.port.value_or(0) >= 0 && flags.port.value_or(0) <= 65535,
         "--port must be from 0 to 65535");
}

/// Draws on stderr, if that is a terminal, and wipes itself away.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (percent_ >= 0) std::cerr << fmt::format("\r{:{}}\r", "", kWidth + 7);
  }

  void show(double share) {
    const auto percent = static_cast<int>(share * 100);
    if (!visible_ || std::exchange(percent_, percent) == percent) return;
    std::cerr << fmt::format("\r[{:<{}}] {:3}%", std::string(percent * kWidth / 100, '#'), kWidth,
                             percent);
  }

 private:
  static constexpr int kWidth = 40;
  bool visible_ = isatty(STDERR_FILENO) != 0;
  int percent_ = -1;
};

void keep_chains(const ReplayFlags& flags, std::uint64_t tick,
                 std::span<const sim::TracedMove> moves, std::vector<TickChain>& chains) {
  if (std::cmp_less(tick, flags.from.value_or(0))) return;
  if (flags.to && std::cmp_greater(tick, *flags.to)) return;
  while (!moves.empty()) {
    const std::span<const sim::TracedMove> chain = server::take_chain(moves);
    if (std::ranges::any_of(chain, [&](const sim::TracedMove& move) {
          return std::cmp_equal(server::wire_id(move.born), *flags.entity);
        })) {
      chains.push_back({tick, {chain.begin(), chain.end()}});
    }
  }
}

ExitCode check_journal(const server::JournalFile& file, const ReplayFlags& flags) {
  ReplayReport report{.file = file};
  {
    ProgressBar bar;
    server::VerifyOptions options{.progress = [&](double share) { bar.show(share); }};
    if (flags.entity) {
      report.chains.emplace();
      options.moves = [&](std::uint64_t tick, std::span<const sim::TracedMove> moves) {
        keep_chains(flags, tick, moves, *report.chains);
      };
    }
    report.found = server::verify_journal(file, options);
  }
  std::cout << (flags.json ? to_json(report) : to_text(report)) << '\n';
  return report.found.verified() ? ExitCode::kSuccess : ExitCode::kFailedCheck;
}

ExitCode show_journal(const std::shared_ptr<const server::JournalFile>& file,
                      const ReplayFlags& flags) {
  server::HostedWorld world = server::from_stored(journal::parse<stored::World>(file->world()));
  config::Settings settings{.limits = server::limits_for_playback(file->header().limits())};
  settings.server.host = flags.host.value_or(settings.server.host);
  settings.server.port = flags.port.value_or(settings.server.port);
  settings.server.admin_port = 0;
  // So that to open the page again is to watch from the start.
  settings.sessions.grace_seconds = settings.sessions.empty_room_seconds = 0;
  world.settings.max_spectators = settings.limits.players;
  world.recording = std::make_shared<const server::Recording>(
      server::Recording{file, file->checkpoint_at(flags.from.value_or(0))});

  std::signal(SIGPIPE, SIG_IGN);
  const server::Logging logging{settings.log};
  if (!file->has_our_rules()) server::log_warning("{}", other_rules_warning(*file));
  const server::HostedWorlds worlds{std::make_shared<const server::HostedWorld>(std::move(world))};
  const bool whole = server::serve(settings, worlds, [&] { return server::HostedWorlds{worlds}; });
  return whole ? ExitCode::kSuccess : ExitCode::kFailedCheck;
}

ExitCode run_replay(const ReplayFlags& flags) {
  check_replay_flags(flags);
  if (flags.serve) server::hold_reload_signal();
  const std::filesystem::path path = config::resolve({}, flags.file);
  try {
    const auto file = std::make_shared<const server::JournalFile>(
        config::read_bytes(path, server::kMostJournalBytes));
    return flags.serve ? show_journal(file, flags) : check_journal(*file, flags);
  } catch (const journal::Unreadable& error) {
    throw config::Error{{path.string()}, config::escape_for_terminal(error.what())};
  }
}

}  // namespace

Command replay_command() {
  const auto flags = std::make_shared<ReplayFlags>();
  return {.name = "replay",
          .summary = "Run a recorded room again, and verify its hashes",
          .examples =
              "  sidestep replay match.journal\n"
              "  sidestep replay match.journal --entity 12 --from 300 --to 310\n"
              "  sidestep replay match.journal --serve\n",
          .options = {{"JOURNAL", "A file that `serve --data-dir` wrote", &flags->file, true},
                      {"--json", "Print the report as JSON", &flags->json},
                      {"--entity", "Print the move chains of this entity", &flags->entity},
                      {"--from", "The first tick to print or show", &flags->from},
                      {"--to", "The last tick to print", &flags->to},
                      {"--serve", "Show the match to spectators in the play page", &flags->serve},
                      {"--host", "The address to listen on (127.0.0.1)", &flags->host},
                      {"--port", "The port to listen on (7777)", &flags->port}},
          .run = [flags] { return run_replay(*flags); }};
}

}  // namespace sidestep::cli
