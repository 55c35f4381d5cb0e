#pragma once

#include <span>
#include <string>
#include <vector>

namespace sidestep::cli {

/// Any of its text may hold any bytes.
struct TestResult {
  std::string file;
  std::string name;
  std::string failure;  ///< Empty if it passed. It may have several lines.
  std::vector<std::string> printed;
  double seconds = 0;
};

/// Whole lines, which cannot steer a terminal.
std::string text_of(const TestResult& result);

/// JUnit XML, with a suite for each file. The results of one file must be together.
std::string junit_of(std::span<const TestResult> results);

}  // namespace sidestep::cli
