#include <gtest/gtest.h>

#include "protocol/sight/line_of_sight.hpp"
#include "sim/characters/controls.hpp"
#include "sim/queries/queries.hpp"
#include "tests/sim/game_count.hpp"
#include "tests/sim/sectors/plan.hpp"

namespace sidestep::protocol {
namespace {

constexpr int kSightLead = 30;
constexpr std::string_view kSightGlyphs = ".#|-~1238";

// '#' is a wall, '|' and '-' are walls 8 pixels thick, '~' is solid on another layer, and a digit
// is a floor of so many times 32 pixels.
sim::Game game_drawn(const std::vector<std::string>& rows,
                     sim::WorldKind kind = sim::WorldKind::kTopDown) {
  sim::TileMap map{.columns = static_cast<int>(rows[0].size()),
                   .rows = static_cast<int>(rows.size())};
  const auto is_drawn = [&](char glyph) {
    return std::ranges::any_of(rows, [&](auto& row) { return row.find(glyph) != row.npos; });
  };
  map.shapes.assign(2, sim::Shape{map.tile});
  map.shapes[0].fill({8, 0, 16, 32});
  map.shapes[1].fill({0, 16, 32, 24});
  map.kinds = {{},
               {.solid = true},
               {.solid = is_drawn('|'), .shape = 0},
               {.solid = is_drawn('-'), .shape = 1},
               {.solid = true, .layers = 2}};
  for (const int height : {1, 2, 3, 8}) {
    map.kinds.push_back({.floor_height = kind == sim::WorldKind::kIsometric ? 32 * height : 0});
  }
  for (const std::string& row : rows) {
    for (const char glyph : row) {
      const std::size_t at = kSightGlyphs.find(glyph);
      map.cells.push_back(at == std::string_view::npos ? 0 : static_cast<sim::TileKindId>(at));
    }
  }
  sim::Game game = sim::game_of(std::make_shared<const sim::TileMap>(map));
  game.kind = kind;
  game.layer_names.emplace_back("water");
  game.entity_kinds.push_back({.name = "door", .ready_made = {.door = sim::Door{"gate"}}});
  return game;
}

struct SightRoom {
  explicit SightRoom(sim::Game made)
      : game{std::make_shared<const sim::Game>(std::move(made))}, world{game}, sight{*game} {}

  void update() { sight.update(world, world.take_changed_tiles()); }

  [[nodiscard]] Figure figure_at(sim::Point centre, int side = 24) const {
    const bool has_heights =
        game->kind == sim::WorldKind::kIsometric || game->kind == sim::WorldKind::kSectors;
    const sim::Fixed floor = world.floor_under({.size = {1, 1}}, sim::position_of(centre));
    return {sim::box_at({centre.x - side / 2, centre.y - side / 2}, {side, side}),
            static_cast<int>(floor.floor()), has_heights ? 40 : 0};
  }

  [[nodiscard]] bool sees(sim::Point from, sim::Point to, int lead = kSightLead) const {
    return sight.is_clear(0, {figure_at(from), figure_at(to), lead});
  }

  /// By the engine's own rays, from the eye to some points of the target.
  [[nodiscard]] bool truly_sees(const Figure& viewer, const Figure& target) const {
    const sim::Box& box = target.box;
    for (const int x : {box.left + 1, (box.left + box.right) / 2, box.right - 2}) {
      for (const int y : {box.top + 1, (box.top + box.bottom) / 2, box.bottom - 2}) {
        sim::Ray ray{
            {(viewer.box.left + viewer.box.right) / 2, (viewer.box.top + viewer.box.bottom) / 2},
            {x, y},
            0,
            sim::kDefaultLayer,
            false};
        if (viewer.depth > 0) {
          ray.rise = {sim::Fixed::from_pixels(viewer.elevation + viewer.depth),
                      sim::Fixed::from_pixels(target.elevation + target.depth)};
        }
        if (!sim::cast_ray(world, ray)) return true;
      }
    }
    return false;
  }

  std::shared_ptr<const sim::Game> game;
  sim::World world;
  LineOfSight sight;
};

sim::Point marked_in(const std::vector<std::string>& rows, char glyph) {
  const auto row = std::ranges::find_if(rows, [&](auto& it) { return it.find(glyph) != it.npos; });
  return {static_cast<int>(row->find(glyph)) * 32 + 16,
          static_cast<int>(row - rows.begin()) * 32 + 16};
}

struct SightCase {
  const char* name;
  bool seen;
  std::vector<std::string> rows;
  sim::WorldKind kind = sim::WorldKind::kTopDown;
};

const SightCase kSightCases[] = {
    {"OpenGround", true, {"a........b"}},
    {"HuggingOneWall", false, {".#.", "a#b", ".#."}},
    {"AThinWall", false, {".|.", "a|b", ".|."}},
    {"AThinFloor", false, {".a.", "---", ".b."}, sim::WorldKind::kSideView},
    {"OverWater", true, {".~~.", "a~~b", ".~~."}},
    {"PastAPillar", true, {".......", "a..#..b", "......."}},
    {"ThroughAWindow", true, {"...#...", "a......", "...#..b"}},
    {"BehindAWideWall",
     false,
     {".......", "...#...", "...#...", "a..#..b", "...#...", "...#...", "......."}},
    {"BetweenTouchingCorners", false, {"a..#", "..#.", ".#..", "#..b"}},
    {"RoundAFarCorner",
     false,
     {"a........", "########.", "########.", "########.", "########.", "########b"}},
    {"JustRoundACorner",
     true,
     {".......a.", "########.", "########.", "########.", "########.", "########b"}},
    {"OverALowCliff", true, {"..1..", "a.1.b", "..1.."}, sim::WorldKind::kIsometric},
    {"BehindAHighCliff", false, {"..2..", "a.2.b", "..2.."}, sim::WorldKind::kIsometric},
};

class SightOnTiles : public testing::TestWithParam<SightCase> {};

TEST_P(SightOnTiles, IsAsDrawnFromEitherEnd) {
  const auto& [name, seen, rows, kind] = GetParam();
  const SightRoom room{game_drawn(rows, kind)};
  EXPECT_EQ(room.sees(marked_in(rows, 'a'), marked_in(rows, 'b')), seen);
  EXPECT_EQ(room.sees(marked_in(rows, 'b'), marked_in(rows, 'a')), seen);
}
INSTANTIATE_TEST_SUITE_P(Maps, SightOnTiles, testing::ValuesIn(kSightCases),
                         [](const auto& row) { return std::string{row.param.name}; });

TEST(Sight, NoLeadGoesThroughAWall) {
  const SightRoom room{game_drawn({"...|...", "...|...", "...|..."})};
  for (const int lead : {0, 30, 96, 400}) EXPECT_FALSE(room.sees({92, 48}, {124, 48}, lead));
}

TEST(Sight, NorDoesALongOneOnTheSlant) {
  const SightRoom room{
      game_drawn(std::vector<std::string>(40, std::string(20, '.') + '|' + std::string(20, '.')))};
  for (const int lead : {96, 120, 240}) EXPECT_FALSE(room.sees({300, 300}, {1000, 990}, lead));
}

TEST(Sight, ItHoldsOnOddTilesAtNegativeCells) {
  const std::vector<std::string> rows{"..#..", "..#..", "..#..", "..#..", "..#..", "....."};
  sim::TileMap map = *game_drawn(rows).levels[0].map;
  map.tile = {50, 27};
  map.first = {-4, -5};
  map.kinds.resize(2);
  map.shapes.clear();
  const SightRoom room{sim::game_of(std::make_shared<const sim::TileMap>(map))};
  EXPECT_FALSE(room.sees({-113, -120}, {-37, -120}));
  EXPECT_TRUE(room.sees({-113, -10}, {-37, -10}));
}

TEST(Sight, OneWhoFallsIsShownWhatIsFurtherDown) {
  std::vector<std::string> rows(6, ".#########");
  rows.resize(8, "..........");
  SightRoom room{game_drawn(rows, sim::WorldKind::kSideView)};
  const sim::EntityId player = room.world.spawn({.at = sim::position_of({0, 32})});
  const auto sees_the_foot = [&] {
    Sightline line = room.sight.looking_from(room.world, *room.world.find(player));
    line.target = room.figure_at({300, 240});
    return room.sight.is_clear(0, line);
  };
  EXPECT_FALSE(sees_the_foot());
  ASSERT_TRUE(sim::set_velocity(room.world, player, {.up = sim::Fixed::from_pixels(-24)}));
  EXPECT_TRUE(sees_the_foot());
}

TEST(Sight, FromAHeightItReachesOverACliff) {
  const SightRoom room{game_drawn({"82.....", "82.....", "82....."}, sim::WorldKind::kIsometric)};
  EXPECT_TRUE(room.sees({16, 48}, {200, 48}));
}

TEST(Sight, WhatIsSetInAWallShowsOnItsFace) {
  const SightRoom room{game_drawn({"...###.", "...###.", "...###."})};
  EXPECT_TRUE(room.sees({16, 48}, {112, 48}));
  EXPECT_FALSE(room.sees({16, 48}, {144, 48}));
}

TEST(Sight, ItFollowsTilesAndDoors) {
  SightRoom room{game_drawn({"..#..", "..#..", "..#.."})};
  const auto is_open = [&] {
    room.update();
    return room.sees({16, 48}, {144, 48});
  };
  EXPECT_FALSE(is_open());
  room.world.set_tile({2, 1}, 0);
  EXPECT_TRUE(is_open());

  const sim::EntityId door =
      room.world.spawn({.kind = 1, .at = sim::position_of({76, 32}), .size = sim::Size{8, 32}});
  EXPECT_FALSE(is_open());
  const Figure itself{room.world.find(door)->box()};
  EXPECT_TRUE(room.sight.is_clear(0, {room.figure_at({16, 48}), itself, kSightLead}));
  EXPECT_TRUE(room.sight.is_clear(0, {room.figure_at({144, 48}), itself, kSightLead}));

  sim::EntitySpec spec = room.world.find(door)->spec;
  for (const bool solid : {false, true}) {
    spec.solid = solid;
    room.world.set_spec(door, spec);
    EXPECT_EQ(is_open(), !solid);
  }
  room.world.despawn(door);
  EXPECT_TRUE(is_open());
}

TEST(Sight, ATargetWiderThanAnyShaftIsShown) {
  const SightRoom room{game_drawn(std::vector<std::string>(100, "..|..."))};
  const auto sees_one_of = [&](int height) {
    return room.sight.is_clear(0, {room.figure_at({16, 48}), {{130, 0, 160, height}}, kSightLead});
  };
  EXPECT_FALSE(sees_one_of(300));
  EXPECT_TRUE(sees_one_of(3200));
}

sim::Game game_planned(const sim::sectors::Plan& plan) {
  sim::Game game{.kind = sim::WorldKind::kSectors};
  game.levels.push_back(sim::sector_level("", std::make_shared<const sim::SectorMap>(plan.map)));
  return game;
}

TEST(Sight, AmongSectorsItFollowsFloorsAndCeilings) {
  sim::sectors::Plan plan;
  plan.island({-4, -250}, {4, 250}, {.floor = 0, .ceiling = 0});
  SightRoom room{game_planned(plan)};
  const auto sees_with = [&](int floor, int ceiling) {
    for (const auto& [plane, to] :
         {std::pair{sim::Plane::kCeiling, ceiling}, {sim::Plane::kFloor, floor}}) {
      room.world.move_plane({1, 0}, plane, sim::Fixed::from_pixels(to), {});
      room.world.move_solids();
    }
    room.update();
    return room.sees({-20, 0}, {100, 0});
  };
  EXPECT_FALSE(room.sees({-20, 0}, {20, 0}));
  EXPECT_TRUE(sees_with(0, 128));
  EXPECT_TRUE(sees_with(24, 128));
  EXPECT_FALSE(sees_with(96, 128));
  EXPECT_TRUE(sees_with(0, 128));
  EXPECT_FALSE(sees_with(0, 0));
}

TEST(Sight, AmongSectorsAWallOfManyLinesHidesAndAPillarDoesNot) {
  sim::sectors::Plan plan;
  const auto vertex = [](int x, int y) {
    return sim::sectors::Vertex{static_cast<std::int16_t>(x), static_cast<std::int16_t>(y)};
  };
  for (int y = 0; y < 200; y += 10) plan.line({vertex(y % 20, y), vertex((y + 10) % 20, y + 10)});
  plan.island({-8, -160}, {8, -140}, {});
  const SightRoom room{game_planned(plan)};
  EXPECT_FALSE(room.sees({-100, -100}, {100, -100}));
  EXPECT_TRUE(room.sees({-100, -15}, {100, -15}));
  EXPECT_TRUE(room.sees({-100, 150}, {100, 150}));
}

TEST(Sight, AmongSectorsALongEntityThatSticksThroughAWallIsShown) {
  sim::sectors::Plan plan;
  plan.island({-4, -250}, {4, 250}, {.floor = 0, .ceiling = 0});
  const SightRoom room{game_planned(plan)};
  const auto sees_from_x = [&](int left) {
    return room.sight.is_clear(0, {room.figure_at({-100, 0}), {{left, -8, 150, 8}}, kSightLead});
  };
  EXPECT_TRUE(sees_from_x(-30));
  EXPECT_FALSE(sees_from_x(4));
}

sim::Game random_sight_game(sim::WorldKind kind, sim::Random& random) {
  if (kind == sim::WorldKind::kSectors) {
    sim::sectors::Plan plan{{{0, -768}, {0, 0}, {768, 0}, {768, -768}}};
    const auto near = [&](int middle, int least, int most) {
      return static_cast<std::int16_t>(middle + random.between(least, most));
    };
    for (int x = 128; x < 768; x += 256) {
      for (int y = -128; y > -768; y -= 256) {
        plan.island({near(x, -120, -4), near(y, -120, -4)}, {near(x, 4, 120), near(y, 4, 120)},
                    {.floor = near(0, 0, 160), .ceiling = near(0, 100, 220)});
      }
    }
    return game_planned(plan);
  }
  const std::string_view glyphs = kind == sim::WorldKind::kIsometric ? "#1238"
                                  : random.below(2) == 0             ? "#"
                                                                     : "#|-~";
  std::vector<std::string> rows(24, std::string(24, '.'));
  for (int wall = 0; wall < 24; ++wall) {
    const char glyph = glyphs[random.below(glyphs.size())];
    const bool upright = glyph == '|' || (glyph != '-' && random.below(2) == 0);
    int column = random.between(0, 23);
    int row = random.between(0, 23);
    for (int left = random.between(1, 9); left > 0 && column < 24 && row < 24; --left) {
      rows[row][column] = glyph;
      ++(upright ? row : column);
    }
  }
  return game_drawn(rows, kind);
}

class SightAtRandom : public testing::TestWithParam<sim::WorldKind> {};

TEST_P(SightAtRandom, ShowsAllThatARayReachesNowOrAfterAStepAndHidesMostOfTheRest) {
  int unseen = 0;
  int hidden = 0;
  for (int seed = 1; seed <= sim::game_count(12); ++seed) {
    sim::Random random{static_cast<std::uint64_t>(seed)};
    const SightRoom room{random_sight_game(GetParam(), random)};
    const auto is_free = [&](sim::Point at) {
      return !room.world.hits_wall(room.figure_at(at).box);
    };
    for (int pair = 0; pair < 150; ++pair) {
      const sim::Point from{random.between(40, 728), random.between(40, 728)};
      const sim::Point to{random.between(40, 728), random.between(40, 728)};
      const sim::Point next{from.x + random.between(-11, 11), from.y + random.between(-11, 11)};
      if (!is_free(from) || !is_free(to)) continue;
      const Figure target = room.figure_at(to);
      const bool may_step =
          is_free(next) && room.figure_at(next).elevation == room.figure_at(from).elevation;
      if (room.truly_sees(room.figure_at(from), target) ||
          (may_step && room.truly_sees(room.figure_at(next), target))) {
        EXPECT_TRUE(room.sees(from, to)) << "seed " << seed << ", from " << from.x << ',' << from.y
                                         << " to " << to.x << ',' << to.y;
      } else {
        ++unseen;
        hidden += room.sees(from, to) ? 0 : 1;
      }
    }
  }
  EXPECT_GT(unseen, 100);
  EXPECT_GT(hidden, unseen / 2);
  RecordProperty("hidden_percent", 100 * hidden / unseen);
}
INSTANTIATE_TEST_SUITE_P(Kinds, SightAtRandom,
                         testing::Values(sim::WorldKind::kTopDown, sim::WorldKind::kSideView,
                                         sim::WorldKind::kIsometric, sim::WorldKind::kSectors));

}  // namespace
}  // namespace sidestep::protocol
