#include <stdexcept>

#include "server/cli/command.hpp"
#include "server/replay.hpp"

namespace sidestep::cli {
namespace {

ExitCode run_replay(const server::ReplayOptions& flags) {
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
  return server::replay(flags) ? ExitCode::kSuccess : ExitCode::kFailedCheck;
}

}  // namespace

Command replay_command() {
  static server::ReplayOptions flags;
  return {.name = "replay",
          .summary = "Run a recorded room again, and verify its hashes",
          .examples =
              "  sidestep replay match.journal\n"
              "  sidestep replay match.journal --entity 12 --from 300 --to 310\n"
              "  sidestep replay match.journal --serve\n",
          .options = {{"JOURNAL", "A file that `serve --data-dir` wrote", &flags.file, true},
                      {"--json", "Print the report as JSON", &flags.json},
                      {"--entity", "Print the move chains of this entity", &flags.entity},
                      {"--from", "The first tick to print or show", &flags.from},
                      {"--to", "The last tick to print", &flags.to},
                      {"--serve", "Show the match to spectators in the play page", &flags.serve},
                      {"--host", "The address to listen on (127.0.0.1)", &flags.host},
                      {"--port", "The port to listen on (7777)", &flags.port}},
          .run = [] { return run_replay(flags); }};
}

}  // namespace sidestep::cli
