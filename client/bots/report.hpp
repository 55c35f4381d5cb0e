#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace sidestep::client {

/// The result of a load test. docs/load-testing.md defines each figure.
struct LoadReport {
  struct Failure {
    int count = 0;
    std::string example;  ///< The first one's message.
  };
  using Failures = std::map<std::string, Failure>;  ///< By code.

  int count = 0;
  int joined = 0;
  int dropped = 0;
  std::uint64_t violations = 0;
  std::uint64_t jumps = 0;
  std::uint64_t hits = 0;
  Failures join_failures;
  Failures drops;

  double seconds = 0;
  double tick_hz = 0;
  double snapshots_per_client_s = 0;
  double inputs_per_client_s = 0;
  double down_bytes_per_client_s = 0;
  double input_to_ack_p50_ms = 0;
  double input_to_ack_p99_ms = 0;

  double bots_cpu = 0;  ///< In cores.
  double bots_late_p99_ms = 0;
  bool bots_were_bottleneck = false;

  [[nodiscard]] bool passed() const { return joined == count && dropped == 0 && violations == 0; }
};

/// One line.
std::string to_json(const LoadReport& report);
std::string to_text(const LoadReport& report);

}  // namespace sidestep::client
