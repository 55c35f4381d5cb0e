#pragma once

#include <functional>
#include <optional>

#include "client/bots/report.hpp"

namespace sidestep::client {

struct Search {
  int first = 1;    ///< The count to start from.
  int most = 1;     ///< No trial is larger.
  double loss = 0;  ///< The share of snapshots that the bots lose on purpose.
  /// Runs a load test. Nothing if it was cut short, which ends the search.
  std::function<std::optional<LoadReport>(int count)> run;
  std::function<void(const Trial&)> progress = [](const Trial&) {};
};

/// Doubles the count until the server does not hold it, then halves the gap until that is within a
/// twentieth. Gives the largest run that held, or else the last, with all the trials.
LoadReport find_max(const Search& search);

}  // namespace sidestep::client
