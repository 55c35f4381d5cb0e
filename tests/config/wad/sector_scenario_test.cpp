#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "config/scenario/scenario.hpp"
#include "tests/config/wad/wad_writer.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::test {
namespace {

/// What the scenario prints, followed by its difference or its error.
std::string outcome_in_two_rooms(const std::string& keys) {
  const TempDir folder;
  folder.write("rooms.wad", WadWriter{}.add_level("MAP01").bytes());
  std::string out;
  try {
    const auto print = [&](const std::string& line) { out += line + "\n"; };
    out += config::run_scenario(folder.write("s.json", "{" + keys + "}"), print).value_or("");
  } catch (const config::Error& error) {
    out += error.what();
  }
  return out;
}

TEST(SectorScenarios, PrintOneLineForEachAction) {
  EXPECT_EQ(outcome_in_two_rooms(R"("wad": "rooms.wad", "level": "map01", "actions": [
      {"try": {"at": [-20, 64, 8], "radius": 16, "height": 56}, "to": [-10, 64]},
      {"try": {"at": [-20, 64, 8]}, "to": [10, 64], "dropoff": false},
      {"try": {"at": [-20, 64, 8]}, "to": [-10, 64], "step": 16},
      {"try": {"at": [-20, 64, 8]}, "to": [-10, 64], "line_flags": 3},
      {"slide": {"at": [-20, 64, 0]}, "by": [16, -8]}])"),
            R"({"outcome":"done","floor":32,"ceiling":128,"dropoff":0,"sector":0}
{"outcome":"blocked","reason":"dropoff","floor":32,"ceiling":128,"dropoff":0,"sector":1}
{"outcome":"blocked","reason":"step","floor":32,"ceiling":128,"dropoff":0,"sector":0}
{"outcome":"blocked","reason":"line"}
{"at":[-16.500000,56.250000],"momentum":[0.000000,-6.000000]}
)");
}

TEST(SectorScenarios, StopAtTheFirstDifference) {
  const auto expecting = [](const std::string& result) {
    return outcome_in_two_rooms(R"("wad": "rooms.wad", "actions": [{"slide": {"at": [-20, 64, 0]},
        "by": [16, -8]}], "expect": [)" +
                                result + "]");
  };
  EXPECT_THAT(expecting(R"({"at": [-16.5, 56.255]})"), testing::EndsWith("}\n"));
  EXPECT_THAT(expecting(R"({"at": [-16.5, 56.3]})"),
              testing::HasSubstr(R"(action 1 differs in "at")"));
  EXPECT_THAT(expecting(R"({"floor": 0})"), testing::HasSubstr(R"(unknown key "floor")"));
}

TEST(SectorScenarios, ABadFileNamesTheCause) {
  const auto doing = [](const std::string& action) {
    return R"("wad": "rooms.wad", "actions": [)" + action + "]";
  };
  const std::pair<std::string, std::string> cases[] = {
      {R"("wad": "no.wad", "actions": [])", R"(s.json:1:2: there is no file "no.wad")"},
      {R"("wad": "s.json", "actions": [])", "this is not a WAD"},
      {R"("level": "E1M1", "actions": [])", R"("wad" is missing)"},
      {R"("wad": "rooms.wad", "level": "E1M1", "actions": [])", "no level 'E1M1'; it has 'MAP01'"},
      {R"("wad": "rooms.wad", "map": [])", R"(unknown key "map")"},
      {doing(R"({"to": [0, 0]})"), "exactly one of try and slide"},
      {doing(R"({"try": {"at": [0, 0]}, "to": [0, 0]})"), "three numbers"},
      {doing(R"({"try": {"at": [0, 0, 0]}, "by": [0, 0]})"), R"(a try takes "to")"},
      {doing(R"({"slide": {"at": [0, 0, 0]}, "by": [1e9, 0]})"), "from -262144 to 262144"},
      {doing(R"({"slide": {"at": [0, 0, 0], "radius": -1}, "by": [0, 0]})"), "from 0 to"},
  };
  for (const auto& [keys, error] : cases) {
    EXPECT_THAT(outcome_in_two_rooms(keys), testing::HasSubstr(error));
  }
}

}  // namespace
}  // namespace sidestep::test
