#pragma once

#include "client/bots/bot_script.hpp"
#include "client/bots/tactics.hpp"
#include "client/native/packet_socket.hpp"

namespace sidestep::client {

/// docs/load-testing.md explains each.
struct LoadOptions {
  std::string url;
  std::string admin_url;  ///< Without it the report has none of the server's own figures.
  std::string join_key;
  std::string world;
  std::string join_options;  ///< JSON, or nothing.
  std::string room;          ///< The one room that all join, if there are no `rooms`.
  std::optional<int> rooms;  ///< Without either the server fills rooms.
  Transport transport = Transport::kUdp;
  bool plain = false;

  int count = 1;       ///< At least 1.
  int referees = 100;  ///< At least 1. See `BotOptions::referee`.
  double seconds = 0;  ///< Counted from when every bot has joined or failed to.
  double ramp_seconds = 0;
  double churn_per_second = 0;
  BotBehaviour behaviour = BotBehaviour::kPlay;
  BotScript* script = nullptr;  ///< Plays in place of `behaviour`. Each run needs a new one.
  NetworkFaults faults;
  int seed = 1;

  std::function<void(const std::string& line)> progress = [](const std::string&) {};
  std::function<void(const LoadSample&)> each_second = [](const LoadSample&) {};
  /// Asked often. Once it is true the bots leave, and report what they have seen.
  std::function<bool()> interrupted = [] { return false; };
};

/// Runs bots on this thread until they have all left. Throws Error if a URL is bad, or if no
/// Sidestep server answers there.
LoadReport run_load_test(const LoadOptions& options);

struct Search {
  int first = 1;    ///< The count to start from.
  int most = 1;     ///< No trial is larger.
  double loss = 0;  ///< The share of snapshots that the bots lose on purpose.
  /// Runs a load test. Nothing if it was cut short, which ends the search.
  std::function<std::optional<LoadReport>(int count)> run;
  std::function<void(const Trial&)> progress = [](const Trial&) {};
};

/// Doubles the count until the server does not hold it, then halves the gap until that is within a
/// twentieth. Gives the largest run that held, or else the last, with all the trials. A script that
/// fails ends the search with that run.
LoadReport find_max(const Search& search);

}  // namespace sidestep::client
