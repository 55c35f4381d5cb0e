#include <fmt/core.h>
#include <gtest/gtest.h>

#include "sim/core/boxes.hpp"
#include "sim/world/world.hpp"
#include "tests/config/maps/small_maps.hpp"
#include "tests/config/terrain/written_world.hpp"

namespace sidestep::test {
namespace {

std::string pen_wall(const sim::Box& box) {
  return fmt::format("<object x='{}' y='{}' width='{}' height='{}'/>", box.left, box.top,
                     box.right - box.left, box.bottom - box.top);
}

std::string walls_around(const sim::Box& pen, int thickness) {
  const sim::Box out = sim::grown(pen, thickness);
  return pen_wall({out.left, out.top, out.right, pen.top}) +
         pen_wall({out.left, pen.bottom, out.right, out.bottom}) +
         pen_wall({out.left, pen.top, pen.left, pen.bottom}) +
         pen_wall({pen.right, pen.top, out.right, pen.bottom});
}

sim::World walled_world(const std::string& walls, const std::string& things,
                        const std::string& toml = "") {
  const std::string map = fmt::format(
      "<map orientation='orthogonal' width='12' height='12' tilewidth='32' tileheight='32'>"
      "{}{}</map>",
      object_layer("collision", walls), object_layer("things", things));
  return sim::World{std::make_shared<sim::Game>(written_world(toml, map).game)};
}

std::string spawn_object(sim::Point at) {
  return fmt::format("<object type='spawn' x='{}' y='{}'><point/></object>", at.x, at.y);
}

/// Where up to 12 players start.
std::vector<sim::Box> starts_in(sim::World& world) {
  const sim::EntitySpec spec = world.game().spec_of(sim::kPlayerKind);
  std::vector<sim::Box> boxes;
  while (boxes.size() < 12) {
    const std::optional<sim::Position> place = world.find_place_for(spec);
    if (!place) break;
    boxes.push_back(world.find(world.spawn(spec, *place))->box());
  }
  return boxes;
}

TEST(PensOffTheGrid, NobodyStartsBeyondTheWall) {
  for (const sim::Box pen :
       {sim::Box{110, 110, 180, 180}, {96, 96, 176, 160}, {110, 110, 150, 150}}) {
    for (const int thickness : {1, 4, 16, 48}) {
      // The nearest of these leave a player's box partly in the wall.
      for (const int inset : {2, 14, 20}) {
        for (const sim::Point at : {sim::Point{pen.left + inset, pen.top + inset},
                                    sim::Point{pen.right - inset, pen.bottom - inset}}) {
          SCOPED_TRACE(fmt::format("{} thick, from {},{}", thickness, at.x, at.y));
          sim::World world = walled_world(walls_around(pen, thickness), spawn_object(at));
          const std::vector<sim::Box> boxes = starts_in(world);
          ASSERT_FALSE(boxes.empty());
          for (const sim::Box& box : boxes) ASSERT_TRUE(sim::holds(pen, box));
        }
      }
    }
  }
}

TEST(PensOffTheGrid, HoldTileMoversToo) {
  const sim::Box pen{110, 110, 200, 200};
  sim::World world =
      walled_world(walls_around(pen, 2), spawn_object({112, 140}), "tile_movers = true");
  const std::vector<sim::Box> boxes = starts_in(world);
  EXPECT_EQ(boxes.size(), 4U);
  for (const sim::Box& box : boxes) EXPECT_TRUE(sim::holds(pen, box));
}

TEST(PensOffTheGrid, ACorridorBetweenTwoRowsOfTilesIsFilled) {
  const sim::Box corridor{50, 114, 300, 142};
  sim::World world = walled_world(walls_around(corridor, 4), spawn_object({64, 128}));
  const std::vector<sim::Box> boxes = starts_in(world);
  EXPECT_EQ(boxes.size(), 10U);
  for (const sim::Box& box : boxes) EXPECT_TRUE(sim::holds(corridor, box));
}

TEST(PensOffTheGrid, ATravellerStaysOnTheExitsSideOfAThinWall) {
  sim::World world =
      walled_world(pen_wall({302, 0, 306, 384}),
                   fmt::format("<object x='32' y='0' width='32' height='32'>{}</object>"
                               "<object name='exit' x='277' y='68' width='24' height='24'/>",
                               listed_properties("teleport=exit")));
  const sim::EntitySpec spec = world.game().spec_of(sim::kPlayerKind);
  world.spawn(spec, sim::position_of({277, 68}));
  const sim::EntityId id = world.spawn(spec, sim::position_of({4, 4}));
  world.slide(id, sim::pixels(10, 0));
  EXPECT_EQ(world.find(id)->jumps, 1U);
  EXPECT_LE(world.find(id)->box().right, 302);
}

}  // namespace
}  // namespace sidestep::test
