#pragma once

#include "sim/core/value.hpp"

namespace sidestep::server {

/// A table whose keys are 1 to n is an array, and any other is an object. NaN and the infinities
/// become null.
std::string to_json(const sim::Value& value);

/// Arrays count from 1. Nil for what is not JSON, or is nested past `sim::kMaxValueDepth`.
sim::Value from_json(std::string_view text);

}  // namespace sidestep::server
