#include <algorithm>
#include <csignal>

#include "config/files/read_text.hpp"
#include "config/settings/load_settings.hpp"
#include "server/cli/command.hpp"
#include "server/core/log.hpp"
#include "server/serve.hpp"

namespace sidestep::cli {
namespace {

bool serve_until_stopped(const config::ServeFlags& flags) {
  const config::Settings settings = config::load_settings(flags);
  std::signal(SIGPIPE, SIG_IGN);  // Whoever reads the log may go away.
  std::signal(SIGXFSZ, SIG_IGN);  // A journal may meet a limit on the size of files.
  const server::Logging logging{settings.log};
  std::optional<std::filesystem::path> watched;
  if (flags.watch) watched = flags.config ? config::resolve({}, *flags.config) : "";
  // A reload changes only the worlds, so it cannot give the server a store.
  const auto load_worlds = [&](const config::Settings& read) {
    if (!settings.has_store()) std::ranges::for_each(read.worlds, config::check_needs_no_store);
    return server::load_worlds(read);
  };
  return server::serve(
      settings, load_worlds(settings), [&] { return load_worlds(config::load_settings(flags)); },
      watched);
}

ExitCode run_serve(const config::ServeFlags& flags) {
  server::hold_reload_signal();
  try {
    return serve_until_stopped(flags) ? ExitCode::kSuccess : ExitCode::kFailedCheck;
  } catch (const std::exception& error) {
    // A collector of JSON lines would lose the one line that says why the server did not start.
    const auto report = config::read_settings(flags, config::process_environment());
    if (report.settings.log.format != config::LogFormat::kJson) throw;
    const server::Logging logging{{.format = config::LogFormat::kJson}};
    server::log_error("{}", error.what());
    return ExitCode::kBadInput;
  }
}

}  // namespace

Command serve_command() {
  static config::ServeFlags flags;
  return {
      .name = "serve",
      .summary = "Host worlds",
      .examples =
          "  sidestep serve\n"
          "  sidestep serve --map level.tmx --solid layer:Walls\n"
          "  sidestep serve --map cave.tmx --kind side-view\n"
          "  sidestep serve --map freedoom1.wad --level E1M1\n"
          "  sidestep serve game.toml --host 0.0.0.0",
      .options = {{"CONFIG", "A TOML file; without one, the built-in examples", &flags.config},
                  {"--map", "Host this one map", &flags.map},
                  {"--kind", "top-down, side-view, isometric or sectors", &flags.kind},
                  {"--level", "The level that players start on", &flags.level},
                  {"--solid", "A rule for what is solid; may be repeated", &flags.solid},
                  {"--script", "A Lua script, in place of each world's scripts", &flags.script},
                  {"--predicted-script", "A Lua script that clients run too",
                   &flags.predicted_script},
                  {"--watch", "Reload when a script, a map or CONFIG is saved", &flags.watch},
                  {"--host", "The address to listen on (127.0.0.1)", &flags.host},
                  {"--port", "The public port, UDP and TCP (7777)", &flags.port},
                  {"--admin-port", "The port for operators (7778)", &flags.admin_port},
                  {"--data-dir", "Keep saves, rooms and journals in this folder", &flags.data_dir}},
      .run = [] { return run_serve(flags); }};
}

}  // namespace sidestep::cli
