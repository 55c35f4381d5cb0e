#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace sidestep::test {

/// By column.
using TableRow = std::map<std::string, std::string>;

/// The rows of a file of tab-separated values, whose first line names the columns.
std::vector<TableRow> read_table(const std::filesystem::path& file);

/// Where Debian's freedoom package keeps its two WADs, if it is installed.
std::optional<std::filesystem::path> freedoom_dir();

/// A row of maps/expected.tsv in the outside data. "path" is made absolute.
using SampleMap = TableRow;

/// Other projects' maps and what they hold; none if the build has no outside data.
std::vector<SampleMap> sample_maps();

}  // namespace sidestep::test
