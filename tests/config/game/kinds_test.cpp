#include <gmock/gmock.h>

#include "tests/config/game/small_games.hpp"

namespace sidestep::test {
namespace {

using testing::HasSubstr;

TEST(Kinds, SetEveryFieldOfASpecForPlayersToo) {
  const std::string fields = R"(
      boxes = [[0, 0, 4, 9], [4, 2, 6, 3]]
      bound_offset = [-2, 5]
      solid = false
      layers = ["Ghosts", "default"]
      mask = ["!ghosts"]
      speed = 25
      step_size = 1.5
      tile_mover = true
      edge_slide = false
      bias = "last-axis"
      slope_limit = 7
      lips = 2
      lips_east = [0, 3]
      no_way_round = true
      anchored = true
  )";
  const sim::Game game =
      world_of("[worlds.w.player]" + fields + "[worlds.w.kinds.Ghost]" + fields, room("")).game;
  sim::Lips lips = sim::Lips::all(2);
  lips[sim::Heading::kEast] = {0, 3};
  const sim::EntitySpec expected{.size = {10, 9},
                                 .solid = false,
                                 .edge_slide = false,
                                 .bias = sim::Bias::kLastAxis,
                                 .slope_limit = 7,
                                 .lips = lips,
                                 .step_size = sim::Fixed::from_decimal(1.5),
                                 .speed = sim::Fixed::from_decimal(2.5),
                                 .bound_offset = {-2, 5},
                                 .layers = 3,
                                 .mask = ~2U,
                                 .tile_mover = true,
                                 .no_way_round = true,
                                 .anchored = true,
                                 .boxes = {{0, 0, 4, 9}, {4, 2, 10, 5}}};
  ASSERT_EQ(game.entity_kinds.size(), 2U);
  for (const sim::EntityKind& kind : game.entity_kinds) EXPECT_EQ(kind.spec, expected) << kind.name;
  EXPECT_EQ(game.entity_kinds[1].name, "Ghost");
  EXPECT_THAT(game.layer_names, testing::ElementsAre("default", "Ghosts"));
}

TEST(Kinds, SetEveryReadyMadeBehaviour) {
  const sim::Game game = world_of(R"([worlds.w.kinds.All]
      no_entry = ["up"]
      no_exit = "east"
      pushable = true
      pushable_by = ["PLAYER"]
      pushable_chain = 2
      plate = "Gate"
      plate_by = ["all"]
      plate_latch = true
      door = "gate"
      door_inverted = true
      pickup = true
      pickup_by = ["all", "player"]
      pickup_counter = "gold"
      pickup_amount = 5
      wander = true
      wander_range = 3
      wander_pause_seconds = 1.5
      follow = true
      follow_kinds = ["all"]
      follow_sight = 9
      follow_distance = 0
      flee = true
      flee_kinds = ["player"]
      flee_sight = 2
      data.loot = ["7", 7, 0.5, {Rare = true}]
      properties.colour.red = 1)",
                                  room(""))
                             .game;
  const sim::ReadyMade expected{{1},
                                {4},
                                {{{"player"}, 2}},
                                {{"gate", {"All"}, true}},
                                {{"gate", true}},
                                {{{"All", "player"}, "gold", 5}},
                                {{3, 15}},
                                {{{"All"}, 9, 0}},
                                {{{"player"}, 2}}};
  EXPECT_EQ(game.entity_kinds.at(1).ready_made, expected);
  EXPECT_EQ(shown(game.entity_kinds[1].data), R"({loot={1="7" 2=7 3=0.5 4={Rare=true}}})");
  EXPECT_EQ(shown(game.entity_kinds[1].properties), "{colour={red=1}}");
}

TEST(Kinds, AnObjectThatTurnsABehaviourOnGetsItsKindsFields) {
  const sim::Game game =
      world_of("kinds.cat = {wander_pause_seconds = 3, door_inverted = true, plate = 'a'}",
               room(object("type='cat'", {{"wander", "true"}, {"door", "A"}, {"plate", "false"}})))
          .game;
  EXPECT_EQ(game.entity_kinds.at(1).ready_made, sim::ReadyMade{.plate = sim::Plate{"a"}});
  EXPECT_EQ(game.entity_kinds.at(game.placements.at(0).kind).ready_made,
            (sim::ReadyMade{.door = sim::Door{"a", true}, .wander = sim::Wander{4, 30}}));
}

TEST(Kinds, DefaultsSuitTheirBehaviours) {
  const sim::Game game =
      world_of(
          "kinds = {cat.wander = true, coin.pickup = true, pad.plate = 'a', box.pushable = true}",
          room(""))
          .game;
  const auto spec = [&](const char* name) {
    return game.spec_of(game.find_entity_kind(name).value());
  };
  EXPECT_EQ(spec("player").size, (sim::Size{12, 12}));
  EXPECT_EQ(spec("player").speed, sim::Fixed::from_decimal(6.4));
  EXPECT_EQ(spec("cat").speed, sim::Fixed::from_decimal(3.2));
  EXPECT_EQ(spec("cat").lips, sim::Lips::all(4));
  EXPECT_FALSE(spec("coin").solid);
  EXPECT_TRUE(!spec("pad").solid && spec("pad").anchored);
  EXPECT_TRUE(spec("box").solid && spec("box").no_way_round);
  EXPECT_EQ(spec("box").size, (sim::Size{16, 16}));
}

TEST(Kinds, ANameThatNothingHasIsAFaultAtItsLine) {
  EXPECT_THAT(
      fault_of("kinds.crate.layers = ['boxes']\nplayer.mask = ['!boxs']", room("")),
      HasSubstr(
          "game.toml:5:15: mask names 'boxs', but there is no such layer; did you mean 'boxes'?"));
  EXPECT_THAT(fault_of("kinds.cat.flee_kinds = ['wolf']", room("")),
              HasSubstr("game.toml:4:24: flee_kinds names 'wolf', but there is no such kind; there "
                        "are player, cat"));
  EXPECT_EQ(fault_of("kinds.cat.flee_kinds = ['wolf']",
                     room(object("type='Wolf'", {{"wander", "true"}}))),
            "loaded");
  std::string layers;
  for (int i = 0; i < 32; ++i) layers += fmt::format("'l{}',", i);
  EXPECT_THAT(fault_of("player.layers = [" + layers + "]", room("")),
              HasSubstr("32 collision layers"));
}

TEST(Kinds, ATilesBehaviourOnAnEntityIsWarnedOf) {
  const auto warnings_for = [](const std::string& target) {
    return warnings_of(world_of("kinds.portal.solid = false",
                                room(object("type='portal' x='8' y='8'", {{"teleport", target}}) +
                                     object("name='exit' x='5' y='20'"))));
  };
  EXPECT_THAT(warnings_for("exit"),
              HasSubstr("'teleport' does nothing on an entity of kind 'portal'"));
  EXPECT_EQ(warnings_for(""), "");
}

}  // namespace
}  // namespace sidestep::test
