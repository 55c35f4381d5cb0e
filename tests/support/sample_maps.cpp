#include "tests/support/sample_maps.hpp"

#include <fstream>
#include <sstream>

#include "tests/support/paths.hpp"

namespace sidestep::test {

std::vector<SampleMap> sample_maps() {
  std::vector<SampleMap> rows;
  if (!outside_data()) return rows;
  const std::filesystem::path folder = *outside_data() / "maps";
  std::ifstream table{folder / "expected.tsv"};
  std::string header;
  std::getline(table, header);
  for (std::string line; std::getline(table, line);) {
    std::istringstream names{header};
    std::istringstream values{line};
    SampleMap& row = rows.emplace_back();
    for (std::string name; std::getline(names, name, '\t');) std::getline(values, row[name], '\t');
    row["path"] = folder / row["path"];
  }
  return rows;
}

}  // namespace sidestep::test
