#include "sim/tiles/plain_slide.hpp"

#include <gtest/gtest.h>

#include "sim/world/parts.hpp"
#include "tests/sim/game_count.hpp"
#include "tests/sim/plain/jumble.hpp"
#include "tests/sim/scene.hpp"

namespace sidestep::sim {
namespace {

/// A world that has hooks on areas takes no plain slides. To claim some changes nothing else.
void forbid_plain_slides(World& world) { world.parts().kernel.rules.any_area = true; }

bool slides_plainly(World& world, EntityId id, Offset by) {
  Kernel& kernel = world.parts().kernel;
  MoveRecord move;
  Legs legs = start_legs(kernel.at(id), move, by, {});
  return try_plain_slide(kernel, kernel.at(id), legs);
}

TEST(PlainSlide, EndsAsAStepperDoesAndCountsTheSameWork) {
  for (int seed = 0; seed < game_count(300); ++seed) {
    Jumble quick(seed);
    Jumble stepped(seed);
    forbid_plain_slides(stepped.world());
    for (int turn = 0; turn < 300; ++turn) {
      ASSERT_EQ(quick.play_turn(), stepped.play_turn()) << "seed " << seed << ", turn " << turn;
    }
  }
}

TEST(PlainSlide, IsTakenInTheOpenAndAgainstWallsAndBodies) {
  World world = world_of(open_map({{1, 0}}));
  const EntityId id = world.spawn({.size = {24, 24}, .lips = Lips::all(4)}, position_of({0, 0}));
  world.spawn({}, position_of({0, 30}));
  for (const Offset by : {pixels(4, 0), pixels(9, 0), pixels(3, 3), pixels(-2, 9)}) {
    EXPECT_TRUE(slides_plainly(world, id, by));
  }
  EXPECT_EQ(pixel_of(world.find(id)->position), (Point{6, 6}));

  forbid_plain_slides(world);
  EXPECT_FALSE(slides_plainly(world, id, pixels(-1, 0)));
}

/// At the first exit that it hears of, it slides the mover on.
class ExitCounter : public Behaviour {
 public:
  void exited(World& world, const Contact& contact) override {
    if (++exits > 1) return;
    world.slide(contact.mover, pixels(1, 0));
    exits_after_slide = exits;
  }

  int exits = 0;
  int exits_after_slide = 0;
};

TEST(PlainSlide, LeavesAMoverThatIsOwedNoticesToAStepper) {
  TileMap map = open_map({{0, 0}, {0, 1}});
  map.kinds[kWall].solid = false;
  const auto counter = std::make_shared<ExitCounter>();
  World world = world_of(map, {.tiles = {{nullptr, counter}}});
  world.slide(world.spawn({}, position_of({31, 16})), pixels(1, 0));
  EXPECT_EQ(counter->exits_after_slide, 2);
}

TEST(PlainSlide, LeavesMoreWallsThanItCanListToAStepper) {
  World world = world_of(open_map());
  const EntityId id = world.spawn({.size = {100, 4}}, position_of({0, 0}));
  for (int i = 0; i < static_cast<int>(PlainWalls::kMost); ++i) {
    world.spawn({.size = {4, 4}}, position_of({4 * i, 6}));
  }
  EXPECT_TRUE(slides_plainly(world, id, pixels(0, 4)));
  world.spawn({.size = {4, 4}}, position_of({90, 6}));
  EXPECT_FALSE(slides_plainly(world, id, pixels(0, 4)));
  EXPECT_EQ(world.slide(id, pixels(0, 4)), (MoveResult{Outcome::kBlocked, 0}));
}

}  // namespace
}  // namespace sidestep::sim
