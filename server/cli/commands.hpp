#pragma once

#include <vector>

#include "server/cli/command.hpp"

namespace sidestep::cli {

/// Every subcommand, in the order that `--help` lists them.
std::vector<Command> commands();

}  // namespace sidestep::cli
