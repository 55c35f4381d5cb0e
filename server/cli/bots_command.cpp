#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <system_error>

#include "client/bots/find_max.hpp"
#include "client/bots/load_test.hpp"
#include "client/bots/requirement.hpp"
#include "client/native/seat.hpp"
#include "server/cli/bots_flags.hpp"
#include "server/cli/commands.hpp"
#include "server/operations/descriptors.hpp"

namespace sidestep::cli {
namespace {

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
  client::LoadOptions options = flags.checked();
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
  constexpr auto kMendText = nlohmann::ordered_json::error_handler_t::replace;
  std::cout << (flags.json ? to_json(report).dump(-1, ' ', false, kMendText) : to_text(report))
            << '\n';
  if (!flags.html.empty()) {
    write_page(flags.html, to_html(report, "Load test of " + options.url), std::ios::trunc);
  }
  return report.passed() ? ExitCode::kSuccess : ExitCode::kFailedCheck;
}

}  // namespace

Command bots_command() {
  const auto flags = std::make_shared<BotsFlags>();
  return {.name = "bots",
          .summary = "Load-test a server with bots",
          .examples =
              "  sidestep bots http://127.0.0.1:7777 --count 100 --seconds 30\n"
              "  sidestep bots http://127.0.0.1:7777 --count 400 --rooms 50 --transport ws\n"
              "  sidestep bots http://127.0.0.1:7777 --delay-ms 40 --churn-per-second 2 --html "
              "report.html\n"
              "  sidestep bots http://127.0.0.1:7777 --count 100 --find-max 5000\n",
          .options = flags->options(),
          .run = [flags] { return run_bots(*flags); }};
}

}  // namespace sidestep::cli
