#pragma once

#include <functional>

#include "config/settings/settings.hpp"
#include "server/cli/testing/test_report.hpp"

namespace sidestep::cli {

struct TestPlan {
  std::filesystem::path config;
  config::Settings settings;
  std::string filter;  ///< What "FILE: NAME" must contain.
  std::uint64_t seed = 0;
};

/// Runs the tests in order, and tells of each as it ends. A file that does not load counts as one
/// that failed. Throws config::Error if there is no file of tests, or a world does not load.
void run_game_tests(const TestPlan& plan, const std::function<void(TestResult)>& report);

}  // namespace sidestep::cli
