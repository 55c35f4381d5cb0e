#include "client/bots/server_watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>

namespace sidestep::client {
namespace {

double sample_of(const Scrape& scrape, std::string_view name) {
  const auto found = scrape.values.find(name);
  return found == scrape.values.end() ? 0 : found->second;
}

/// The upper bound of the bucket that holds the 99th percentile, or the largest bound there is.
double lateness_p99_seconds(const Scrape& from, const Scrape& to) {
  constexpr std::string_view kBucket = "sidestep_tick_lateness_seconds_bucket{le=\"";
  std::map<double, double> counts;
  for (const auto& [name, count] : to.values) {
    if (!name.starts_with(kBucket)) continue;
    counts[std::strtod(name.c_str() + kBucket.size(), nullptr)] = count - sample_of(from, name);
  }
  double bound = 0;
  for (const auto& [upper, count] : counts) {
    if (std::isfinite(upper)) bound = upper;
    if (count >= counts.rbegin()->second * 0.99) break;
  }
  return bound;
}

}  // namespace

Scrape read_scrape(std::string_view text, protocol::Time at) {
  Scrape result{at};
  std::istringstream lines{std::string{text}};
  for (std::string line; std::getline(lines, line);) {
    const std::size_t space = line.rfind(' ');
    if (line.starts_with('#') || space == std::string::npos) continue;
    const double value = std::strtod(line.c_str() + space, nullptr);
    if (std::isfinite(value)) result.values[line.substr(0, space)] = value;
  }
  return result;
}

void scrape(Io& io, protocol::Url url, const std::function<void(const Scrape&)>& done,
            const OnError& failed) {
  if (!url.target.ends_with("/metrics")) url.target += "/metrics";
  const auto read = [done, server = to_string(url.place)](const HttpResponse& response) {
    const Scrape metrics = read_scrape(response.body, clock_now());
    if (metrics.values.contains("sidestep_ticks_total")) return done(metrics);
    throw Error{"bad_response", server + " has no Sidestep metrics; give the admin port"};
  };
  io.fetch({url}, read, failed);
}

ServerFigures figures_between(const Scrape& from, const Scrape& to) {
  const auto rise = [&](std::string_view name) {
    return sample_of(to, name) - sample_of(from, name);
  };
  const double ticks = std::max(rise("sidestep_tick_lateness_seconds_count"), 1.0);
  const auto phase_ms = [&](const char* phase) {
    return rise(fmt::format("sidestep_tick_phase_seconds_sum{{phase=\"{}\"}}", phase)) * 1000 /
           ticks;
  };
  const double seconds = std::chrono::duration<double>(to.at - from.at).count();
  return {.cpu = seconds > 0 ? rise("process_cpu_seconds_total") / seconds : 0,
          .memory_mib = sample_of(to, "process_resident_memory_bytes") / (1 << 20),
          .receive_ms = phase_ms("receive"),
          .simulate_ms = phase_ms("simulate"),
          .snapshot_ms = phase_ms("snapshot"),
          .late_p99_ms = lateness_p99_seconds(from, to) * 1000,
          .overruns = rise("sidestep_tick_overruns_total"),
          .ticks_dropped = rise("sidestep_ticks_dropped_total")};
}

}  // namespace sidestep::client
