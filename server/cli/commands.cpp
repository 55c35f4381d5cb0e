#include "server/cli/commands.hpp"

namespace sidestep::cli {

std::vector<Command> commands() {
  std::vector<Command> all;
  return all;
}

}  // namespace sidestep::cli
