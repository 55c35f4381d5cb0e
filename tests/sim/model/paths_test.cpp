#include <gtest/gtest.h>

#include <algorithm>

#include "sim/queries/queries.hpp"
#include "sim/world/world_state.hpp"
#include "tests/sim/stage.hpp"

namespace sidestep::sim {
namespace {

const EntitySpec kSeeker{.size = {24, 24}, .speed = Fixed::from_pixels(4)};

Point middle_of(Cell cell) { return {cell.column * 32 + 4, cell.row * 32 + 4}; }

/// How many ticks it took to get there, by a walk or by single steps. -1 if it never did.
int journey(Stage& stage, EntityId id, Point end, bool walking, int most_ticks = 600) {
  const Course course = Course::to(position_of(end));
  if (walking) stage.world.walk(id, course);
  for (int tick = 0; tick < most_ticks; ++tick) {
    if (stage.at(id) == end) return tick;
    if (!walking) stage.world.step(id, course);
    stage.world.tick();
  }
  return -1;
}

class Paths : public testing::TestWithParam<bool> {};

TEST_P(Paths, LeadOutOfATrapForEveryKindOfMover) {
  EntitySpec stiff = kSeeker;
  stiff.edge_slide = false;
  const EntitySpec tiny{.size = {5, 9}, .speed = Fixed::from_decimal(2.7), .bound_offset = {9, 3}};
  const EntitySpec pawn{.tile_mover = true};
  for (const EntitySpec& spec : {kSeeker, stiff, tiny, pawn}) {
    Stage stage{drawn_map({".......",  //
                           ".####..",  //
                           "....#..",  //
                           ".####.#",  //
                           "....#.."})};
    const EntityId id = stage.spawn(spec, {96, 64});
    EXPECT_GT(journey(stage, id, {192, 128}, GetParam()), 0) << spec.size.width;
  }
}

TEST_P(Paths, TakeOnlyGapsThatTheBoxFits) {
  const auto ticks_for = [&](int side) {
    Stage stage{drawn_map({"...#...",  //
                           ".......",  //
                           "...#...",  //
                           "...#...",  //
                           ".......",  //
                           "......."})};
    const EntityId id =
        stage.spawn({.size = {side, side}, .speed = Fixed::from_pixels(4)}, {0, 32});
    return journey(stage, id, {160, 32}, GetParam());
  };
  EXPECT_EQ(ticks_for(32), 40);
  EXPECT_GT(ticks_for(40), 60);
  EXPECT_EQ(ticks_for(65), -1);
}

TEST_P(Paths, GoRoundWhateverWouldStopOrDivertTheMover) {
  TileKind one_way;
  one_way.no_entry.add(Heading::kEast);
  TileMap map = drawn_map({"..o..", "..t..", "..q..", "..s..", ".....", "....."},
                          {{'o', one_way},
                           {'q', {.name = "asks"}},
                           {'s', {.solid = true, .shape = 0}},
                           {'t', {.behaviour = Teleport{{16, 16}}}}});
  map.shapes.emplace_back(map.tile).fill({15, 0, 16, 32});
  Stage stage{map};
  stage.spawn({.size = {2, 32}}, {63, 128});
  const auto guard = std::make_shared<Hooks>();
  guard->ask = [](bool entering, const Question&) { return !entering; };
  Behaviours behaviours;
  behaviours.set_tiles(stage.world.game(), "asks", guard);
  stage.world.set_behaviours(behaviours);

  const EntityId id = stage.spawn(kSeeker, middle_of({0, 0}));
  EXPECT_GT(journey(stage, id, middle_of({4, 0}), GetParam()), 80);
  EXPECT_EQ(stage[id].jumps, 0U);
  EXPECT_EQ(journey(stage, id, middle_of({0, 0}), GetParam()), 32)
      << "back through the one-way tile";
}

TEST_P(Paths, EndAsNearAsTheyCanToASealedPlace) {
  Stage stage{drawn_map({"......", "...###", "...#.#", "...###"})};
  const EntityId id = stage.spawn(kSeeker, middle_of({0, 2}));
  EXPECT_EQ(journey(stage, id, middle_of({4, 2}), GetParam(), 100), -1);
  EXPECT_EQ(stage.at(id), middle_of({2, 2}));
  stage.world.set_tile({4, 1}, 0);
  EXPECT_GT(journey(stage, id, middle_of({4, 2}), GetParam()), 0);
}

/// The cells that can be reached from the first, by a plain flood fill.
std::vector<Cell> flood(const TileMap& map, Cell start) {
  std::vector<Cell> cells{start};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    for (const Point way : {Point{1, 0}, Point{-1, 0}, Point{0, 1}, Point{0, -1}}) {
      const Cell next{cells[i].column + way.x, cells[i].row + way.y};
      if (map.contains(next) && !map.kind_at(next).solid && std::ranges::count(cells, next) == 0) {
        cells.push_back(next);
      }
    }
  }
  return cells;
}

TEST_P(Paths, ReachWhereverAFloodFillDoes) {
  for (int seed = 0; seed < 200; ++seed) {
    Random random{static_cast<std::uint64_t>(seed)};
    TileMap map = drawn_map(Lines(12, std::string(12, '.')));
    map.tile = {random.between(8, 32), random.between(8, 32)};
    map.first = {-5, -5};
    for (TileKindId& cell : map.cells) cell = random.below(10) < 3 ? kWall : 0;
    map.cells[map.index_of({0, 0})] = 0;
    const EntitySpec spec{
        .size = {random.between(2, map.tile.width), random.between(2, map.tile.height)},
        .edge_slide = seed % 4 != 0,
        .lips = Lips::all(random.between(0, 3)),
        .speed = {random.between(1 << 16, 9 << 16)}};
    const auto somewhere_in = [&](Cell cell) {
      const Box box = box_of(cell, map.tile);
      return Point{random.between(box.left, box.right - spec.size.width),
                   random.between(box.top, box.bottom - spec.size.height)};
    };
    Stage stage{map};
    const EntityId id = stage.spawn(spec, somewhere_in({0, 0}));
    EXPECT_GE(journey(stage, id, somewhere_in(flood(map, {0, 0}).back()), GetParam(), 3000), 0)
        << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Both, Paths, testing::Bool(),
                         [](const auto& row) { return row.param ? "Walking" : "Stepping"; });

TEST(PathsToEntities, FollowThemAndStopWithinTheirRange) {
  Stage stage{open_map({{3, -1}, {3, 0}, {3, 1}})};
  const EntityId target = stage.spawn(kSeeker, middle_of({8, 0}));
  const EntityId id = stage.spawn(kSeeker, middle_of({0, 0}));
  stage.world.walk(id, Course::to(target, 2));
  stage.run(100);
  EXPECT_EQ(get_dist(stage.world, stage[id], stage[target]), 2);
  stage.world.jump_to(target, position_of(middle_of({-4, 0})));
  stage.world.walk(id, Course::to(target));
  stage.run(150);
  EXPECT_EQ(bounds_dist(stage[id], stage[target]), 0);
}

TEST(PathsToEntities, TwoWalkersPassEachOther) {
  Stage stage{drawn_map({"........", "........"})};
  const EntityId east = stage.spawn(kSeeker, middle_of({0, 0}));
  const EntityId west = stage.spawn(kSeeker, middle_of({7, 0}));
  stage.world.walk(west, Course::to(position_of(middle_of({0, 0}))));
  EXPECT_GT(journey(stage, east, middle_of({7, 0}), true), 0);
  stage.run(100);
  EXPECT_EQ(stage.at(west), middle_of({0, 0}));
}

TEST(PathWork, IsSharedOutSoThatNobodyStarves) {
  TileMap map = drawn_map(Lines(100, std::string(100, '.')));
  for (const Cell cell : {Cell{98, 99}, Cell{99, 98}}) map.cells[map.index_of(cell)] = kWall;
  Stage stage{map};
  // Each search for the sealed corner runs to its limit.
  constexpr int kPerTick = kMaxPathPlacesPerTick / kMaxPathPlaces;
  for (int i = 0; i < 2 * kPerTick + 10; ++i) {
    const EntityId id = stage.spawn({.size = {24, 24}, .mask = kDefaultLayer, .tile_mover = true},
                                    {i % 50 * 64, i / 50 * 64});
    stage.world.walk(id, Course::to(position_of({99 * 32, 99 * 32})), 1, Fixed::from_pixels(1));
  }
  const auto count_with_routes = [&] {
    return std::ranges::count_if(stage.world.save().walks,
                                 [](const Walk& walk) { return !walk.route.turns.empty(); });
  };
  stage.run(1);
  EXPECT_GE(count_with_routes(), kPerTick);
  EXPECT_LE(count_with_routes(), kPerTick + 1);
  EXPECT_GT(stage.world.save().next_pathfinder, 0U);
  stage.run(2);
  EXPECT_EQ(count_with_routes(), 2 * kPerTick + 10);
}

}  // namespace
}  // namespace sidestep::sim
