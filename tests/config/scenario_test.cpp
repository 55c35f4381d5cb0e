#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "config/files/read_text.hpp"
#include "config/scenario/scenario.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::config {
namespace {

/// What the scenario prints, followed by its difference or its error.
std::string outcome_of_scenario(const std::string& text) {
  const test::TempDir folder;
  const std::filesystem::path file = folder.write("s.json", text);
  std::string out;
  try {
    const auto print = [&](const std::string& line) { out += line + "\n"; };
    out += run_scenario(file, print).value_or("");
  } catch (const Error& error) {
    out += error.what();
  }
  const std::string prefix = folder.path().string() + "/";
  if (const std::size_t at = out.find(prefix); at != std::string::npos)
    out.erase(at, prefix.size());
  return out;
}

TEST(Scenarios, AllTheWorkedCasesPass) {
  int count = 0;
  for (const auto& file :
       std::filesystem::directory_iterator{test::source_dir() / "tests/sim/scenarios"}) {
    const Document document{Source{file.path(), read_text(file.path(), 1 << 20)}};
    EXPECT_TRUE(read_tile_scenario(JsonValue{document.root()}).steps.at(0).expected) << file.path();
    EXPECT_EQ(run_scenario(file.path(), [](const std::string&) {}).value_or(""), "");
    ++count;
  }
  EXPECT_GE(count, 49);
}

TEST(Scenarios, HowAFileWasWrittenMakesNoDifference) {
  const std::string line =
      R"({"outcome":"blocked","moved":8,"at":{"p":[16,0]},"events":["bumped p 1,0"]})"
      "\n";
  EXPECT_EQ(outcome_of_scenario(R"({"map": [".#"], "entities": [{"id": "p", "at": [8, 0],
      "size": [16, 16], "solid": true}], "actions": [{"slide": "p", "by": [20.5, 0]}]})"),
            line);
  EXPECT_EQ(
      outcome_of_scenario("\xEF\xBB\xBF{\r\n"
                          R"("Actions": [{"by": ["20.5", 0e0], "SLIDE": "p"}], "expect": null,)"
                          "\r\n"
                          R"("entities": [{"at": [8.0, " 0"], "id": "p", "size": [16, 16],)"
                          R"("solid": "True", "bias": "Vertical"}],)"
                          R"("legend": {"é": {"solid": "true"}}, "map": [".é"]})"
                          "\r\n"),
      line);
}

TEST(Scenarios, StopAtTheFirstDifferenceAndShowBoth) {
  EXPECT_EQ(outcome_of_scenario(R"({"map": ["."], "entities": [{"id": "p", "at": [0, 0]}],
"actions": [{"despawn": "p"}, {"despawn": "p"}],
"expect": [{"outcome": "done", "moved": 0, "at": {}, "events": []},
           {"outcome": "done", "moved": 0, "at": {}, "events": []}]})"),
            R"({"outcome":"done","moved":0,"at":{},"events":["exited p 0,0"]}
s.json:3:12: action 1 differs
  expected {"outcome":"done","moved":0,"at":{},"events":[]}
  got      {"outcome":"done","moved":0,"at":{},"events":["exited p 0,0"]})");
}

TEST(Scenarios, ABadFileNamesThePlaceAndTheCause) {
  const auto with_p = [](const std::string& keys, const std::string& rest = R"("actions": [])") {
    return R"({"map": ["."], "entities": [{"id": "p", "at": [0, 0])" + keys + "}],\n" + rest + "}";
  };
  const auto doing = [&](const std::string& action) {
    return with_p("", R"("actions": [)" + action + "]");
  };
  const std::pair<std::string, std::string> cases[] = {
      {"", "s.json:1:1: not valid JSON"},
      {"{\n  \"map\": [,]}", "s.json:2:11: not valid JSON"},
      {"[1e999]", "not valid JSON: number overflow"},
      {R"({"tile": [32, null]})",
       "s.json:1:15: this must be a whole number from 1 to 4096, not null"},
      {R"({"gridTiles": null})", R"(s.json:1:2: unknown key "gridTiles")"},
      {"{\n\"about\": \"caf\xE9\"}", "s.json:2:14: it is not a text file in UTF-8"},
      {"[]", "s.json:1:1: this must be an object, not a list of 0"},
      {std::string(100'000, '['), "s.json:1:16: lists and objects are nested too deeply"},
      {std::string(3 << 20, ' '), "s.json: "},
      {R"({"actions": []})", R"(s.json:1:1: "map" is missing)"},
      {R"({"map": ["."], "Map": []})", R"(s.json:1:16: "Map" is given twice)"},
      {R"({"map": [], "actions": []})", "s.json:1:2: the map is empty"},
      {R"({"map": ["..", "."]})", "s.json:1:16: this row has 1 characters, but the first has 2"},
      {R"({"map": [".x"]})", R"(s.json:1:10: "x" is not "." or "#", and is not in the legend)"},
      {R"({"tile": [32, 0]})", "s.json:1:15: this must be a whole number from 1 to 4096"},
      {R"({"legend": {"ab": {}}})", "s.json:1:13: a legend's key must be one character"},
      {R"({"legend": {"a": {"on_entered": [{"despawn": "self"}]}}})", R"("self" is a tile here)"},
      {with_p(",\n \"sollid\": true"),
       R"(s.json:2:2: unknown key "sollid"; the keys here are id,)"},
      {with_p(R"(, "solid": "maybe")"), R"("solid" must be one of true, false, not "maybe")"},
      {with_p(R"(, "no_exit": ["up"])"), "must be one of north, south, east, west"},
      {with_p(R"(, "size": [1.5, 2])"), "must be a whole number"},
      {with_p(R"(, "size": [9000, 9000])"), "s.json:1:29: an entity may cover at most 16384 tiles"},
      {with_p(R"(}, {"id": "p")"), R"(two entities have the id "p")"},
      {with_p("", R"("actions": [], "expect": [{}])"), "one result for each of the 0 actions"},
      {doing(R"({"slide": "q", "by": [1, 0]})"), R"(s.json:2:14: no entity has the id "q")"},
      {doing(R"({"slide": "mover", "by": [1, 0]})"), R"(no entity has the id "mover")"},
      {doing(R"({"slide": "p"})"), R"(s.json:2:13: "by" is missing)"},
      {doing(R"({"slide": "p", "to": [1, 0]})"), R"(only a jump takes "to")"},
      {doing(R"({"slide": "p", "by": [1e30, 0]})"), "must be a number from -1e+14 to 1e+14"},
      {doing(R"({"slide": "p", "by": ["nan", 0]})"), "must be a number"},
      {doing(R"({"slide": "p", "despawn": "p"})"), "an action needs exactly one of"},
  };
  for (const auto& [text, error] : cases) {
    const std::string out = outcome_of_scenario(text);
    EXPECT_NE(out.find(error), std::string::npos) << out << "\nlacks " << error;
  }
}

TEST(Scenarios, RunawayRulesAreStopped) {
  std::string actions = R"({"slide": "p", "by": [1, 0]})";
  for (int i = 0; i < 11; ++i) actions += "," + actions;
  EXPECT_NE(
      outcome_of_scenario(R"({"map": [".x"], "legend": {"x": {"solid": true, "on_bumped": [)" +
                          actions + R"(]}}, "entities": [{"id": "p", "at": [0, 0]}],
                                "actions": [{"slide": "p", "by": [1, 0]}]})")
          .find("more than 1000000 notices and actions"),
      std::string::npos);
}

}  // namespace
}  // namespace sidestep::config
