#pragma once

#include <functional>
#include <optional>
#include <string>

#include "config/scenario/scenario.hpp"

namespace sidestep::config {

/// Runs the actions in a fresh world, and hands each result to `print` as one line of JSON.
/// Stops at the first that was not expected, and returns a report that shows both.
/// Throws Error if an entity is too large, or if the rules set off too much work.
std::optional<std::string> run_scenario(const Scenario& scenario,
                                        const std::function<void(const std::string&)>& print);

}  // namespace sidestep::config
