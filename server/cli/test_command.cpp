#include <algorithm>
#include <fstream>
#include <system_error>

#include "config/files/read_text.hpp"
#include "config/settings/load_settings.hpp"
#include "server/cli/command.hpp"
#include "server/cli/testing/test_runner.hpp"

namespace sidestep::cli {
namespace {

struct TestFlags {
  std::string config = "builtin:sidestep.toml";
  std::string filter;
  int seed = 1;
  std::optional<std::string> junit;
};

void write_junit_file(const std::string& path, const std::string& xml) {
  if (std::ofstream{path, std::ios::binary} << xml << std::flush) return;
  config::SourcePosition{"--junit"}.fail("cannot write '{}': {}", path,
                                         std::generic_category().message(errno));
}

ExitCode run_test_command(const TestFlags& flags) {
  if (flags.seed < 0) config::SourcePosition{"--seed"}.fail("it must not be negative");
  const TestPlan plan{.config = config::resolve({}, flags.config),
                      .settings = config::load_settings({.config = flags.config}),
                      .filter = flags.filter,
                      .seed = static_cast<std::uint64_t>(flags.seed)};
  std::vector<TestResult> results;
  run_game_tests(plan, [&](TestResult result) {
    fmt::print("{}", text_of(result));
    std::fflush(stdout);
    if (result.failure.empty()) result.printed.clear();
    results.push_back(std::move(result));
  });
  if (results.empty() && flags.filter.empty()) {
    config::SourcePosition{flags.config}.fail("there are no tests: each file's table is empty");
  }
  if (results.empty()) {
    config::SourcePosition{"--filter"}.fail("no test's file or name has '{}'", flags.filter);
  }
  const auto passed = std::ranges::count(results, std::string{}, &TestResult::failure);
  const auto failed = std::ssize(results) - passed;
  fmt::print("\n{} passed, {} failed (seed {})\n", passed, failed, flags.seed);
  if (flags.junit) write_junit_file(*flags.junit, junit_of(results));
  return failed == 0 ? ExitCode::kSuccess : ExitCode::kFailedCheck;
}

}  // namespace

Command test_command() {
  static TestFlags flags;
  return {
      .name = "test",
      .summary = "Run a game's tests: each tests/*_test.lua beside its settings",
      .examples =
          "  sidestep test game.toml\n"
          "  sidestep test game.toml --filter coin --seed 7\n"
          "  sidestep test game.toml --junit results.xml",
      .options = {{"CONFIG", "A TOML file; without one, the built-in worlds", &flags.config},
                  {"--filter", "Run only the tests whose file or name has this", &flags.filter},
                  {"--seed", "For the rooms and math.random; 1 by default", &flags.seed},
                  {"--junit", "Also write the results to this file, as JUnit XML", &flags.junit}},
      .run = [] { return run_test_command(flags); }};
}

}  // namespace sidestep::cli
