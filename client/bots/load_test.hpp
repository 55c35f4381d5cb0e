#pragma once

#include <functional>
#include <optional>
#include <string>

#include "client/bots/report.hpp"
#include "client/session.hpp"

namespace sidestep::client {

struct LoadOptions {
  std::string url;
  int count = 1;       ///< At least 1.
  double seconds = 0;  ///< Counted from when every bot has joined or failed to.
  std::string world;
  std::optional<int> rooms;  ///< Without it the server fills rooms.
  Transport transport = Transport::kUdp;
  std::string join_key;

  std::function<void(const std::string& line)> progress = [](const std::string&) {};
  /// Asked often. Once it is true the bots leave, and report what they have seen.
  std::function<bool()> interrupted = [] { return false; };
};

/// Runs bots on this thread until they have all left. Throws Error if the URL is bad, or if no
/// Sidestep server answers there.
LoadReport run_load_test(const LoadOptions& options);

}  // namespace sidestep::client
