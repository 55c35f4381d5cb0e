#pragma once

#include <map>
#include <string>
#include <vector>

namespace sidestep::test {

/// A row of maps/expected.tsv in the outside data, by column. "path" is made absolute.
using SampleMap = std::map<std::string, std::string>;

/// Other projects' maps and what they hold; none if the build has no outside data.
std::vector<SampleMap> sample_maps();

}  // namespace sidestep::test
