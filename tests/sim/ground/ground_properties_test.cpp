// Random bodies, platforms and hooks in worlds that have an up.

#include <gtest/gtest.h>

#include <set>

#include "sim/core/bodies.hpp"
#include "sim/world/world_state.hpp"
#include "tests/sim/game_count.hpp"
#include "tests/sim/ground/yard.hpp"

namespace sidestep::sim {
namespace {

int pick_from(Random& random, int low, int high) {
  return low + static_cast<int>(random.below(high - low + 1));
}

Game random_ground(WorldKind kind, Random random) {
  const bool side = kind == WorldKind::kSideView;
  const std::string tiles = side ? "..............##=_x~>/`" : ".........#112r4x~>";
  std::vector<std::string> rows(6, std::string(7, '.'));
  for (std::string& row : rows) {
    for (char& cell : row) cell = tiles[random.below(tiles.size())];
  }
  TileMap map = side ? side_map(rows) : height_map(rows);
  paint(map, {1, 2}, {.behaviour = Teleport{{176, 48}}});
  paint(map, {4, 4}, {.behaviour = Redirect{Heading::kWest, 12}});

  std::vector<EntityKind> kinds;
  for (int i = 0; i < 3; ++i) {
    const Waypoint end{pick_from(random, -60, 60), pick_from(random, -60, 60),
                       side ? 0 : pick_from(random, -20, 40)};
    kinds.push_back(lift_kind({40, side ? 8 : 40}, end, pick_from(random, 1, 7), i == 0));
  }
  kinds.push_back(
      {.name = "coin", .spec = {.size = {8, 8}, .solid = false, .depth = 8, .falls = true}});
  kinds.push_back(
      {.name = "walker",
       .spec = {.size = {12, 20}, .lips = Lips::all(4), .depth = 20, .step_height = 8}});
  kinds.push_back({.name = "cart",
                   .spec = {.size = {20, 16},
                            .boxes = {{0, 0, 4, 16}, {4, 12, 20, 16}},
                            .depth = 6,
                            .falls = true}});
  Game game = game_of_kind(kind, map, kinds);
  game.entity_kinds.back().ready_made.pushable = Pushable{};
  return game;
}

/// Plays by the world's own generator, so that a restored copy plays the same.
class Playground {
 public:
  explicit Playground(const Game& game) : stage{game} {
    stage.listen();
    stage.on_notice = [this](Notice notice, const Contact& contact) { hear(notice, contact); };
  }

  void fill() {
    World& world = stage.world;
    for (const int kind : {1, 2, 3, 4, 4, 5, 5, 5, 5, 6, 7, 7, 7, 7}) {
      const EntitySpec spec = world.game().spec_of(static_cast<EntityKindId>(kind));
      if (const auto place = world.find_place_for(spec)) world.spawn(spec, *place);
    }
    meddles = true;
  }

  void tick() {
    World& world = stage.world;
    Random& random = world.random();
    const auto speed = [&] { return Fixed{pick_from(random, -9 * 65536, 9 * 65536)}; };
    world.move_solids();
    for (const Entity& entity : world.entities()) {
      if (entity.spec.kind != 5) continue;
      const Velocity step{speed(), speed(), random.below(3) == 0 ? Fixed{} : speed()};
      world.travel(entity.id, {step, static_cast<Gait>(random.below(4))});
    }
    world.tick();
    stage.heard();
  }

  [[nodiscard]] std::set<std::string> truth() const {
    const World& world = stage.world;
    std::set<std::string> pairs;
    for (const Entity& entity : world.entities()) {
      for (const Entity& other : world.entities()) {
        if (other.id != entity.id && overlaps(entity, other))
          pairs.insert(pair_of(entity.id, other.id));
      }
      const Box box = entity.box();
      for (int row = tile_of(box.top, 32); row * 32 < box.bottom; ++row) {
        for (int column = tile_of(box.left, 32); column * 32 < box.right; ++column) {
          if (!covers(entity, box_of({column, row}, {32, 32}), 0)) continue;
          pairs.insert(pair_of(entity.id, Tile{{column, row}}));
        }
      }
    }
    return pairs;
  }

  Stage stage;
  std::set<std::string> announced;
  bool meddles = false;

 private:
  [[nodiscard]] std::string pair_of(EntityId mover, const Thing& thing) const {
    const std::string a = name_of(stage.world, mover);
    const std::string b = name_of(stage.world, thing);
    return std::min(a, b) + " " + std::max(a, b);
  }

  void hear(Notice notice, const Contact& contact) {
    if (notice != Notice::kBumped && !std::holds_alternative<Area>(contact.thing)) {
      const std::string pair = pair_of(contact.mover, contact.thing);
      const bool arrives = notice == Notice::kEntered || notice == Notice::kCrossed;
      EXPECT_TRUE(arrives ? announced.insert(pair).second : announced.erase(pair) == 1) << pair;
    }
    World& world = stage.world;
    Random& random = world.random();
    if (!meddles || random.below(12) != 0) return;
    const Waypoint by{pick_from(random, -9, 9), pick_from(random, -9, 9), pick_from(random, -9, 9)};
    if (world.find(contact.mover)->spec.kind <= 3) {
      world.move_platform(contact.mover, {by.x / 3, by.y / 3});
    } else if (random.below(2) == 0) {
      world.jump(contact.mover, pixels(by.x, by.y));
    } else {
      Puppet{stage, contact.mover}.travel(by, Gait::kAir);
    }
  }
};

void expect_nothing_inside_a_solid(const World& world) {
  for (const Entity& entity : world.entities()) {
    if (entity.spec.kind <= 3) continue;  // Platforms pass through the map, and one another.
    const std::string name = name_of(world, entity.id);
    for_each_box(entity, [&](const Box& box) { EXPECT_FALSE(world.hits_wall(box)) << name; });
    EXPECT_GE(entity.position.elevation, world.floor_under(entity.spec, entity.position)) << name;
    for (const Entity& other : world.entities()) {
      if (other.id == entity.id || !entity.spec.solid || !other.spec.solid) continue;
      EXPECT_TRUE(other.spec.one_way || !overlaps(entity, other))
          << name << " is in " << name_of(world, other.id);
    }
  }
}

class GroundProperties : public testing::TestWithParam<WorldKind> {};

TEST_P(GroundProperties, HoldWhateverHappens) {
  for (int seed = 1; seed <= game_count(12) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Game game = random_ground(GetParam(), Random{static_cast<std::uint64_t>(seed)});
    Playground play{game};
    play.fill();
    Playground copy{game};
    for (int tick = 0; tick < 60 && !HasFailure(); ++tick) {
      SCOPED_TRACE("tick " + std::to_string(tick));
      if (tick == 40) {
        ASSERT_TRUE(copy.stage.world.restore(play.stage.world.save()));
        copy.announced = play.announced;
        copy.meddles = true;
      }
      play.tick();
      if (tick >= 40) copy.tick();
      expect_nothing_inside_a_solid(play.stage.world);
      EXPECT_EQ(play.announced, play.truth());
    }
    EXPECT_EQ(copy.stage.world.hash(), play.stage.world.hash());
  }
}

TEST(CliffProperties, CliffsActAsWallsDoInATopDownWorld) {
  for (int seed = 1; seed <= game_count(12) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random{static_cast<std::uint64_t>(seed)};
    TileMap map = drawn_map(std::vector<std::string>(6, "......"));
    for (TileKindId& cell : map.cells) cell = random.below(4) == 0 ? kWall : 0;
    map.cells[map.index_of({2, 2})] = 0;
    Stage flat{game_of_kind(WorldKind::kTopDown, map)};
    map.kinds[kWall] = {.floor_height = 9};
    Stage high{game_of_kind(WorldKind::kIsometric, map)};

    const EntitySpec spec{.size = {pick_from(random, 8, 32), pick_from(random, 8, 32)},
                          .edge_slide = seed % 3 != 0,
                          .lips = Lips::all(pick_from(random, 0, 12)),
                          .depth = 16,
                          .step_height = 8};
    const EntityId id = flat.spawn(spec, {64, 64});
    ASSERT_EQ(high.spawn(spec, {64, 64}), id);
    flat.listen();
    high.listen();
    for (int move = 0; move < 60 && !HasFailure(); ++move) {
      const auto part = [&] {
        return Fixed{random.below(3) == 0 ? 0 : pick_from(random, -40 * 65536, 40 * 65536)};
      };
      const Offset by{part(), part()};
      EXPECT_EQ(high.world.slide(id, by), flat.world.slide(id, by));
      EXPECT_EQ(high[id], flat[id]);
      EXPECT_EQ(high.heard(), flat.heard());
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Kinds, GroundProperties,
                         testing::Values(WorldKind::kSideView, WorldKind::kIsometric));

}  // namespace
}  // namespace sidestep::sim
