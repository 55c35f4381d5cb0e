#include <gtest/gtest.h>

#include "sim/queries/queries.hpp"
#include "sim/world/world_state.hpp"
#include "tests/sim/ground/yard.hpp"

namespace sidestep::sim {
namespace {

const EntitySpec kTraveller{.size = {24, 24}, .speed = Fixed::from_pixels(4)};

TileMap with_teleporter(const Lines& rows, Point exit) {
  return drawn_map(rows, {{'t', {.behaviour = Teleport{exit}}}});
}

TEST(TakenExits, ATravellerArrivesBesideWhoeverIdlesThere) {
  for (const bool tile_mover : {false, true}) {
    Stage stage{with_teleporter({".t.#....", "...#...."}, {144, 16})};
    const EntityId idler = stage.spawn(kTraveller, {132, 4});
    EntitySpec spec = kTraveller;
    spec.tile_mover = tile_mover;
    const EntityId id = stage.spawn(spec, {0, 0});
    stage.world.slide(id, pixels(32, 0));
    EXPECT_GE(stage.at(id).x, 128) << "on the exit's side of the wall";
    EXPECT_GE(bounds_dist(stage[id], stage[idler]), 0);
    EXPECT_LE(bounds_dist(stage[id], stage[idler]), 8);
    EXPECT_EQ(stage.at(idler), (Point{132, 4}));
  }
}

TEST(TakenExits, WithNoRoomBesideItATravellerWaitsUntilItClears) {
  Stage stage{with_teleporter({".t.#.#.", "...###."}, {144, 16})};
  const EntityId idler = stage.spawn(kTraveller, {132, 4});
  const EntityId id = stage.spawn(kTraveller, {4, 4});
  stage.world.slide(id, pixels(32, 0));
  stage.run(5);
  EXPECT_EQ(stage[id].jumps, 0U);

  Stage restored{stage.world.game()};
  ASSERT_TRUE(restored.world.restore(stage.world.save()));
  restored.world.despawn(idler);
  restored.run(1);
  EXPECT_EQ(restored.at(id), (Point{132, 4}));

  stage.world.slide(id, pixels(-20, 0));
  stage.world.despawn(idler);
  stage.run(1);
  EXPECT_EQ(stage[id].jumps, 0U) << "it had stepped off";
}

/// Players of 24 pixels join until there is no room.
std::vector<Box> join_until_full(Stage& stage, const EntitySpec& spec = kTraveller) {
  std::vector<Box> boxes;
  while (const std::optional<Position> place = stage.world.find_place_for(spec)) {
    boxes.push_back(stage[stage.world.spawn(spec, *place)].box());
    if (boxes.size() == 700) break;
  }
  return boxes;
}

TEST(SpawnPens, AFullOneHasNoSpaceForPlayers) {
  TileMap map = drawn_map({"..#.....", "..#.....", "..#....."});
  map.spawns = {{16, 16}};
  Stage stage{map};
  EXPECT_EQ(join_until_full(stage).size(), 6U);
  EXPECT_TRUE(stage.world.find_place_for({.size = {24, 24}, .kind = 1})) << "others go anywhere";
}

TEST(SpawnPens, AGateOrAOneWayTileIsPartOfTheFence) {
  TileKind way_in;
  way_in.no_entry.add(Heading::kEast);
  TileMap map = drawn_map({"..#.....", "........", "..<....."}, {{'<', way_in}});
  map.spawns = {{16, 16}};
  Stage stage{game_with({map}, {{.name = "gate", .ready_made = {.door = Door{"gate"}}}})};
  stage.place("gate", {64, 32});
  EXPECT_EQ(join_until_full(stage).size(), 6U);
}

TEST(SpawnPens, EveryPenIsFilledHoweverLargeOrMany) {
  TileMap cells = drawn_map({"..#..#..#..#..#....."});
  cells.spawns = {{16, 16}, {112, 16}, {208, 16}, {304, 16}, {400, 16}};
  Stage row{cells};
  EXPECT_EQ(join_until_full(row).size(), 10U);

  TileMap yard = drawn_map(Lines(10, std::string(60, '.') + "#....."));
  yard.spawns = {{16, 16}};
  Stage large{yard};
  EXPECT_EQ(join_until_full(large).size(), 600U);
}

TEST(SpawnPens, PlayersWhoPassThroughOneAnotherShareAFullOne) {
  TileMap map = drawn_map({"..#....."});
  map.spawns = {{16, 16}};
  Stage stage{map};
  const std::vector<Box> boxes =
      join_until_full(stage, {.size = {24, 24}, .layers = 2, .mask = kDefaultLayer});
  ASSERT_EQ(boxes.size(), 700U);
  EXPECT_NE(boxes[0], boxes[1]);
  for (const Box& box : boxes) ASSERT_LE(box.right, 64);
}

TEST(WalksToPlaces, EndThere) {
  const Position end = position_of({132, 68});
  for (const Course& course : {Course::to(end), Course::towards(end), Course::to(end, 2)}) {
    Stage stage{open_map()};
    const EntityId id = stage.spawn(kTraveller, {4, 4});
    stage.world.walk(id, course);
    stage.run(60);
    EXPECT_EQ(stage.world.walk_of(id), nullptr);
    EXPECT_EQ(stage[id].position == end, course.range == 0);
  }
}

TEST(WalksToPlaces, TellTheWalkersBehaviourWhichMaySendItOn) {
  struct Patrol : Behaviour {
    void arrived(World& world, EntityId self) override {
      stops.push_back(pixel_of(world.find(self)->position));
      if (stops.size() < 3) world.walk(self, Course::to(position_of({64 - stops.back().x, 0})));
    }
    std::vector<Point> stops;
  };
  for (const bool tile_mover : {false, true}) {
    Stage stage{open_map()};
    const auto patrol = std::make_shared<Patrol>();
    stage.world.set_behaviours({.entities = {patrol}});
    EntitySpec spec = kTraveller;
    spec.tile_mover = tile_mover;
    const EntityId id = stage.spawn(spec, {0, 0});
    stage.world.walk(id, Course::to(position_of({0, 0})));
    stage.run(30);
    EXPECT_EQ(patrol->stops, (std::vector<Point>{{0, 0}, {64, 0}}))
        << "and no faster than it walks";
    stage.run(30);
    EXPECT_EQ(patrol->stops.size(), 3U);
    stage.world.walk(id, Course::to(stage.spawn(spec, {0, 64}), 1));
    stage.run(30);
    EXPECT_EQ(patrol->stops.size(), 3U) << "a walk to an entity goes on";
  }
}

TEST(WalksToPlaces, OneToATeleporterEndsAtItsExit) {
  Stage stage{with_teleporter({"...t...."}, {240, 16})};
  const EntityId id = stage.spawn(kTraveller, {4, 4});
  stage.world.walk(id, Course::to(position_of({100, 4})));
  stage.run(30);
  EXPECT_EQ(stage.at(id), (Point{228, 4}));
  EXPECT_EQ(stage.world.walk_of(id), nullptr);
}

TEST(WalksToPlaces, EndAgainstTheWallIfTheWalkerCannotBeCentredThere) {
  Stage stage{drawn_map({".....#", ".....#", ".....#"})};
  const EntityId id = stage.spawn(kTraveller, {4, 36});
  stage.world.walk(id, Course::to(position_of({144, 36})));
  stage.run(60);
  EXPECT_EQ(stage.at(id), (Point{136, 36}));
  EXPECT_EQ(stage.world.walk_of(id), nullptr);
}

/// Whether a walk from the west to be centred there ends.
bool walk_ends(Stage& stage, Point centre, const EntitySpec& spec = kTraveller) {
  const EntityId id = stage.spawn(spec, {0, 32});
  stage.world.walk(id, Course::to(position_of({centre.x - 12, centre.y - 12})));
  stage.run(100);
  return stage.world.walk_of(id) == nullptr;
}

TEST(WalksToPlaces, EndAgainstWhateverIsOnThePlaceOrBesideIt) {
  for (const int x : {152, 176}) {
    Stage post{open_map()};
    post.spawn({.size = {32, 32}}, {156, 32});
    EXPECT_TRUE(walk_ends(post, {x, 48})) << x;
  }
  Stage cliff{game_of_kind(WorldKind::kIsometric, height_map({".....8", ".....8", ".....8"}))};
  EXPECT_TRUE(walk_ends(cliff, {156, 48}));
  for (const bool tile_mover : {false, true}) {
    Stage wall{drawn_map({".....#", ".....#", ".....#"})};
    EntitySpec spec = kTraveller;
    spec.tile_mover = tile_mover;
    EXPECT_TRUE(walk_ends(wall, {tile_mover ? 160 : 176, 48}, spec)) << tile_mover;
  }
}

TEST(WalksToPlaces, GoOnWhileABarrierKeepsTheWalkerFromThePlace) {
  Stage stage{drawn_map({"........", "........", "........"})};
  stage.spawn({.size = {4, 96}}, {158, 0});
  EXPECT_FALSE(walk_ends(stage, {176, 48}));
}

TEST(WalksToPlaces, EndAtAWideTeleportersExitAndAtARedirect) {
  Stage wide{with_teleporter({"..ttttttt..", "..ttttttt..", "..ttttttt.."}, {336, 16})};
  EXPECT_TRUE(walk_ends(wide, {176, 48}));
  EXPECT_EQ(wide.world.entities_in({330, 10, 340, 20}).size(), 1U);

  Stage turned{
      drawn_map({"......", "....r."}, {{'r', {.behaviour = Redirect{Heading::kWest, 40}}}})};
  EXPECT_TRUE(walk_ends(turned, {144, 48}));
}

TEST(SafeGround, IsPreferredBesideAnExitOrASpawnPoint) {
  for (const bool any_safe : {true, false}) {
    TileMap map = drawn_map({any_safe ? ".t#..LL" : ".t##.LL", "..##LLL"},
                            {{'t', {.behaviour = Teleport{{144, 16}}}}, {'L', {.name = "lava"}}});
    map.spawns = {{144, 16}};
    Stage stage{map};
    stage.listen();
    stage.spawn(kTraveller, {132, 4});
    const Point expected{any_safe ? 100 : 164, 4};
    EXPECT_EQ(pixel_of(stage.world.find_place_for(kTraveller).value()), expected);
    const EntityId id = stage.spawn(kTraveller, {4, 4});
    stage.world.slide(id, pixels(10, 0));
    EXPECT_EQ(stage.at(id), expected);
  }
}

TEST(SafeGround, HasAFloorInSideView) {
  for (const char* ledge : {"####....", "##==...."}) {
    TileMap map = side_map({"........", ledge, "........", "........"});
    map.spawns = {{112, 16}};
    Stage stage{game_of_kind(WorldKind::kSideView, map)};
    const EntitySpec crate{.size = {24, 24}, .kind = 1, .falls = true};
    stage.spawn(crate, {100, 8});
    EXPECT_EQ(stage.world.find_place_for(crate), position_of({68, 4})) << ledge;
  }
}

TEST(SpawnPens, AFenceThatOverlapsTheSpawnPointsBoxHoldsToo) {
  TileMap map = drawn_map({"......"});
  map.spawns = {{74, 16}};
  Stage stage{map};
  stage.spawn({.size = {2, 32}, .anchored = true}, {80, 0});
  for (const Box& box : join_until_full(stage)) EXPECT_LE(box.right, 80);
}

}  // namespace
}  // namespace sidestep::sim
