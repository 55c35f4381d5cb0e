#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace sidestep::cli {

enum class ExitCode { kSuccess = 0, kFailedCheck = 1, kBadInput = 2 };

/// A flag ("--port") or, without the dashes, a positional argument ("FILE").
struct Option {
  std::string name;
  std::string help;
  /// Where the value goes; `Command::run` keeps it alive. A bool is a flag with no value.
  std::variant<bool*, int*, double*, std::string*, std::optional<int>*, std::optional<std::string>*,
               std::vector<std::string>*>
      target;
  bool required = false;
};

/// A subcommand, described in plain values so that only main.cpp pays for compiling the parser.
struct Command {
  std::string name;
  std::string summary;
  std::string examples;
  std::vector<Option> options;
  /// An exception that escapes is printed, and the program exits with kBadInput.
  std::function<ExitCode()> run;
};

Command new_command();
Command serve_command();
Command bots_command();
Command scenario_command();
Command map_command();
Command check_command();
Command replay_command();
Command health_command();

}  // namespace sidestep::cli
