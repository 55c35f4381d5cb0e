#pragma once

#include <cstdint>
#include <string_view>

#include "config/maps/level/properties.hpp"

namespace sidestep::config {

/// An object, mob, turf or area, with the variables set in its braces.
struct DmmAtom {
  Place where;
  std::string_view path;
  Properties variables;
};

/// What one key of the dictionary stands for.
using DmmEntry = std::vector<DmmAtom>;

/// x, y and z count from 1, and y grows up: the last row is the one at `y`.
struct DmmBlock {
  Place where;
  int x = 1;
  int y = 1;
  int z = 1;
  int columns = 0;
  int rows = 0;
  std::vector<std::uint32_t> entries;  ///< Indexes into the dictionary, from the first row on.
};

struct Dmm {
  std::vector<DmmEntry> dictionary;
  std::vector<DmmBlock> blocks;
};

/// Reads the classic layout and TGM. The result points into `source`. Throws Error.
Dmm parse_dmm(const Source& source, Budget& budget);

}  // namespace sidestep::config
