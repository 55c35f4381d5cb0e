#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

// The result of a load test. docs/load-testing.md defines each figure.
namespace sidestep::client {

struct Percentiles {
  double p50 = 0;
  double p90 = 0;
  double p99 = 0;
  double max = 0;
};

/// What the server says of itself. The phases are means for one tick of one room.
struct ServerFigures {
  double cpu = 0;  ///< In cores.
  double memory_mib = 0;
  double receive_ms = 0;
  double simulate_ms = 0;
  double snapshot_ms = 0;
  double late_p99_ms = 0;
  double overruns = 0;
  double ticks_dropped = 0;
};

/// One second of the run.
struct LoadSample {
  double at_seconds = 0;
  int players = 0;
  double snapshots_per_client_s = 0;
  double down_bytes_per_client_s = 0;
  Percentiles input_to_ack_ms;
  Percentiles snapshot_gap_ms;
  double bots_cpu = 0;
  std::optional<ServerFigures> server;
};

/// One run of a search for the most players.
struct Trial {
  int count = 0;
  std::string fault;  ///< Empty if the server held them.
  bool bots_were_bottleneck = false;
};

/// What a script has to say of a run.
struct ScriptResults {
  std::map<std::string, std::int64_t> counts;
  std::string error;  ///< The first, with its file and line. Empty if there was none.
};

struct LoadReport {
  struct Failure {
    int count = 0;
    std::string example;  ///< The first one's message.
  };
  using Failures = std::map<std::string, Failure>;  ///< By code.

  int count = 0;
  int referees = 0;
  int joined = 0;
  int rejoined = 0;
  int moves = 0;  ///< Transfers that bots have followed into another room.
  int dropped = 0;
  std::uint64_t violations = 0;
  std::uint64_t jumps = 0;
  std::uint64_t hits = 0;
  Failures join_failures;
  Failures drops;

  std::optional<ScriptResults> script;
  int finished = 0;
  int turned_away = 0;  ///< Bots that the game refused, as their script expected.

  double seconds = 0;
  int tick_rate = 0;
  double tick_hz = 0;
  double snapshot_rate = 0;
  double snapshots_per_client_s = 0;
  double least_snapshots_per_client_s = 0;
  double inputs_per_client_s = 0;
  double down_bytes_per_client_s = 0;
  std::uint64_t largest_packet_bytes = 0;
  Percentiles join_ms;
  Percentiles input_to_ack_ms;
  Percentiles snapshot_gap_ms;
  std::optional<ServerFigures> server;

  double bots_cpu = 0;  ///< In cores.
  double bots_late_p99_ms = 0;
  bool bots_were_bottleneck = false;

  std::vector<LoadSample> timeline;
  std::vector<std::string> unmet;  ///< Requirements, each with the figure that was found.
  std::vector<Trial> trials;       ///< Of a search; the rest is then its best run.

  [[nodiscard]] bool passed() const {
    return joined + turned_away >= count && join_failures.empty() && dropped == 0 &&
           violations == 0 && unmet.empty() && !script_failed() &&
           (trials.empty() || most_players() > 0);
  }
  [[nodiscard]] bool script_failed() const { return script && !script->error.empty(); }
  /// The largest trial that held; 0 if none did.
  [[nodiscard]] int most_players() const;
};

nlohmann::ordered_json to_json(const LoadReport& report);
std::string to_json_line(const LoadReport& report);
std::string to_text(const LoadReport& report);
/// One short line each.
std::string to_text(const LoadSample& sample);
std::string to_text(const Trial& trial);
/// What went wrong, and what makes the figures less than they seem: a line each.
std::vector<std::string> complaints(const LoadReport& report);
/// A page that needs no other file and no script. `title` may be any text.
std::string to_html(const LoadReport& report, const std::string& title);

/// A bound on one number of the JSON report, such as "input_to_ack_ms.p99<=80".
class Requirement {
 public:
  /// Throws std::invalid_argument, saying what is wrong with the text.
  explicit Requirement(const std::string& text);

  [[nodiscard]] bool needs_server_figures() const { return key_.starts_with("server."); }
  [[nodiscard]] bool needs_script() const;
  /// Nothing if the report meets it; otherwise the requirement and what was found.
  [[nodiscard]] std::optional<std::string> fault_in(const LoadReport& report) const;

 private:
  std::string key_;
  std::string relation_;
  double bound_ = 0;
};

}  // namespace sidestep::client
