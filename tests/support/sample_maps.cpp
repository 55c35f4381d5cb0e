#include "tests/support/sample_maps.hpp"

#include <fstream>
#include <sstream>

#include "tests/support/paths.hpp"

namespace sidestep::test {

std::vector<TableRow> read_table(const std::filesystem::path& file) {
  std::vector<TableRow> rows;
  std::ifstream table{file};
  std::string header;
  std::getline(table, header);
  for (std::string line; std::getline(table, line);) {
    std::istringstream names{header};
    std::istringstream values{line};
    TableRow& row = rows.emplace_back();
    for (std::string name; std::getline(names, name, '\t');) std::getline(values, row[name], '\t');
  }
  return rows;
}

std::optional<std::filesystem::path> freedoom_dir() {
  const std::filesystem::path folder = "/usr/share/games/doom";
  return std::filesystem::exists(folder / "freedoom2.wad") ? std::optional{folder} : std::nullopt;
}

std::vector<SampleMap> sample_maps() {
  if (!outside_data()) return {};
  const std::filesystem::path folder = *outside_data() / "maps";
  std::vector<SampleMap> rows = read_table(folder / "expected.tsv");
  for (SampleMap& row : rows) row["path"] = folder / row["path"];
  return rows;
}

}  // namespace sidestep::test
