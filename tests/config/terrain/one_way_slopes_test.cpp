#include <fmt/core.h>
#include <gtest/gtest.h>

#include "sim/characters/tick.hpp"
#include "sim/world/world.hpp"
#include "tests/config/maps/small_maps.hpp"
#include "tests/config/terrain/written_world.hpp"

namespace sidestep::test {
namespace {

constexpr sim::Stick kRunEast{sim::kFullTilt, 0};
constexpr sim::Stick kRunWest{-sim::kFullTilt, 0};
constexpr int kHillFoot = 250;  ///< The top of the ground, which is not on the grid.

std::string slope_object(const std::string& points, bool one_way = true) {
  return fmt::format("<object x='96' y='{}'>{}<{}/></object>", kHillFoot,
                     one_way ? listed_properties("one_way=true") : "", points);
}

/// A player in side view, on ground that runs under these objects.
struct Hill {
  explicit Hill(const std::string& objects, int start = 40) : world{game_with_ground(objects)} {
    const sim::EntitySpec spec = world.game().spec_of(sim::kPlayerKind);
    player = world.spawn(spec, sim::position_of({start, kHillFoot - spec.size.height}));
  }

  static std::shared_ptr<const sim::Game> game_with_ground(const std::string& objects) {
    const std::string map = fmt::format(
        "<map orientation='orthogonal' width='14' height='9' tilewidth='32' tileheight='32'>"
        "{}</map>",
        object_layer("collision", fmt::format("<object y='{}' width='448' height='30'/>{}",
                                              kHillFoot, objects)));
    return std::make_shared<sim::Game>(
        written_world("kind = 'side-view'\nplayer.speed = 40", map).game);
  }

  /// Gives where each tick left the player's feet.
  std::vector<int> play(int ticks, const sim::Intent& intent) {
    std::vector<int> feet;
    for (const sim::PlayerIntent input{player, intent}; ticks > 0; --ticks) {
      sim::play_tick(world, {&input, 1});
      feet.push_back(box().bottom);
    }
    return feet;
  }
  [[nodiscard]] sim::Box box() const { return world.find(player)->box(); }

  sim::World world;
  sim::EntityId player;
};

TEST(OneWaySlopes, AreWalkedUpAndDownAsSolidOnesAre) {
  for (const char* points :
       {"polyline points='0,0 256,-128'", "polyline points='0,0 64,-128 256,-128'",
        "polyline points='0,0 70,-40 130,-9 256,-20'", "polygon points='0,0 256,-200 256,0'"}) {
    Hill one_way{slope_object(points)};
    Hill solid{slope_object(points, false)};
    EXPECT_EQ(one_way.play(65, {kRunEast}), solid.play(65, {kRunEast})) << points;
    EXPECT_LT(one_way.box().bottom, kHillFoot - 10) << points;
    EXPECT_EQ(one_way.play(70, {kRunWest}), solid.play(70, {kRunWest})) << points;
  }
}

TEST(OneWaySlopes, AreOpenFromBelowAndCanBeDroppedThrough) {
  const std::string slope = slope_object("polyline points='0,0 256,-128'");
  Hill under{slope, 380};
  for (const int feet : under.play(90, {kRunWest})) ASSERT_EQ(feet, kHillFoot);
  EXPECT_LT(under.box().right, 96);

  Hill jumper{slope, 130};
  jumper.play(20, {.buttons = sim::kJumpButton});
  EXPECT_EQ(jumper.box().bottom, kHillFoot - (jumper.box().right - 96 + 1) / 2);
  jumper.play(1, {});
  jumper.play(10, {{0, sim::kFullTilt}, sim::kJumpButton});
  EXPECT_EQ(jumper.box().bottom, kHillFoot);
}

TEST(OneWaySlopes, DoNotCatchFeetThatAreOnlyPartlyThrough) {
  Hill hill{slope_object("polyline points='0,0 128,-128'")};
  hill.world.jump_to(hill.player,
                     sim::position_of({150, kHillFoot - 60 - hill.box().bottom + hill.box().top}));
  hill.play(20, {});
  EXPECT_EQ(hill.box().bottom, kHillFoot);
}

TEST(OneWaySlopes, AFlightOverheadIsNoObstacle) {
  const std::string lower = slope_object("polyline points='0,0 256,-128'");
  Hill alone{lower};
  Hill stairs{lower + slope_object("polyline points='256,-128 0,-240'")};
  EXPECT_EQ(stairs.play(70, {kRunEast}), alone.play(70, {kRunEast}));
  EXPECT_LT(stairs.box().bottom, kHillFoot - 110);
}

TEST(OneWaySlopes, ALineThatDoublesBackKeepsEveryFlight) {
  Hill apart{slope_object("polyline points='0,0 256,-100'") +
             slope_object("polyline points='256,-100 0,-200'")};
  Hill joined{slope_object("polyline points='0,0 256,-100 0,-200'")};
  EXPECT_EQ(joined.play(70, {kRunEast}), apart.play(70, {kRunEast}));
  EXPECT_LT(joined.box().bottom, kHillFoot - 80);

  joined.world.jump_to(joined.player, sim::position_of({150, 0}));
  joined.play(20, {});
  EXPECT_LT(joined.box().bottom, kHillFoot - 170);
}

TEST(OneWaySlopes, AFootWithinAStairsHeightIsSteppedOnTo) {
  for (const char* points : {"polyline points='0,-6 256,-128'", "polyline points='0,-7 256,-20'"}) {
    Hill one_way{slope_object(points)};
    Hill solid{slope_object(points, false)};
    EXPECT_EQ(one_way.play(65, {kRunEast}), solid.play(65, {kRunEast})) << points;
    EXPECT_LT(one_way.box().bottom, kHillFoot - 10) << points;

    Hill under{slope_object(points), 380};
    for (const int feet : under.play(90, {kRunWest})) ASSERT_EQ(feet, kHillFoot);
  }
  for (const char* points : {"polyline points='0,-20 256,-128'", "polyline points='0,0 20,-130'"}) {
    Hill out_of_reach{slope_object(points)};
    out_of_reach.play(65, {kRunEast});
    EXPECT_EQ(out_of_reach.box().bottom, kHillFoot) << points;
    EXPECT_GT(out_of_reach.box().left, 250) << points;
  }
}

}  // namespace
}  // namespace sidestep::test
