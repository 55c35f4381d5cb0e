#pragma once

#include "config/error.hpp"
#include "sim/core/value.hpp"

// A game's own data, as plain values. Lists count from 1, and an empty one is marked as a list.

namespace sidestep::config {

/// In one file. A value takes some fifty times the memory of the least text that can spell it.
inline constexpr int kMostDataValues = 500'000;

/// Each throws Error, at a place in `file`, for bad syntax and for whatever a value cannot hold.
/// A JSON member that is null is left out. TOML's dates and times become text.
sim::Value parse_json_data(std::string text, const std::string& file);
sim::Value parse_toml_data(std::string_view text, const std::string& file);

/// Adds one to `count`, and throws Error if that is too many.
inline void count_data_value(int& count, const std::string& file) {
  if (++count <= kMostDataValues) return;
  SourcePosition{file}.fail("a data file may hold at most {} values; split it", kMostDataValues);
}

}  // namespace sidestep::config
