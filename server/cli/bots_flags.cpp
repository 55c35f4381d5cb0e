#include "server/cli/bots_flags.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <map>
#include <stdexcept>

namespace sidestep::cli {
namespace {

constexpr int kMaxBots = 60000;  // Each needs a local port.
constexpr int kLongestRunSeconds = 7 * 24 * 3600;

void check_range(const char* flag, double value, int least, int most) {
  if (value >= least && value <= most) return;
  throw std::invalid_argument{fmt::format("{} must be from {} to {}", flag, least, most)};
}

client::BotBehaviour behaviour_named(const std::string& name) {
  using enum client::BotBehaviour;
  const std::map<std::string, client::BotBehaviour> all{
      {"play", kPlay}, {"wander", kWander}, {"crowd", kCrowd}, {"fight", kFight}, {"idle", kIdle}};
  if (all.contains(name)) return all.at(name);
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

}  // namespace

std::vector<Option> BotsFlags::options() {
  return {
      {"URL", "The server, such as http://127.0.0.1:7777", &load.url, true},
      {"--count", "How many bots, over all rooms (default 10)", &load.count},
      {"--seconds", "How long to play once all have joined (default 10)", &load.seconds},
      {"--world", "The world to join (default: the server's choice)", &load.world},
      {"--rooms", "Spread the bots over this many rooms (default: fill rooms)", &load.rooms},
      {"--transport", "udp (default) or ws", &transport},
      {"--join-key", "The server's join key (default: SIDESTEP_JOIN_KEY)", &load.join_key},
      {"--ramp-seconds", "Spread the joins over this long (default 0)", &load.ramp_seconds},
      {"--churn-per-second", "Replace this many bots each second (default 0)",
       &load.churn_per_second},
      {"--behaviour", "play (default), wander, crowd, fight or idle", &behaviour},
      {"--delay-ms", "Hold every packet this long, in each direction", &delay_ms},
      {"--jitter-ms", "And up to this much longer, at random", &jitter_ms},
      {"--loss-percent", "Lose this share of packets in each direction (UDP)", &loss_percent},
      {"--seed", "Of the bots' choices and the faults (default 1)", &load.seed},
      {"--referees", "How many bots check and time every snapshot (default 100)", &load.referees},
      {"--admin-url", "The server's admin URL, to report its own figures", &load.admin_url},
      {"--require", "Exit 1 unless, say, 'input_to_ack_ms.p99<=80'; repeatable", &requirements},
      {"--find-max", "Find the most bots that it holds, from --count up to this", &find_max},
      {"--html", "Also write a report with plots to this file", &html},
      {"--json", "Print the report as JSON", &json}};
}

client::LoadOptions BotsFlags::checked() const {
  client::LoadOptions result = load;
  check_range("--count", load.count, 1, kMaxBots);
  check_range("--referees", load.referees, 1, kMaxBots);
  check_range("--seconds", load.seconds, 0, kLongestRunSeconds);
  if (load.seconds == 0) throw std::invalid_argument{"--seconds must be more than 0"};
  check_range("--ramp-seconds", load.ramp_seconds, 0, kLongestRunSeconds);
  check_range("--churn-per-second", load.churn_per_second, 0, kMaxBots);
  if (find_max) check_range("--find-max", *find_max, load.count, kMaxBots);
  if (load.rooms && (*load.rooms < 1 || *load.rooms > load.count)) {
    throw std::invalid_argument{"--rooms must be from 1 to --count, which is the total of bots"};
  }
  if (transport != "udp" && transport != "ws" && transport != "websocket") {
    throw std::invalid_argument{"--transport must be udp or ws"};
  }
  if (transport != "udp") result.transport = client::Transport::kWebSocket;
  result.behaviour = behaviour_named(behaviour);
  result.faults = faults_from(*this);
  if (const char* key = std::getenv("SIDESTEP_JOIN_KEY"); key && result.join_key.empty()) {
    result.join_key = key;
  }
  return result;
}

}  // namespace sidestep::cli
