#include <iostream>

#include "config/files/read_text.hpp"
#include "config/scenario/scenario.hpp"
#include "server/cli/command.hpp"

namespace sidestep::cli {
namespace {

ExitCode run_scenario_files(const std::vector<std::string>& files) {
  const auto print = [](const std::string& line) { std::cout << line << '\n'; };
  for (const std::string& file : files) {
    if (const auto difference = config::run_scenario(config::resolve({}, file), print)) {
      std::cerr << *difference << '\n';
      return ExitCode::kFailedCheck;
    }
  }
  return ExitCode::kSuccess;
}

}  // namespace

Command scenario_command() {
  static std::vector<std::string> files;
  return {.name = "scenario",
          .summary = "Run moves on a small world or a WAD's level, and check what comes of them",
          .examples = "  sidestep scenario push-a-crate.json ramps.json",
          .options = {{"FILE", "Scenario files, in JSON", &files, true}},
          .run = [] { return run_scenario_files(files); }};
}

}  // namespace sidestep::cli
