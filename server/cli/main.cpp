#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <type_traits>

#include "server/cli/command.hpp"

namespace sidestep::cli {
namespace {

void add_option(CLI::App& parser, const Option& option) {
  std::visit(
      [&]<class Value>(Value* target) {
        if constexpr (std::is_same_v<Value, bool>) {
          parser.add_flag(option.name, *target, option.help);
        } else {
          CLI::Option* added = parser.add_option(option.name, *target, option.help);
          added->required(option.required);
          // A repeatable flag takes one value each time, so it cannot swallow a file name.
          if (option.name[0] == '-') added->allow_extra_args(false);
        }
      },
      option.target);
}

ExitCode run(int argc, char** argv) {
  CLI::App app{"An authoritative server for 2D and 2.5D multiplayer games.", "sidestep"};
  app.set_version_flag("--version", "sidestep " SIDESTEP_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Examples:\n"
      "  sidestep serve           host the built-in worlds at http://127.0.0.1:7777\n"
      "  sidestep new my-game     start a game of your own\n"
      "  sidestep bots --help     see a command's flags and examples");
  // In the order that `--help` lists them.
  const std::vector<Command> all{new_command(),   serve_command(),    test_command(),
                                 bots_command(),  scenario_command(), map_command(),
                                 check_command(), replay_command(),   health_command()};
  for (const Command& command : all) {
    CLI::App* parser = app.add_subcommand(command.name, command.summary);
    parser->footer(std::string{"Examples:\n"} + command.examples);
    for (const Option& option : command.options) add_option(*parser, option);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::kSuccess : ExitCode::kBadInput;
  }
  for (const Command& command : all) {
    if (app.got_subcommand(command.name)) return command.run();
  }
  std::cerr << app.help();
  return ExitCode::kBadInput;
}

}  // namespace
}  // namespace sidestep::cli

int main(int argc, char** argv) {
  try {
    return static_cast<int>(sidestep::cli::run(argc, argv));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return static_cast<int>(sidestep::cli::ExitCode::kBadInput);
  }
}
