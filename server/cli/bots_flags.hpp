#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/bots/load_test.hpp"
#include "server/cli/command.hpp"

namespace sidestep::cli {

/// The command line of `sidestep bots`, as it was typed.
struct BotsFlags {
  client::LoadOptions load{.count = 10, .seconds = 10};
  std::string transport = "udp";
  std::string behaviour = "play";
  double delay_ms = 0;
  double jitter_ms = 0;
  double loss_percent = 0;
  std::vector<std::string> requirements;
  std::optional<int> find_max;
  std::string html;
  bool json = false;

  /// They point into this.
  std::vector<Option> options();
  /// Throws std::invalid_argument, naming the flag that is out of range.
  [[nodiscard]] client::LoadOptions checked() const;
};

}  // namespace sidestep::cli
