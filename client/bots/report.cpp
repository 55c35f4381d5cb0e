#include "client/bots/report.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace sidestep::client {
namespace {

double to_hundredths(double value) { return std::round(value * 100) / 100; }

nlohmann::ordered_json counts_of(const LoadReport::Failures& failures) {
  auto counts = nlohmann::ordered_json::object();
  for (const auto& [code, failure] : failures) counts[code] = failure.count;
  return counts;
}

}  // namespace

std::string to_json(const LoadReport& report) {
  const nlohmann::ordered_json object{
      {"count", report.count},
      {"joined", report.joined},
      {"dropped", report.dropped},
      {"violations", report.violations},
      {"jumps", report.jumps},
      {"hits", report.hits},
      {"seconds", to_hundredths(report.seconds)},
      {"tick_hz", to_hundredths(report.tick_hz)},
      {"snapshots_per_client_s", to_hundredths(report.snapshots_per_client_s)},
      {"inputs_per_client_s", to_hundredths(report.inputs_per_client_s)},
      {"down_bytes_per_client_s", to_hundredths(report.down_bytes_per_client_s)},
      {"input_to_ack_ms",
       {{"p50", report.input_to_ack_p50_ms}, {"p99", report.input_to_ack_p99_ms}}},
      {"join_failures", counts_of(report.join_failures)},
      {"drops", counts_of(report.drops)},
      {"bots_cpu", to_hundredths(report.bots_cpu)},
      {"bots_late_p99_ms", report.bots_late_p99_ms},
      {"bots_were_bottleneck", report.bots_were_bottleneck}};
  return object.dump();
}

std::string to_text(const LoadReport& report) {
  return fmt::format(
      "joined        {} of {}\n"
      "dropped       {}\n"
      "violations    {}\n"
      "played        {} jumps, {} hits\n"
      "measured      {:.1f} s\n"
      "tick rate     {:.2f} Hz\n"
      "per client    {:.1f} snapshots/s, {:.0f} bytes/s down, {:.1f} inputs/s\n"
      "input to ack  {:.1f} ms at p50, {:.1f} ms at p99\n"
      "the bots      {:.0f}% of a core, {:.1f} ms late at p99",
      report.joined, report.count, report.dropped, report.violations, report.jumps, report.hits,
      report.seconds, report.tick_hz, report.snapshots_per_client_s, report.down_bytes_per_client_s,
      report.inputs_per_client_s, report.input_to_ack_p50_ms, report.input_to_ack_p99_ms,
      report.bots_cpu * 100, report.bots_late_p99_ms);
}

}  // namespace sidestep::client
