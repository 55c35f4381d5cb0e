#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "client/bots/load_test.hpp"

namespace sidestep::client {
namespace {

/// Of the snapshots that the server means to send, the share that must arrive.
constexpr double kSnapshotsNeeded = 0.97;

/// Empty if the server held the load.
std::string fault_of(const LoadReport& report, double loss) {
  if (report.script_failed()) return "the script failed";
  if (!report.join_failures.empty()) return report.join_failures.begin()->second.example;
  if (!report.drops.empty()) return report.drops.begin()->second.example;
  if (!report.unmet.empty()) return report.unmet.front();
  if (report.violations > 0) return fmt::format("{} violations", report.violations);
  const double needed = report.snapshot_rate * (1 - loss) * kSnapshotsNeeded;
  if (report.snapshots_per_client_s > 0 && report.snapshots_per_client_s >= needed) return {};
  return fmt::format("{:.1f} snapshots a second of {:g}", report.snapshots_per_client_s,
                     report.snapshot_rate);
}

}  // namespace

LoadReport find_max(const Search& search) {
  LoadReport best{.count = search.first};
  std::vector<Trial> trials;
  int held = 0;
  std::optional<int> failed;
  for (int count = search.first; count > held;) {
    std::optional<LoadReport> report = search.run(count);
    if (!report) break;
    trials.push_back({count, fault_of(*report, search.loss), report->bots_were_bottleneck});
    search.progress(trials.back());
    const bool holds = trials.back().fault.empty();
    if (holds || held == 0 || report->script_failed()) best = std::move(*report);
    if (best.script_failed()) break;
    if (holds) {
      held = count;
    } else {
      failed = count;
    }
    if (failed && *failed - held <= held / 20) break;
    count = failed ? (held + *failed) / 2 : std::min(2 * held, search.most);
  }
  best.trials = std::move(trials);
  return best;
}

}  // namespace sidestep::client
