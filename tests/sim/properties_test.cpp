#include <gtest/gtest.h>

#include <string>

#include "sim/world/world_state.hpp"
#include "tests/sim/game_count.hpp"
#include "tests/sim/random_game.hpp"
#include "tests/sim/reference_board.hpp"

namespace sidestep::sim {
namespace {

constexpr int kTurnsPerGame = 40;

TEST(MovementProperties, TheEngineEqualsAPixelByPixelReference) {
  std::string all;
  for (int seed = 0; seed < game_count(); ++seed) {
    const RandomGame::Options options{.solids_may_yield = seed % 2 == 0};
    RandomGame game(seed, options);
    RandomGame plain_game(seed, options);
    WorldBoard board = game.world_board();
    const auto plain_board = make_reference_board(plain_game.map(), plain_game);
    game.start(board);
    plain_game.start(*plain_board);
    for (int turn = 0; turn < kTurnsPerGame; ++turn) {
      const std::string log = game.play_turn();
      ASSERT_EQ(log, plain_game.play_turn()) << "seed " << seed << ", turn " << turn;
      if (seed < 100) all += log;
    }
  }
  for (const char* word : {"done", "blocked", "cancelled", "refused", "uncrossed", "despawned"}) {
    EXPECT_NE(all.find(word), std::string::npos) << "no game got as far as " << word;
  }
}

TEST(MovementProperties, TheLedgerKeepsItsGuaranteesAndSolidsStayApart) {
  for (int seed = 0; seed < game_count(); ++seed) {
    RandomGame game(seed, {.slopes_and_triggers = true});
    WorldBoard board = game.world_board();
    game.start(board);
    for (int turn = 0; turn < kTurnsPerGame; ++turn) {
      game.play_turn();
      ASSERT_EQ(game.ledger_faults(), "") << "seed " << seed << ", turn " << turn;
      ASSERT_EQ(game.solid_faults(), "") << "seed " << seed << ", turn " << turn;
    }
  }
}

TEST(MovementProperties, SavingAndRestoringMakesNoDifference) {
  bool saved_an_arrival = false;
  for (int seed = 0; seed < game_count(); ++seed) {
    RandomGame unbroken_game(seed, {.slopes_and_triggers = true});
    RandomGame game(seed, {.slopes_and_triggers = true});
    WorldBoard unbroken = unbroken_game.world_board();
    WorldBoard board = game.world_board();
    unbroken_game.start(unbroken);
    game.start(board);
    for (int turn = 0; turn < kTurnsPerGame; ++turn) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", turn " + std::to_string(turn));
      saved_an_arrival |= !board.world().save().arrivals.empty();
      ASSERT_TRUE(board.restart());
      ASSERT_EQ(game.play_turn(), unbroken_game.play_turn());
      ASSERT_EQ(board.world().random().next(), unbroken.world().random().next());
      ASSERT_EQ(board.world().hash(), unbroken.world().hash());
    }
  }
  EXPECT_TRUE(saved_an_arrival);
}

}  // namespace
}  // namespace sidestep::sim
