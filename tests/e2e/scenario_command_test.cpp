#include <gtest/gtest.h>

#include <string>

#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace sidestep::test {
namespace {

TEST(ScenarioCommand, ItsExitCodeTellsAPassFromADifferenceAndABadFile) {
  const TempDir folder;
  const std::string good = source_dir() / "tests/sim/scenarios/jump-is-all-or-nothing.json";
  const std::string line =
      R"({"outcome":"blocked","moved":0,"at":{"p":[0,40]},"events":["bumped p 1,1"]})";
  std::string changed = read_file(good);
  changed.replace(changed.find("blocked"), 7, "done");

  const Finished passed = run_sidestep({"scenario", good, good});
  EXPECT_EQ(passed.exit_code, 0);
  EXPECT_EQ(passed.out, line + "\n" + line + "\n");
  EXPECT_EQ(passed.err, "");

  const Finished differed = run_sidestep({"scenario", folder.write("changed.json", changed), good});
  EXPECT_EQ(differed.exit_code, 1);
  EXPECT_EQ(differed.out, line + "\n");
  EXPECT_NE(differed.err.find(R"(expected {"outcome":"done")"), std::string::npos) << differed.err;

  const Finished refused = run_sidestep({"scenario", folder.write("bad.json", R"({"mop": []})")});
  EXPECT_EQ(refused.exit_code, 2);
  EXPECT_NE(refused.err.find(R"(bad.json:1:2: unknown key "mop")"), std::string::npos)
      << refused.err;
}

}  // namespace
}  // namespace sidestep::test
