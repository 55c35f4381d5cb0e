#include <gtest/gtest.h>

#include <utility>

#include "tests/sim/stage.hpp"

namespace sidestep::sim {
namespace {

Game crate_game(const Pushable& pushable = {}) {
  return game_with({open_map({{8, 0}})},
                   {{.name = "crate", .ready_made = {.pushable = pushable}}, {.name = "ox"}});
}

TEST(Pushables, ARowMovesSmoothlyUntilItMeetsAWall) {
  Stage stage{crate_game()};
  const EntityId id = stage.spawn({.size = {16, 16}, .lips = Lips::all(8)}, {14, 28});
  const EntityId first = stage.place("crate", {32, 0});
  const EntityId last = stage.place("crate", {65, 0});
  EXPECT_EQ(stage.world.slide(id, pixels(6, 0)), (MoveResult{Outcome::kDone, 6}));
  EXPECT_EQ(stage.at(id), (Point{20, 28})) << "no lip took it round";
  EXPECT_EQ(stage.at(first), (Point{36, 0}));
  EXPECT_EQ(stage.at(last), (Point{68, 0}));
  EXPECT_EQ(stage.world.slide(id, pixels(500, 0)).outcome, Outcome::kBlocked);
  EXPECT_EQ(stage.at(id), (Point{176, 28}));
  EXPECT_EQ(stage.at(last), (Point{224, 0}));
}

TEST(Pushables, HeedTheChainLimitAndWhoPushes) {
  const auto moved = [](const std::string& pusher, int crates) {
    Stage stage{crate_game({.by = {"ox"}, .chain = 2})};
    for (int i = 0; i < crates; ++i) stage.place("crate", {32 * i, 64});
    const EntityId id = stage.place(pusher, {32 * crates, 64});
    EXPECT_EQ(stage.world.jump(id, pixels(-4, 0)).outcome, Outcome::kBlocked);
    return stage.world.slide(id, pixels(-4, 0)).moved;
  };
  EXPECT_EQ(moved("ox", 2), 4);
  EXPECT_EQ(moved("ox", 3), 0);
  EXPECT_EQ(moved("player", 1), 0);
}

TEST(Pushables, OnTheGridGoATileAtATime) {
  Game game = crate_game();
  game.tile_movers = true;
  Stage stage{game};
  const EntityId id = stage.place("player", {128, 0});
  stage.place("crate", {160, 0});
  const EntityId last = stage.place("crate", {192, 0});
  EXPECT_EQ(stage.world.step(id, Course::along(Facing::kEast)), (MoveResult{Outcome::kDone, 32}));
  EXPECT_EQ(stage.at(last), (Point{224, 0}));
  EXPECT_EQ(stage.world.step(id, Course::along(Facing::kEast)), (MoveResult{Outcome::kBlocked, 0}));
}

TEST(Pushables, OnTheGridGlideWithWhoeverPushesTheRow) {
  Game game = crate_game();
  game.tile_movers = true;
  Stage stage{game};
  const EntityId id = stage.spawn({.speed = Fixed::from_pixels(4)}, {0, 0});
  const EntityId first = stage.place("crate", {32, 0});
  const EntityId last = stage.place("crate", {64, 0});
  stage.world.step(id, Course::along(Facing::kEast));
  for (const EntityId each : {id, first, last}) EXPECT_EQ(stage[each].motion.glide_ticks, 8);
}

TEST(Pushables, ARedirectGivesNoRightToPush) {
  TileMap map = open_map();
  paint(map, {1, 0}, {.behaviour = Redirect{Heading::kEast, 64}});
  Stage stage{game_with(
      {map}, {{.name = "crate", .ready_made = {.pushable = Pushable{{"ox"}}}}, {.name = "ox"}})};
  const EntityId id = stage.place("crate", {0, 0});
  const EntityId other = stage.place("crate", {64, 0});
  stage.world.slide(id, pixels(1, 0));
  EXPECT_EQ(stage.at(id), (Point{32, 0}));
  EXPECT_EQ(stage.at(other), (Point{64, 0}));
}

TEST(Pushables, AHookThatPushesTooDoesNotDoubleThePush) {
  Stage stage{crate_game()};
  const EntityId id = stage.place("player", {16, 8});
  const EntityId crate = stage.place("crate", {32, 0});
  stage.listen();
  stage.on_notice = [&](Notice notice, const Contact&) {
    if (notice == Notice::kBumped) stage.world.slide(crate, pixels(3, 0));
  };
  stage.world.slide(id, pixels(4, 0));
  EXPECT_EQ(stage.at(crate), (Point{36, 0}));
}

TEST(OneWayEntities, RefuseTheirHeadings) {
  EntityKind gate{.name = "gate", .spec = {.solid = false}};
  gate.ready_made.no_entry.add(Heading::kWest);
  gate.ready_made.no_exit.add(Heading::kNorth);
  Stage stage{game_with({open_map()}, {gate})};
  stage.place("gate", {32, 0});
  const EntityId id = stage.place("player", {0, 0});
  stage.world.slide(id, pixels(40, 0));
  EXPECT_EQ(stage.world.slide(id, pixels(0, -40)).moved, 15);
  EXPECT_EQ(stage.world.slide(id, pixels(40, 0)).outcome, Outcome::kDone);
  EXPECT_EQ(stage.world.slide(id, pixels(-40, 0)).moved, 16);
}

/// Lists what the ready-made behaviours tell a kind's own.
class Witness : public Behaviour {
 public:
  void crossed(World&, const Contact&) override { seen.emplace_back("crossed"); }
  void picked_up(World& world, const Contact& contact) override {
    seen.push_back(name_of(world, contact.mover) + " took " + name_of(world, contact.thing));
    // Stepping off and on again must not take it twice.
    world.jump(contact.mover, pixels(0, 99));
    world.jump(contact.mover, pixels(0, -99));
  }
  void switched(World& world, EntityId self, bool on) override {
    seen.push_back(name_of(world, self) + (on ? " on" : " off"));
  }

  Lines seen;
};

Game coin_game(bool solid) {
  return game_with({open_map()},
                   {{.name = "coin",
                     .spec = {.size = {8, 8}, .solid = solid},
                     .ready_made = {.pickup = Pickup{.counter = "gold", .amount = 5}}},
                    {.name = "hen"}});
}

TEST(Pickups, GoToPlayersWithoutSlowingThem) {
  for (const bool solid : {false, true}) {
    Stage stage{coin_game(solid)};
    const EntityId hen = stage.place("hen", {200, 0});
    const EntityId id = stage.place("player", {0, 0});
    for (const int x : {20, 40, 180}) stage.place("coin", {x, 0});
    stage.world.slide(hen, pixels(-40, 0));
    EXPECT_EQ(stage.world.slide(id, pixels(60, 0)).outcome, Outcome::kDone);
    EXPECT_EQ(stage.world.properties(id).get("gold"), 10);
    EXPECT_EQ(stage.world.entities().size(), 3U);
  }
}

TEST(Pickups, OneThatLandsOnAPlayerIsTaken) {
  Stage stage{coin_game(false)};
  const EntityId id = stage.place("player", {0, 0});
  EXPECT_EQ(stage.world.find(stage.place("coin", {0, 0})), nullptr);
  EXPECT_EQ(stage.world.properties(id).get("gold"), 5);
}

TEST(Pickups, AddToACountThatIsNotAnInteger) {
  Stage stage{coin_game(false)};
  const EntityId id = stage.place("player", {0, 0});
  stage.world.edit_properties(id)->set("gold", Real::from(20));
  stage.place("coin", {0, 0});
  EXPECT_EQ(stage.world.properties(id).get("gold"), Real::from(25));
}

TEST(Pickups, TellTheKindsOwnBehaviourOnce) {
  Stage stage{coin_game(false)};
  const auto witness = std::make_shared<Witness>();
  stage.world.set_behaviours({.entities = {nullptr, witness}});
  const EntityId id = stage.place("player", {0, 0});
  stage.place("coin", {20, 0});
  stage.world.slide(id, pixels(10, 0));
  EXPECT_EQ(witness->seen, (Lines{"crossed", "e0 took e1", "crossed"}));
  EXPECT_EQ(stage.world.properties(id).get("gold"), 5);
}

Game door_game(const Plate& plate) {
  return game_with({open_map()},
                   {{.name = "plate", .spec = {.solid = false}, .ready_made = {.plate = plate}},
                    {.name = "door", .ready_made = {.door = Door{"red"}}},
                    {.name = "trap", .ready_made = {.door = Door{"red", true}}},
                    {.name = "other", .ready_made = {.door = Door{"blue"}}},
                    {.name = "crate"}});
}

TEST(Doors, FollowThePlatesOfTheirChannelAndShutOnNobody) {
  Stage stage{door_game({"red"})};
  const auto witness = std::make_shared<Witness>();
  const EntityId door = stage.place("door", {0, 64});
  const EntityId plate = stage.place("plate", {0, 0});
  const EntityId trap = stage.place("trap", {200, 0});
  const EntityId other = stage.place("other", {300, 0});
  stage.spawn({.solid = false}, {0, 0});
  stage.run(1);
  EXPECT_EQ(stage.world.properties(door).get("open"), false);
  EXPECT_FALSE(stage[trap].spec.solid);

  const EntityId crate = stage.place("crate", {0, 0});
  stage.world.set_behaviours({.entities = {nullptr, witness, witness}});
  stage.run(2);
  EXPECT_EQ(std::exchange(witness->seen, {}), (Lines{"e1 on", "e0 on"}));
  EXPECT_EQ(stage.world.properties(plate).get("pressed"), true);
  EXPECT_TRUE(stage[trap].spec.solid);
  EXPECT_TRUE(stage[other].spec.solid);

  const EntityId id = stage.place("player", {40, 72});
  EXPECT_EQ(stage.world.slide(id, pixels(-32, 0)).outcome, Outcome::kDone);
  stage.world.despawn(crate);
  stage.run(2);
  EXPECT_FALSE(stage[door].spec.solid);
  stage.world.slide(id, pixels(-32, 0));
  stage.run(1);
  EXPECT_EQ(witness->seen, (Lines{"crossed", "e1 off", "e0 off"}));
  EXPECT_EQ(stage.world.slide(id, pixels(32, 0)).moved, 8);
}

TEST(Doors, OneThatAlreadySaysItIsOpenOpens) {
  Stage stage{door_game({"red"})};
  const EntityId trap = stage.place("trap", {0, 0});
  stage.world.edit_properties(trap)->set("open", true);
  stage.run(1);
  EXPECT_FALSE(stage[trap].spec.solid);
}

TEST(Doors, MayBeBuiltOverATeleporterAsMayAnythingAnchored) {
  TileMap map = open_map();
  paint(map, {0, 0}, {.behaviour = Teleport{{336, 16}}});
  Stage stage{game_with({map}, {{.name = "door", .ready_made = {.door = Door{"red"}}}})};
  EXPECT_EQ(stage.at(stage.place("door", {0, 0})), (Point{0, 0}));
  const EntitySpec anchored{.solid = false, .anchored = true};
  EXPECT_EQ(stage.at(stage.spawn(anchored, {0, 0})), (Point{0, 0}));
  const EntityId walker = stage.spawn(anchored, {32, 0});
  stage.world.slide(walker, pixels(-1, 0));
  EXPECT_EQ(stage.at(walker), (Point{320, 0}));
}

TEST(Doors, APlateMayLatchOrWantACertainKindAndARemovedOneLetsGo) {
  Stage stage{door_game({.channel = "red", .by = {"crate"}, .latch = true})};
  const EntityId door = stage.place("door", {0, 64});
  const EntityId plate = stage.place("plate", {0, 0});
  stage.place("player", {0, 0});
  stage.run(1);
  EXPECT_TRUE(stage[door].spec.solid);
  const EntityId crate = stage.place("crate", {16, 0});
  stage.run(1);
  stage.world.despawn(crate);
  stage.run(1);
  EXPECT_FALSE(stage[door].spec.solid);
  stage.world.despawn(plate);
  stage.run(1);
  EXPECT_TRUE(stage[door].spec.solid);
}

}  // namespace
}  // namespace sidestep::sim
