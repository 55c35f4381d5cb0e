#include "tests/sim/fair/fair.hpp"

#include <gtest/gtest.h>

#include "sim/world/world_state.hpp"
#include "tests/sim/game_count.hpp"

namespace sidestep::sim {
namespace {

constexpr int kTurnsPerFair = 60;

TEST(WholeModelProperties, TheLedgerKeepsItsGuaranteesAndSolidsStayApart) {
  std::string all;
  for (int seed = 0; seed < game_count(80); ++seed) {
    Fair fair(seed);
    for (int turn = 0; turn < kTurnsPerFair; ++turn) {
      const std::string log = fair.play_turn();
      ASSERT_EQ(fair.faults(), "") << "seed " << seed << ", turn " << turn;
      if (seed < 80) all += log;
    }
  }
  for (const char* words : {"inside", "area 2", "on 1", "own bumped", "own uncrossed"}) {
    EXPECT_NE(all.find(words), std::string::npos) << "no game got as far as " << words;
  }
}

TEST(WholeModelProperties, SavingAndRestoringMakesNoDifference) {
  bool saved_a_route = false;
  for (int seed = 0; seed < game_count(30); ++seed) {
    Fair unbroken(seed);
    Fair fair(seed);
    for (int turn = 0; turn < kTurnsPerFair; ++turn) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", turn " + std::to_string(turn));
      for (const Walk& walk : fair.world().save().walks) saved_a_route |= !walk.route.turns.empty();
      ASSERT_TRUE(fair.restart());
      ASSERT_EQ(fair.play_turn(), unbroken.play_turn());
      ASSERT_EQ(fair.world().save(), unbroken.world().save());
      ASSERT_EQ(fair.world().hash(), unbroken.world().hash());
    }
  }
  EXPECT_TRUE(saved_a_route);
}

TEST(WholeModelProperties, ListeningChangesNothing) {
  // The engine takes its short cuts where nothing listens.
  for (int seed = 0; seed < game_count(30); ++seed) {
    Fair fair(seed);
    for (int turn = 0; turn < 20; ++turn) fair.play_turn();
    Stage deaf{fair.world().game()};
    Stage listening{fair.world().game()};
    listening.listen(true);
    for (Stage* stage : {&deaf, &listening}) {
      ASSERT_TRUE(stage->world.restore(fair.world().save()));
      Random random{7};
      for (int round = 0; round < 10; ++round) {
        for (const Entity& entity : stage->world.entities()) {
          const Course course = Course::along(static_cast<Facing>(random.below(8)));
          stage->world.step(entity.id, course, {random.between(1, 30 << 16)});
        }
      }
    }
    ASSERT_EQ(deaf.world.save(), listening.world.save()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace sidestep::sim
