#pragma once

#include <span>
#include <string>

#include "sim/core/value.hpp"

namespace sidestep::config {

/// Sets `table.a.b` for the path a, b, making tables on the way. A step such as "2" is that number.
/// False, with nothing changed, if the tables would nest too deep.
[[nodiscard]] bool set_nested(sim::Table& table, std::span<const std::string> path,
                              sim::Value value);

}  // namespace sidestep::config
