#include <gtest/gtest.h>

#include <fstream>
#include <set>
#include <sstream>

#include "tests/sim/predict/duet.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace sidestep::test {
namespace {

TEST(WebAssembly, GivesTheSameHashesForTheSameInputs) {
  if (!predictor_wasm()) GTEST_SKIP() << "SIDESTEP_WEB is off";
  std::string calls;
  std::string hashes;
  std::uint32_t jumps = 0;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    Duet duet{obstacle_course()};
    RestlessThumb thumb{seed};
    for (int tick = 0; tick < 1000; ++tick) {
      if (tick % 100 == 0) duet.world.set_tile({5, 1}, tick / 100 % 7);
      duet.run(1, thumb.next());
    }
    calls += duet.calls;
    hashes += duet.hashes;
    jumps += duet.own().jumps;
  }
  const TempDir folder;
  std::ofstream{folder.path() / "calls"} << calls;
  const Finished node = run({"node", source_dir() / "tests/e2e/predict/replay.mjs",
                             *predictor_wasm(), folder.path() / "calls"});
  ASSERT_EQ(node.exit_code, 0) << node.err;

  std::istringstream native{hashes};
  std::istringstream wasm{node.out};
  std::set<std::string> distinct;
  for (std::string ours, theirs; std::getline(native, ours); distinct.insert(ours)) {
    ASSERT_TRUE(std::getline(wasm, theirs));
    ASSERT_EQ(theirs, ours) << "after " << distinct.size() << " different worlds";
  }
  EXPECT_GT(distinct.size(), 5000);
  EXPECT_GT(jumps, 0);
}

}  // namespace
}  // namespace sidestep::test
