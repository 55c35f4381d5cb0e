#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace sidestep::cli {

enum class ExitCode { kSuccess = 0, kFailedCheck = 1, kBadInput = 2 };

/// A flag ("--port") or, without the dashes, a positional argument ("FILE").
struct Option {
  const char* name;
  const char* help;
  /// Where the value goes, which must be static. A bool is a flag with no value.
  std::variant<bool*, int*, double*, std::string*, std::optional<int>*, std::optional<std::string>*,
               std::vector<std::string>*>
      target;
  bool required = false;
};

/// A subcommand, described in plain values so that only main.cpp pays for compiling the parser.
struct Command {
  const char* name;
  const char* summary;
  const char* examples;
  std::vector<Option> options;
  /// An exception that escapes is printed, and the program exits with kBadInput.
  ExitCode (*run)();
};

Command new_command();
Command serve_command();
Command test_command();
Command bots_command();
Command scenario_command();
Command map_command();
Command check_command();
Command replay_command();
Command health_command();

}  // namespace sidestep::cli
