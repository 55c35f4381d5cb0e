#pragma once

#include <vector>

#include "server/cli/command.hpp"

namespace sidestep::cli {

Command new_command();
Command serve_command();
Command bots_command();
Command scenario_command();
Command map_command();
Command check_command();
Command replay_command();
Command health_command();

/// Every subcommand, in the order that `--help` lists them.
std::vector<Command> commands();

}  // namespace sidestep::cli
