#pragma once

#include <optional>

#include "sim/core/value.hpp"

namespace sidestep::server {

/// A table whose keys are 1 to n is an array, and any other is an object. NaN and the infinities
/// become null.
std::string to_json(const sim::Value& value);

/// Arrays count from 1. Nil for what is not JSON, or is nested past `sim::kMaxValueDepth`.
sim::Value from_json(std::string_view text);

/// For saves and transfers, whose values must come back as they were. In an object, the integer key
/// 7 is "[7]", and a string that looks like that gets one more "[".
std::string to_exact_json(const sim::Value& value);

/// Nothing for what is not JSON, or is nested past `sim::kMaxValueDepth`.
std::optional<sim::Value> from_exact_json(std::string_view text);

}  // namespace sidestep::server
