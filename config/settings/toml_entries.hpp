#pragma once

#include <filesystem>
#include <vector>

#include "config/settings/setting.hpp"

namespace sidestep::config {

/// One key of a TOML file, with the tables that it is in.
struct TomlEntry {
  enum class Kind { kText, kOtherValue, kEmptyTable, kNestedList };

  std::vector<std::string> keys;  ///< As written.
  SourcePosition where;           ///< Of the last key.
  Kind kind = Kind::kText;
  GivenValue value;
  sim::Value plain;  ///< With its types, for a game's own data. Lists count from 1.
};

/// The file's entries, in its order. Throws Error if it cannot be read or is not TOML.
std::vector<TomlEntry> read_toml_entries(const std::filesystem::path& file);

/// Throws Error for a line with too many dots. Call it before parsing: the parser recurses once for
/// each part of a dotted key, with no limit of its own.
void check_toml_dots(std::string_view text, const std::string& file);

}  // namespace sidestep::config
