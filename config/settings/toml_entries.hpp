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

}  // namespace sidestep::config
