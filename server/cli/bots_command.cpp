#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <system_error>

#include "server/cli/bots/load_bot_script.hpp"
#include "server/cli/command.hpp"
#include "server/operations/descriptors.hpp"

namespace sidestep::cli {
namespace {

/// The command line of `sidestep bots`, as it was typed.
struct BotsFlags {
  client::LoadOptions load{.count = 10, .seconds = 10};
  std::string transport = "udp";
  std::optional<std::string> behaviour;
  std::optional<std::string> script;
  std::optional<std::string> join_options;
  double delay_ms = 0;
  double jitter_ms = 0;
  double loss_percent = 0;
  std::vector<std::string> requirements;
  std::optional<int> find_max;
  std::string html;
  bool json = false;
};

constexpr int kMaxBots = 60000;  // Each needs a local port.
constexpr int kLongestRunSeconds = 7 * 24 * 3600;

void check_range(const char* flag, double value, int least, int most) {
  if (value >= least && value <= most) return;
  throw std::invalid_argument{fmt::format("{} must be from {} to {}", flag, least, most)};
}

client::BotBehaviour behaviour_named(const std::string& name) {
  using enum client::BotBehaviour;
  for (const auto& [word, behaviour] : {std::pair{"play", kPlay},
                                        {"wander", kWander},
                                        {"crowd", kCrowd},
                                        {"fight", kFight},
                                        {"idle", kIdle}}) {
    if (name == word) return behaviour;
  }
  throw std::invalid_argument{"--behaviour must be play, wander, crowd, fight or idle"};
}

client::NetworkFaults faults_from(const BotsFlags& flags) {
  check_range("--delay-ms", flags.delay_ms, 0, 2000);
  check_range("--jitter-ms", flags.jitter_ms, 0, 2000);
  check_range("--loss-percent", flags.loss_percent, 0, 90);
  if (flags.loss_percent > 0 && flags.transport != "udp") {
    throw std::invalid_argument{"--loss-percent needs UDP; over TCP a loss shows as --jitter-ms"};
  }
  const auto duration = [](double milliseconds) {
    return std::chrono::round<client::Duration>(
        std::chrono::duration<double, std::milli>{milliseconds});
  };
  return {duration(flags.delay_ms), duration(flags.jitter_ms), flags.loss_percent / 100};
}

/// Throws std::invalid_argument, naming the flag that is out of range.
client::LoadOptions load_options_from(const BotsFlags& flags) {
  client::LoadOptions load = flags.load;
  check_range("--count", load.count, 1, kMaxBots);
  check_range("--referees", load.referees, 1, kMaxBots);
  check_range("--seconds", load.seconds, 0, kLongestRunSeconds);
  if (load.seconds == 0) throw std::invalid_argument{"--seconds must be more than 0"};
  check_range("--ramp-seconds", load.ramp_seconds, 0, kLongestRunSeconds);
  check_range("--churn-per-second", load.churn_per_second, 0, kMaxBots);
  if (flags.find_max) check_range("--find-max", *flags.find_max, load.count, kMaxBots);
  if (load.rooms && (*load.rooms < 1 || *load.rooms > load.count)) {
    throw std::invalid_argument{"--rooms must be from 1 to --count, which is the total of bots"};
  }
  if (load.rooms && !load.room.empty()) {
    throw std::invalid_argument{"--room puts all the bots in one room, so leave out --rooms"};
  }
  if (flags.transport == "ws" || flags.transport == "websocket") {
    load.transport = client::Transport::kWebSocket;
  } else if (flags.transport != "udp") {
    throw std::invalid_argument{"--transport must be udp or ws"};
  }
  if (flags.script && flags.behaviour) {
    throw std::invalid_argument{"--script says how the bots play, so leave out --behaviour"};
  }
  load.behaviour = behaviour_named(flags.behaviour.value_or("play"));
  if (flags.join_options && !nlohmann::json::accept(*flags.join_options)) {
    throw std::invalid_argument{R"(--options must be JSON, such as '{"password": "sesame"}')"};
  }
  load.join_options = flags.join_options.value_or("");
  load.faults = faults_from(flags);
  if (const char* key = std::getenv("SIDESTEP_JOIN_KEY"); key && load.join_key.empty()) {
    load.join_key = key;
  }
  return load;
}

volatile std::sig_atomic_t bots_interrupted = 0;

void stop_bots_on_signals() {
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int received) {
      bots_interrupted = 1;
      std::signal(received, SIG_DFL);  // A second one ends the program at once.
    });
  }
}

/// On a terminal, it replaces what was last shown this way.
void show_live(const std::string& line) {
  if (isatty(STDERR_FILENO) != 0) std::cerr << "\r\x1b[K" + line;
}

void tell_of_bots(const std::string& line) {
  show_live("");
  std::cerr << line + '\n';
}

void raise_limits_for(int count, client::Transport transport) {
  const std::uint64_t needed = count + 16;
  if (const std::uint64_t limit = server::raise_descriptor_limit(); limit < needed) {
    std::cerr << fmt::format(
        "warning: {} bots need {} descriptors, and the system allows {}; raise `ulimit -Hn`\n",
        count, needed, limit);
  }
  if (transport != client::Transport::kUdp) return;
  if (const int bytes = client::granted_receive_buffer_bytes();
      bytes < client::kReceiveBufferBytes) {
    std::cerr << fmt::format(
        "warning: a socket's buffer holds only {} bytes; raise net.core.rmem_max to {}\n", bytes,
        client::kReceiveBufferBytes);
  }
}

std::vector<client::Requirement> requirements_from(const BotsFlags& flags) {
  std::vector<client::Requirement> requirements;
  for (const std::string& text : flags.requirements) {
    if (requirements.emplace_back(text).needs_server_figures() && flags.load.admin_url.empty()) {
      throw std::invalid_argument{fmt::format("--require '{}' needs --admin-url", text)};
    }
    if (requirements.back().needs_script() && !flags.script) {
      throw std::invalid_argument{fmt::format("--require '{}' needs --script", text)};
    }
  }
  return requirements;
}

void write_page(const std::string& path, const std::string& text, std::ios::openmode mode) {
  std::ofstream file{path, mode};
  if (file << text << std::flush) return;
  throw std::system_error{errno, std::generic_category(), "--html: cannot write " + path};
}

client::LoadReport run_as_asked(const BotsFlags& flags, client::LoadOptions options,
                                const std::vector<client::Requirement>& requirements) {
  const auto run_once = [&](int count) {
    options.count = count;
    const std::unique_ptr<client::BotScript> script =
        flags.script ? bots::load_bot_script(*flags.script, options) : nullptr;
    options.script = script.get();
    client::LoadReport report = client::run_load_test(options);
    for (const client::Requirement& requirement : requirements) {
      if (auto fault = requirement.fault_in(report)) report.unmet.push_back(std::move(*fault));
    }
    return report;
  };
  if (!flags.find_max) return run_once(options.count);
  options.progress = [](const std::string&) {};
  const auto run_trial = [&](int count) {
    client::LoadReport report{.count = count};
    try {
      report = run_once(count);
    } catch (const client::Error& error) {
      // An earlier trial may have brought the server down, and its report is still wanted.
      if (count == flags.load.count) throw;
      report.join_failures[error.code()] = {count, error.what()};
    }
    return options.interrupted() ? std::nullopt : std::optional{std::move(report)};
  };
  return client::find_max({options.count, *flags.find_max, options.faults.loss, run_trial,
                           [](const client::Trial& trial) { tell_of_bots(to_text(trial)); }});
}

ExitCode run_bots(const BotsFlags& flags) {
  client::LoadOptions options = load_options_from(flags);
  const std::vector<client::Requirement> requirements = requirements_from(flags);
  // So that a bad path is found before the run, and an earlier report lasts until the new one.
  if (!flags.html.empty()) write_page(flags.html, "", std::ios::app);
  options.progress = tell_of_bots;
  options.each_second = [](const client::LoadSample& sample) { show_live(to_text(sample)); };
  options.interrupted = [] { return bots_interrupted != 0; };
  raise_limits_for(flags.find_max.value_or(options.count), options.transport);
  stop_bots_on_signals();
  const client::LoadReport report = run_as_asked(flags, options, requirements);

  show_live("");
  for (const std::string& complaint : complaints(report)) tell_of_bots(complaint);
  std::cout << (flags.json ? to_json_line(report) : to_text(report)) << '\n';
  if (!flags.html.empty()) {
    write_page(flags.html, to_html(report, "Load test of " + options.url), std::ios::trunc);
  }
  return report.passed() ? ExitCode::kSuccess : ExitCode::kFailedCheck;
}

std::vector<Option> bots_options(BotsFlags& flags) {
  client::LoadOptions& load = flags.load;
  return {
      {"URL", "The server, such as http://127.0.0.1:7777", &load.url, true},
      {"--count", "How many bots, over all rooms (default 10)", &load.count},
      {"--seconds", "How long to play once all have joined (default 10)", &load.seconds},
      {"--world", "The world to join (default: the server's choice)", &load.world},
      {"--room", "The room to join, by its name or its private code", &load.room},
      {"--rooms", "Spread the bots over this many rooms (default: fill rooms)", &load.rooms},
      {"--transport", "udp (default) or ws", &flags.transport},
      {"--join-key", "The server's join key (default: SIDESTEP_JOIN_KEY)", &load.join_key},
      {"--ramp-seconds", "Spread the joins over this long (default 0)", &load.ramp_seconds},
      {"--churn-per-second", "Replace this many bots each second (default 0)",
       &load.churn_per_second},
      {"--behaviour", "play (default), wander, crowd, fight or idle", &flags.behaviour},
      {"--script", "A Lua file that plays each bot, in place of a behaviour", &flags.script},
      {"--options", "JSON that each join gives to the room's script", &flags.join_options},
      {"--delay-ms", "Hold every packet this long, in each direction", &flags.delay_ms},
      {"--jitter-ms", "And up to this much longer, at random", &flags.jitter_ms},
      {"--loss-percent", "Lose this share of packets in each direction (UDP)", &flags.loss_percent},
      {"--seed", "Of the bots' choices and the faults (default 1)", &load.seed},
      {"--referees", "How many bots check and time every snapshot (default 100)", &load.referees},
      {"--plain", "Do not ask for compact snapshots", &load.plain},
      {"--admin-url", "The server's admin URL, to report its own figures", &load.admin_url},
      {"--require", "Exit 1 unless, say, 'input_to_ack_ms.p99<=80'; repeatable",
       &flags.requirements},
      {"--find-max", "Find the most bots that it holds, from --count up to this", &flags.find_max},
      {"--html", "Also write a report with plots to this file", &flags.html},
      {"--json", "Print the report as JSON", &flags.json}};
}

}  // namespace

Command bots_command() {
  static BotsFlags flags;
  return {.name = "bots",
          .summary = "Load-test a server with bots",
          .examples =
              "  sidestep bots http://127.0.0.1:7777 --count 100 --seconds 30\n"
              "  sidestep bots http://127.0.0.1:7777 --count 400 --rooms 50 --transport ws\n"
              "  sidestep bots http://127.0.0.1:7777 --delay-ms 40 --churn-per-second 2 --html "
              "report.html\n"
              "  sidestep bots http://127.0.0.1:7777 --count 8 --script bot.lua --seconds 300\n"
              "  sidestep bots http://127.0.0.1:7777 --count 100 --find-max 5000\n",
          .options = bots_options(flags),
          .run = [] { return run_bots(flags); }};
}

}  // namespace sidestep::cli
