#pragma once

#include <optional>
#include <string>

#include "config/settings/settings.hpp"
#include "server/core/metrics.hpp"
#include "server/lobby/directory.hpp"
#include "server/store/events.hpp"

namespace sidestep::server {

struct ServerReadings {
  std::vector<const Metrics*> threads;
  LobbyCounts counts;
  int workers = 0;
  int connections = 0;  ///< On the public TCP port.
  bool responsive = true;
  bool draining = false;
  std::optional<bool> store_up;  ///< Nothing without a store.
  EventCounts events;
};

/// Prometheus's text format. Every series is there from the start, so their number never grows.
std::string metrics_text(const ServerReadings& readings, const config::Limits& limits);

}  // namespace sidestep::server
