#include <gtest/gtest.h>

#include <fstream>
#include <set>
#include <sstream>

#include "tests/sim/characters/grounds.hpp"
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
  for (const sim::Game& game : {side_view_course(), isometric_course(), sector_course()}) {
    Duet duet{game};
    RestlessThumb thumb{1};
    RestlessFingers fingers{1};
    for (std::uint32_t tick = 0; tick < 1000; ++tick) {
      // Every other spell goes east, so that it gets to the doors and lifts.
      const bool roams = tick / 125 % 2 == 0;
      duet.run(1, roams ? thumb.next() : sim::Stick{127, 0}, fingers.next(), roams ? tick * 97 : 0);
    }
    calls += duet.calls;
    hashes += duet.hashes;
  }
  EXPECT_NE(calls.find("set_plane"), std::string::npos);
  EXPECT_NE(calls.find("spend_line"), std::string::npos);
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
  EXPECT_GT(distinct.size(), 8000);
  EXPECT_GT(jumps, 0);
}

}  // namespace
}  // namespace sidestep::test
