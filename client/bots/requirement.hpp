#pragma once

#include <optional>
#include <string>

#include "client/bots/report.hpp"

namespace sidestep::client {

/// A bound on one number of the JSON report, such as "input_to_ack_ms.p99<=80".
class Requirement {
 public:
  /// Throws std::invalid_argument, saying what is wrong with the text.
  explicit Requirement(const std::string& text);

  [[nodiscard]] bool needs_server_figures() const { return key_.starts_with("server."); }
  /// Nothing if the report meets it; otherwise the requirement and what was found.
  [[nodiscard]] std::optional<std::string> fault_in(const LoadReport& report) const;

 private:
  std::string key_;
  std::string relation_;
  double bound_ = 0;
};

}  // namespace sidestep::client
