#include <fmt/core.h>

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <stdexcept>

#include "client/bots/load_test.hpp"
#include "client/net/link.hpp"
#include "server/cli/commands.hpp"
#include "server/system/descriptors.hpp"

namespace sidestep::cli {
namespace {

constexpr int kMaxBots = 60000;  // Each needs a local port.

struct BotsFlags {
  client::LoadOptions load{.count = 10, .seconds = 10};
  std::string transport = "udp";
  bool json = false;
};

volatile std::sig_atomic_t bots_interrupted = 0;

void stop_bots_on_signals() {
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int received) {
      bots_interrupted = 1;
      std::signal(received, SIG_DFL);  // A second one ends the program at once.
    });
  }
}

client::LoadOptions load_options_from(const BotsFlags& flags) {
  client::LoadOptions options = flags.load;
  if (options.count < 1 || options.count > kMaxBots) {
    throw std::invalid_argument{fmt::format("--count must be from 1 to {}", kMaxBots)};
  }
  if (!std::isfinite(options.seconds) || options.seconds <= 0) {
    throw std::invalid_argument{"--seconds must be more than 0"};
  }
  if (options.rooms && (*options.rooms < 1 || *options.rooms > options.count)) {
    throw std::invalid_argument{"--rooms must be from 1 to --count, which is the total of bots"};
  }
  if (flags.transport != "udp" && flags.transport != "ws") {
    throw std::invalid_argument{"--transport must be udp or ws"};
  }
  if (flags.transport == "ws") options.transport = client::Transport::kWebSocket;
  if (const char* key = std::getenv("SIDESTEP_JOIN_KEY"); key && options.join_key.empty()) {
    options.join_key = key;
  }
  options.progress = [](const std::string& line) { std::cerr << line + '\n'; };
  options.interrupted = [] { return bots_interrupted != 0; };
  return options;
}

void raise_limits_for(const client::LoadOptions& options) {
  const std::uint64_t needed = options.count + 16;
  if (const std::uint64_t limit = server::raise_descriptor_limit(); limit < needed) {
    std::cerr << fmt::format(
        "warning: {} bots need {} descriptors, and the system allows {}; raise `ulimit -Hn`\n",
        options.count, needed, limit);
  }
  if (options.transport != client::Transport::kUdp) return;
  if (const int bytes = client::granted_receive_buffer_bytes();
      bytes < client::kReceiveBufferBytes) {
    std::cerr << fmt::format(
        "warning: a socket's buffer holds only {} bytes; raise net.core.rmem_max to {}\n", bytes,
        client::kReceiveBufferBytes);
  }
}

void explain_failures(const client::LoadReport::Failures& failures, std::string_view what) {
  for (const auto& [code, failure] : failures) {
    std::cerr << fmt::format("{} {} ({}): {}\n", failure.count, what, code, failure.example);
  }
}

ExitCode run_bots(const BotsFlags& flags) {
  const client::LoadOptions options = load_options_from(flags);
  raise_limits_for(options);
  stop_bots_on_signals();
  const client::LoadReport report = client::run_load_test(options);

  explain_failures(report.join_failures, "could not join");
  explain_failures(report.drops, "dropped");
  if (report.bots_were_bottleneck) {
    std::cerr << "warning: the bots could not keep up, so these figures understate the server; "
                 "give them a core of their own, or split them over several processes\n";
  }
  std::cout << (flags.json ? to_json(report) : to_text(report)) << '\n';
  return report.passed() ? ExitCode::kSuccess : ExitCode::kFailedCheck;
}

}  // namespace

Command bots_command() {
  const auto flags = std::make_shared<BotsFlags>();
  client::LoadOptions& load = flags->load;
  return {
      .name = "bots",
      .summary = "Load-test a server with wandering players",
      .examples =
          "  sidestep bots http://127.0.0.1:7777 --count 100 --seconds 30\n"
          "  sidestep bots http://127.0.0.1:7777 --count 400 --rooms 50 --transport ws\n",
      .options =
          {{"URL", "The server, such as http://127.0.0.1:7777", &load.url, true},
           {"--count", "How many bots, over all rooms (default 10)", &load.count},
           {"--seconds", "How long to play once all have joined (default 10)", &load.seconds},
           {"--world", "The world to join (default: the server's choice)", &load.world},
           {"--rooms", "Spread the bots over this many rooms (default: fill rooms)", &load.rooms},
           {"--transport", "udp (default) or ws", &flags->transport},
           {"--join-key", "The server's join key (default: SIDESTEP_JOIN_KEY)", &load.join_key},
           {"--json", "Print the report as JSON", &flags->json}},
      .run = [flags] { return run_bots(*flags); }};
}

}  // namespace sidestep::cli
