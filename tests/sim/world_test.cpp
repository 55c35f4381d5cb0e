#include <gtest/gtest.h>

#include <set>

#include "sim/world/world_state.hpp"
#include "tests/sim/scene.hpp"

namespace sidestep::sim {
namespace {

const EntitySpec kSmall{.size = {16, 16}};
const EntitySpec kGhost{.size = {16, 16}, .solid = false};

TEST(Entities, AStaleIdFailsSafely) {
  World world = world_of(open_map());
  const EntityId stale = world.spawn(kSmall, {});
  world.despawn(stale);
  const EntityId heir = world.spawn(kSmall, {});
  ASSERT_EQ(heir.slot, stale.slot);
  for (const EntityId id : {stale, EntityId{}, EntityId{99, 1}}) {
    EXPECT_EQ(world.find(id), nullptr);
    EXPECT_FALSE(world.despawn(id));
    EXPECT_FALSE(world.set_motion(id, {}));
    EXPECT_EQ(world.slide(id, pixels(1, 0)).outcome, Outcome::kRefused);
    EXPECT_EQ(world.jump(id, pixels(1, 0)).outcome, Outcome::kRefused);
    EXPECT_EQ(world.move(id, pixels(1, 0)).outcome, Outcome::kRefused);
  }
  EXPECT_EQ(world.find(heir)->position, Position{});
  EXPECT_EQ(world.refusals(), Refusals{});
}

TEST(Entities, ImpossibleOnesAreNotSpawned) {
  World world = world_of(open_map());
  EXPECT_FALSE(world.spawn({.size = {0, 8}}, {}));
  EXPECT_FALSE(world.spawn({.size = {8, INT32_MAX}}, {}));
  EXPECT_FALSE(world.spawn({.size = {5000, 5000}}, {}));
  EXPECT_FALSE(world.spawn({.lips = Lips::all(-1)}, {}));
  EXPECT_FALSE(world.spawn({}, {Fixed{INT64_MIN}}));
  EXPECT_EQ(world.entities().size(), 0U);
}

TEST(Entities, ALoopMaySpawnAndDespawn) {
  World world = world_of(open_map());
  std::vector<EntityId> ids(5);
  for (EntityId& id : ids) id = world.spawn(kGhost, {});
  std::vector<std::uint64_t> seen;
  for (const Entity& entity : world.entities()) {
    seen.push_back(entity.born);
    if (entity.born != 1) continue;
    for (const int i : {0, 1, 3}) world.despawn(ids[i]);
    world.spawn(kGhost, {});
  }
  EXPECT_EQ(seen, (std::vector<std::uint64_t>{0, 1, 2, 4, 5}));
}

TEST(Entities, AreFoundWhereverTheGridRepeats) {
  World world = world_of({.columns = 600, .rows = 600, .cells = std::vector<TileKindId>(360'000)});
  std::vector<EntityId> movers;
  for (int i = 0; i < 200; ++i) {
    const int side = 1 + i * i % 300;
    const Point at{i % 15 * 1024, i / 15 * 1024};
    world.spawn({.size = {side, side}}, position_of({at.x + 500 - side, at.y}));
    movers.push_back(world.spawn(kSmall, position_of({at.x + 900, at.y + side - 1})));
  }
  for (const EntityId mover : movers) {
    EXPECT_EQ(world.slide(mover, pixels(-900, 0)), (MoveResult{Outcome::kBlocked, 400}));
  }
}

TEST(Moves, HooksCanReadTheChain) {
  Scene scene{open_map(), kSmall, {8, 8}};
  std::vector<MoveRecord> chain;
  scene.on_notice = [&](Notice notice, const Contact&) {
    if (notice == Notice::kExited) {
      chain = {*scene.world.current_move(), *scene.world.current_move()->interrupted};
    } else if (chain.empty()) {
      scene.world.jump_to(scene.mover, position_of({200, 8}), Facing::kWest);
    }
  };
  scene.world.slide(scene.mover, pixels(30, 0), Facing::kEast);
  ASSERT_EQ(chain.size(), 2U);
  EXPECT_EQ(chain[0].kind, MoveKind::kJump);
  EXPECT_EQ(chain[0].depth, 2);
  EXPECT_EQ(chain[0].from, position_of({17, 8}));
  EXPECT_EQ(chain[0].to, position_of({200, 8}));
  EXPECT_EQ(chain[0].old_facing, Facing::kEast);
  EXPECT_EQ(chain[0].new_facing, Facing::kWest);
  EXPECT_FALSE(chain[0].cancelled);
  EXPECT_EQ(chain[1].mover, scene.mover);
  EXPECT_EQ(chain[1].kind, MoveKind::kSlide);
  EXPECT_EQ(chain[1].to, position_of({38, 8}));
  EXPECT_EQ(chain[1].interrupted, nullptr);
  EXPECT_TRUE(chain[1].cancelled);
  EXPECT_EQ(scene.world.current_move(), nullptr);
  EXPECT_EQ(scene.world.find(scene.mover)->jumps, 1U);
}

TEST(Moves, OnlySoManyStartUnderOne) {
  Scene scene{open_map({{1, 0}}), kSmall, {16, 8}};
  const EntityId other = scene.world.spawn(kSmall, position_of({200, 200}));
  int started = 0;
  scene.on_notice = [&](Notice, const Contact&) {
    while (scene.world.slide(other, {}).outcome == Outcome::kDone) ++started;
    EXPECT_EQ(scene.world.slide(scene.mover, {}).outcome, Outcome::kRefused);
  };
  for (const int chains : {1, 2}) {
    EXPECT_EQ(scene.world.slide(scene.mover, pixels(1, 0)).outcome, Outcome::kBlocked);
    EXPECT_EQ(started, 1023 * chains);
    EXPECT_EQ(scene.world.refusals().moves, 2U * chains);
  }
}

TEST(Moves, HugeDistancesEndAtTheEdge) {
  const Fixed most{INT64_MAX};
  const Fixed least{INT64_MIN};
  const std::pair<Offset, Point> cases[] = {
      {{most, {}}, {752, 8}},
      {{{}, least}, {8, -256}},
      {{most, least}, {752, -256}},
      {{least, Fixed::from_pixels(3)}, {-256, 11}},
      {{Fixed::from_pixels(-3), most}, {5, 752}},
      {{most, Fixed{1}}, {752, 8}},
  };
  for (const auto& [by, end] : cases) {
    Scene scene{open_map(), {.size = {16, 16}, .lips = Lips::all(INT32_MAX)}, {8, 8}};
    EXPECT_EQ(scene.world.jump(scene.mover, by).outcome, Outcome::kBlocked);
    EXPECT_EQ(scene.world.move(scene.mover, by).outcome, Outcome::kBlocked);
    EXPECT_EQ(scene.world.jump_to(scene.mover, {by.x, by.y}).outcome, Outcome::kBlocked);
    EXPECT_EQ(scene.world.slide(scene.mover, by).outcome, Outcome::kBlocked);
    EXPECT_EQ(scene.at(), end);
  }
}

TEST(Notices, EndlessSpawningIsStopped) {
  Scene scene{open_map(), kGhost, {8, 8}};
  scene.on_notice = [&](Notice notice, const Contact&) {
    if (notice == Notice::kEntered) scene.world.spawn({.size = {1, 1}, .kind = 1}, {});
  };
  scene.world.spawn(kGhost, {});
  EXPECT_EQ(scene.world.entities().size(), 1U + kMaxChangeDepth);
  EXPECT_EQ(scene.world.refusals().changes, 1U);
}

TEST(Notices, EndlessTileChangesAreStopped) {
  Scene scene{open_map(), kGhost, {8, 8}};
  int changes = 0;
  scene.on_notice = [&](Notice notice, const Contact&) {
    if (notice != Notice::kEntered) return;
    while (scene.world.set_tile({0, 0}, 1 - scene.world.tile_at({0, 0}))) ++changes;
  };
  scene.world.set_tile({0, 0}, kWall);
  EXPECT_EQ(changes, kMaxChangesPerNotice);
}

TEST(Notices, ALongFuseOfDespawnsBurnsToItsEnd) {
  Scene scene{open_map(), kGhost, {0, 0}};
  std::vector<EntityId> fuse;
  fuse.reserve(20'000);
  for (int i = 0; i < 20'000; ++i) {
    fuse.push_back(scene.world.spawn({.size = {1, 1}}, position_of({i % 200, 100 + i / 200})));
  }
  scene.on_notice = [&](Notice, const Contact&) {
    if (fuse.empty()) return;
    const EntityId next = fuse.back();
    fuse.pop_back();
    scene.world.despawn(next);
  };
  scene.world.despawn(scene.mover);
  EXPECT_EQ(scene.world.entities().size(), 0U);
  EXPECT_EQ(scene.notices("exited").size(), 20'001U);
  EXPECT_EQ(scene.world.save().next_ids.size(), 20'001U);
}

TEST(Tiles, ChangesBelongToOneWorld) {
  const auto map = std::make_shared<TileMap>(open_map());
  World world{map};
  const World neighbour{map};
  EXPECT_TRUE(world.set_tile({3, 1}, kWall));
  EXPECT_TRUE(world.set_tile({5, 0}, kWall));
  EXPECT_TRUE(world.set_tile({3, 1}, 0));
  EXPECT_FALSE(world.set_tile({99, 0}, kWall));
  EXPECT_FALSE(world.set_tile({0, 0}, 2));
  EXPECT_TRUE(world.hits_wall(box_of({5, 0}, map->tile)));
  EXPECT_FALSE(neighbour.hits_wall(box_of({5, 0}, map->tile)));
  EXPECT_EQ(world.take_changed_tiles(), (std::vector<Tile>{{{5, 0}, kWall}, {{3, 1}, 0}}));
  EXPECT_TRUE(world.take_changed_tiles().empty());
  ASSERT_EQ(world.tile_overlay().size(), 1U);
  EXPECT_EQ(world.tile_overlay()[0], (Tile{{5, 0}, kWall}));
}

TEST(Triggers, ARedirectTakesOverTheMove) {
  World world = world_of(
      drawn_map({"..v.", "....", "...."}, {{'v', {.behaviour = Redirect{Heading::kSouth, 40}}}}));
  const EntityId id = world.spawn(kSmall, position_of({8, 8}));
  EXPECT_EQ(world.slide(id, pixels(100, 0)), (MoveResult{Outcome::kCancelled, 41}));
  EXPECT_EQ(world.find(id)->position, position_of({49, 48}));
}

TEST(Triggers, AWideTeleporterIsLeftAsAWhole) {
  World world = world_of(drawn_map({".a..bbb."}, {{'a', {.behaviour = Teleport{{144, 16}}}},
                                                  {'b', {.behaviour = Teleport{{48, 16}}}}}));
  const EntityId id = world.spawn(kSmall, position_of({8, 8}));
  world.slide(id, pixels(20, 0));
  EXPECT_EQ(world.slide(id, pixels(96, 0)).outcome, Outcome::kDone);
  EXPECT_TRUE(world.save().arrivals.empty());
  world.slide(id, pixels(-20, 0));
  EXPECT_EQ(world.find(id)->position, position_of({40, 8}));
  world.despawn(id);
  EXPECT_TRUE(world.save().arrivals.empty());
}

TEST(Triggers, ATeleporterLeadsBesideASquatterAndOntoItsExitOnceThatIsClear) {
  World world = world_of(drawn_map({".a..b."}, {{'a', {.behaviour = Teleport{{144, 16}}}},
                                                {'b', {.behaviour = Teleport{{48, 16}}}}}));
  const EntityId squatter = world.spawn(kSmall, position_of({40, 8}));
  const EntityId id = world.spawn(kSmall, position_of({8, 8}));
  world.slide(id, pixels(20, 0));
  EXPECT_EQ(world.find(id)->position, position_of({160, 16}));
  world.despawn(squatter);
  world.jump_to(id, position_of({16, 8}));
  world.slide(id, pixels(1, 0));
  EXPECT_EQ(world.find(id)->position, position_of({136, 8}));
}

/// Has something in every field.
World busy_world() {
  World world =
      world_of(drawn_map({".a..b.", "......"}, {{'a', {.behaviour = Teleport{{144, 16}}}},
                                                {'b', {.behaviour = Teleport{{48, 16}}}}}));
  const EntityId gone = world.spawn(kGhost, {});
  world.spawn(kSmall, position_of({40, 8}));
  world.slide(world.spawn(kSmall, position_of({0, 40})), {Fixed::from_decimal(2.5), Fixed{-7}});
  world.despawn(gone);
  world.set_tile({5, 1}, kWall);
  world.set_tile({5, 0}, kWall);
  world.random().next();
  return world;
}

/// Calls `change` with each number in a state.
template <class Change>
struct EachNumber {
  Change change;

  template <class Field>
  void operator()(const char* name, Field& field) {
    if constexpr (std::is_integral_v<Field> || std::is_enum_v<Field>) {
      change(name, field);
    } else if constexpr (std::is_same_v<Field, Table> || std::is_empty_v<Field>) {
      return;
    } else if constexpr (requires { field.has_value(); }) {
      if (field) (*this)(name, *field);
    } else if constexpr (requires { field.index(); }) {
      std::visit([&](auto& held) { (*this)(name, held); }, field);
    } else if constexpr (requires { field.size(); }) {
      for (auto& element : field) (*this)(name, element);
    } else {
      visit_fields(field, *this);
    }
  }
};

TEST(State, EveryFieldCountsInTheHash) {
  WorldState state = busy_world().save();
  std::set<std::uint64_t> hashes{hash_of(state)};
  const auto flip = [&]<class Number>(const char* name, Number& number) {
    const Number before = number;
    number = static_cast<Number>(static_cast<std::uint64_t>(number) ^ 1);
    EXPECT_TRUE(hashes.insert(hash_of(state)).second) << name;
    number = before;
  };
  visit_fields(state, EachNumber<decltype(flip)>{flip});
  EXPECT_GT(hashes.size(), 70U);
}

TEST(State, TheVisitorReachesEveryField) {
  WorldState state = busy_world().save();
  state.refusals = {1, 1};
  state.entities[0].position.elevation = {1};
  state.entities[0].position.level = 1;
  state.entities[0].container = {1, 1};
  state.entities[0].motion = {
      {{1}, {1}}, Axis::kVertical, Facing::kEast, 1, 1, 1, {1}, {{1}, {1}, {1}}, 1, {1, 1, 1}};
  state.entities[0].spec = {{1, 1},
                            1,
                            true,
                            true,
                            Bias::kVertical,
                            1,
                            Lips::all(1),
                            {1},
                            {1},
                            {1, 1},
                            1,
                            1,
                            true,
                            true,
                            true,
                            {{1, 1, 1, 1}},
                            1,
                            1,
                            true,
                            true};
  state.overlay[0].level = state.arrivals[0].leads_to_level = 1;
  state.ticks = state.next_pathfinder = 1;
  state.sectors = {
      {{1, 1},
       {1},
       {1},
       PlaneMove{Plane::kCeiling, {1}, {1}, true, {1}, 1, PlaneMove::Stage::kBack, 1}}};
  state.spent_lines = {{1, 1}};
  state.characters = {};  // The tests of characters do the same for it.
  state.tables = {{{1, 1}}};
  state.homes = {{{1, 1}, position_of({1, 1}, 1)}};
  state.walks = {{{1, 1},
                  {Course::Aim::kTo, Facing::kEast, EntityId{1, 1}, 1},
                  1,
                  {1},
                  1,
                  true,
                  {{{1, 1}}, {1, 1}, true, 1}}};
  const auto clear = []<class Number>(const char*, Number& number) { number = {}; };
  visit_fields(state, EachNumber<decltype(clear)>{clear});

  const Entity blank{.motion = {.facing = {}},
                     .spec = {.size = {},
                              .solid = false,
                              .edge_slide = false,
                              .slope_limit = 0,
                              .layers = 0,
                              .mask = 0}};
  Entity boxed = blank;
  boxed.spec.boxes = {{}};
  EXPECT_EQ(state, (WorldState{
                       .entities = {boxed, blank},
                       .next_ids = {{}},
                       .overlay = {{}, {}},
                       .arrivals = {{}},
                       .tables = {{}},
                       .walks = {{.course = {.direction = {}}, .lag = 0, .route = {.turns = {{}}}}},
                       .homes = {{}},
                       .sectors = {{.move = PlaneMove{}}},
                       .spent_lines = {{}}}));
}

TEST(State, RestoringIsSilentAndKeepsTheLedger) {
  Scene saved{open_map(), kSmall, {24, 8}};
  Scene scene{open_map(), kSmall, {200, 200}};
  ASSERT_TRUE(scene.world.restore(saved.world.save()));
  EXPECT_TRUE(scene.notices().empty());
  scene.slide(pixels(8, 0));
  EXPECT_EQ(scene.notices(), std::vector<std::string>{"exited 0,0"});
}

TEST(State, AnImpossibleOneIsRefused) {
  using Damage = void (*)(WorldState&);
  const Damage damages[] = {
      [](WorldState& state) { state.entities[0].id.slot = 1000; },
      [](WorldState& state) { state.entities[0].id = state.next_ids[0]; },
      [](WorldState& state) { state.next_ids[0].generation = 0; },
      [](WorldState& state) { std::swap(state.entities[0], state.entities[1]); },
      [](WorldState& state) { state.spawned = 1; },
      [](WorldState& state) { state.entities[0].position.x.raw = INT64_MIN; },
      [](WorldState& state) { state.entities[0].position.y.raw += 1; },
      [](WorldState& state) { state.entities[0].spec.size.width = INT32_MAX; },
      [](WorldState& state) { state.entities[0].motion.remainder.x = Fixed::from_pixels(1); },
      [](WorldState& state) { state.overlay[0].kind = 99; },
      [](WorldState& state) { state.overlay[1].cell.row = 99; },
      [](WorldState& state) { std::swap(state.overlay[0], state.overlay[1]); },
  };
  World world = busy_world();
  const WorldState good = world.save();
  for (const Damage& damage : damages) {
    WorldState state = good;
    damage(state);
    EXPECT_FALSE(world.restore(state)) << "damage " << &damage - damages;
    EXPECT_EQ(world.save(), good);
  }
  EXPECT_TRUE(world.restore(good));
}

}  // namespace
}  // namespace sidestep::sim
