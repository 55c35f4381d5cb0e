#include "server/cli/commands.hpp"

namespace sidestep::cli {

std::vector<Command> commands() {
  std::vector<Command> all;
  all.push_back(new_command());
  all.push_back(serve_command());
  all.push_back(bots_command());
  all.push_back(scenario_command());
  all.push_back(map_command());
  all.push_back(check_command());
  all.push_back(replay_command());
  all.push_back(health_command());
  return all;
}

}  // namespace sidestep::cli
