#include "client/bots/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

namespace sidestep::client {
namespace {

using Json = nlohmann::ordered_json;

struct JsonMember {
  const char* key;
  Json value;
};

/// As nlohmann's own braces, which are compiled afresh for each length of key.
Json object_of(std::initializer_list<JsonMember> members) {
  Json object;
  for (const auto& [key, value] : members) object[key] = value;
  return object;
}

double to_hundredths(double value) { return std::round(value * 100) / 100; }
double to_thousandths(double value) { return std::round(value * 1000) / 1000; }

Json json_of(const LoadReport::Failures& failures) {
  Json counts = Json::object();
  for (const auto& [code, failure] : failures) counts[code] = failure.count;
  return counts;
}

Json json_of(const Percentiles& times) {
  return object_of(
      {{"p50", times.p50}, {"p90", times.p90}, {"p99", times.p99}, {"max", times.max}});
}

Json json_of(const std::optional<ServerFigures>& server) {
  if (!server) return nullptr;
  return object_of({{"cpu", to_thousandths(server->cpu)},
                    {"memory_mib", to_hundredths(server->memory_mib)},
                    {"receive_ms", to_thousandths(server->receive_ms)},
                    {"simulate_ms", to_thousandths(server->simulate_ms)},
                    {"snapshot_ms", to_thousandths(server->snapshot_ms)},
                    {"late_p99_ms", to_hundredths(server->late_p99_ms)},
                    {"overruns", std::lround(server->overruns)},
                    {"ticks_dropped", std::lround(server->ticks_dropped)}});
}

Json json_of(const LoadSample& sample) {
  return object_of({{"at_seconds", to_hundredths(sample.at_seconds)},
                    {"players", sample.players},
                    {"snapshots_per_client_s", to_hundredths(sample.snapshots_per_client_s)},
                    {"down_bytes_per_client_s", std::lround(sample.down_bytes_per_client_s)},
                    {"input_to_ack_ms", json_of(sample.input_to_ack_ms)},
                    {"snapshot_gap_ms", json_of(sample.snapshot_gap_ms)},
                    {"bots_cpu", to_hundredths(sample.bots_cpu)},
                    {"server", json_of(sample.server)}});
}

Json json_of(const Trial& trial) {
  return object_of({{"count", trial.count},
                    {"held", trial.fault.empty()},
                    {"fault", trial.fault},
                    {"bots_were_bottleneck", trial.bots_were_bottleneck}});
}

std::string text_of(const Percentiles& times) {
  return fmt::format("{:.1f} ms at p50, {:.1f} at p90, {:.1f} at p99, {:.1f} at most", times.p50,
                     times.p90, times.p99, times.max);
}

std::string text_of(const ServerFigures& server) {
  return fmt::format(
      "the server    {:.0f}% of a core, {:.0f} MiB\n"
      "its tick      {:.2f} ms receiving, {:.2f} simulating, {:.2f} on snapshots\n"
      "its lateness  within {:g} ms at p99; {:.0f} overruns, {:.0f} ticks dropped\n",
      server.cpu * 100, server.memory_mib, server.receive_ms, server.simulate_ms,
      server.snapshot_ms, server.late_p99_ms, server.overruns, server.ticks_dropped);
}

std::string text_of_script(const LoadReport& report) {
  std::string text = fmt::format("finished      {} of {}\n", report.finished, report.count);
  if (report.turned_away > 0) text += fmt::format("turned away   {}\n", report.turned_away);
  const char* heading = "counted";
  for (const auto& [name, count] : report.script->counts) {
    text += fmt::format("{:14}{} {}\n", std::exchange(heading, ""), count, name);
  }
  return text;
}

}  // namespace

int LoadReport::most_players() const {
  int most = 0;
  for (const Trial& trial : trials) {
    if (trial.fault.empty()) most = std::max(most, trial.count);
  }
  return most;
}

Json to_json(const LoadReport& report) {
  Json object = object_of(
      {{"count", report.count},
       {"referees", report.referees},
       {"joined", report.joined},
       {"rejoined", report.rejoined},
       {"moves", report.moves},
       {"dropped", report.dropped},
       {"violations", report.violations},
       {"jumps", report.jumps},
       {"hits", report.hits},
       {"seconds", to_hundredths(report.seconds)},
       {"tick_rate", report.tick_rate},
       {"tick_hz", to_hundredths(report.tick_hz)},
       {"snapshot_rate", to_hundredths(report.snapshot_rate)},
       {"snapshots_per_client_s", to_hundredths(report.snapshots_per_client_s)},
       {"least_snapshots_per_client_s", to_hundredths(report.least_snapshots_per_client_s)},
       {"inputs_per_client_s", to_hundredths(report.inputs_per_client_s)},
       {"down_bytes_per_client_s", to_hundredths(report.down_bytes_per_client_s)},
       {"largest_packet_bytes", report.largest_packet_bytes},
       {"join_ms", json_of(report.join_ms)},
       {"input_to_ack_ms", json_of(report.input_to_ack_ms)},
       {"snapshot_gap_ms", json_of(report.snapshot_gap_ms)},
       {"join_failures", json_of(report.join_failures)},
       {"drops", json_of(report.drops)},
       {"server", json_of(report.server)},
       {"bots_cpu", to_hundredths(report.bots_cpu)},
       {"bots_late_p99_ms", report.bots_late_p99_ms},
       {"bots_were_bottleneck", report.bots_were_bottleneck},
       {"unmet", report.unmet},
       {"timeline", Json::array()}});
  for (const LoadSample& sample : report.timeline) object["timeline"].push_back(json_of(sample));
  if (report.script) {
    object["finished"] = report.finished;
    object["turned_away"] = report.turned_away;
    object["counts"] = report.script->counts;
    object["script_error"] = report.script_failed() ? Json(report.script->error) : Json();
  }
  if (!report.trials.empty()) object["most_players"] = report.most_players();
  for (const Trial& trial : report.trials) object["trials"].push_back(json_of(trial));
  return object;
}

std::string to_json_line(const LoadReport& report) {
  return to_json(report).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string to_text(const LoadReport& report) {
  std::string text =
      report.trials.empty() ? "" : fmt::format("most players  {}\n", report.most_players());
  text += fmt::format(
      "joined        {} of {}{}\n"
      "dropped       {}\n"
      "violations    {}, as {} referees saw it\n"
      "played        {} jumps, {} hits\n"
      "measured      {:.1f} s\n"
      "tick rate     {:.2f} Hz\n"
      "per client    {:.1f} snapshots/s ({:.1f} at least), {:.0f} bytes/s down, {:.1f} inputs/s\n"
      "join time     {}\n"
      "input to ack  {}\n"
      "snapshot gap  {}\n",
      report.joined, report.count,
      report.rejoined > 0 ? fmt::format(", and {} in place of others", report.rejoined) : "",
      report.dropped, report.violations, report.referees, report.jumps, report.hits, report.seconds,
      report.tick_hz, report.snapshots_per_client_s, report.least_snapshots_per_client_s,
      report.down_bytes_per_client_s, report.inputs_per_client_s, text_of(report.join_ms),
      text_of(report.input_to_ack_ms), text_of(report.snapshot_gap_ms));
  if (report.moves > 0) text += fmt::format("moves         {} to other rooms\n", report.moves);
  if (report.script) text += text_of_script(report);
  if (report.server) text += text_of(*report.server);
  return text + fmt::format("the bots      {:.0f}% of a core, {:.1f} ms late at p99",
                            report.bots_cpu * 100, report.bots_late_p99_ms);
}

std::string to_text(const LoadSample& sample) {
  return fmt::format(
      "{:.0f} s: {} playing, {:.1f} snapshots/s, ack p99 {:.0f} ms, bots {:.0f}%{}",
      sample.at_seconds, sample.players, sample.snapshots_per_client_s, sample.input_to_ack_ms.p99,
      sample.bots_cpu * 100,
      sample.server ? fmt::format(", server {:.0f}%", sample.server->cpu * 100) : "");
}

std::string to_text(const Trial& trial) {
  return fmt::format("{} bots: {}{}", trial.count,
                     trial.fault.empty() ? "held" : "not held: " + trial.fault,
                     trial.bots_were_bottleneck ? " (the bots could not keep up)" : "");
}

std::vector<std::string> complaints(const LoadReport& report) {
  std::vector<std::string> lines;
  const auto explain = [&](const LoadReport::Failures& failures, const char* what) {
    for (const auto& [code, failure] : failures) {
      lines.push_back(fmt::format("{} {} ({}): {}", failure.count, what, code, failure.example));
    }
  };
  if (report.script_failed()) lines.push_back(report.script->error);
  explain(report.join_failures, "could not join");
  explain(report.drops, "dropped");
  for (const std::string& unmet : report.unmet) lines.push_back("required " + unmet);
  if (report.bots_were_bottleneck ||
      std::ranges::any_of(report.trials, &Trial::bots_were_bottleneck)) {
    lines.emplace_back(
        "warning: the bots could not keep up, so these figures understate the server; give them a "
        "core of their own, or split them over several processes");
  }
  return lines;
}

}  // namespace sidestep::client
