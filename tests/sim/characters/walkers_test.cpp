#include <gtest/gtest.h>

#include "tests/sim/characters/yard.hpp"
#include "tests/sim/stage.hpp"

namespace sidestep::test {
namespace {

using namespace sim;

std::string_view move_state_of(const Yard& yard, EntityId id) {
  return move_state_names()[appearance_of(yard.world, id).move];
}

TEST(WalkingCharacters, RunUntilTheyAreThere) {
  for (const WorldKind kind : {WorldKind::kTopDown, WorldKind::kSideView, WorldKind::kIsometric}) {
    Yard yard{ground_of(kind, {"@.d.............", "################"})};
    Position end = yard.world.find(yard.dummy)->position;
    end.x = end.x + Fixed::from_pixels(100);
    end.y = Fixed::from_pixels(2);  // Centred on the row, which in side view is off the floor.
    yard.world.walk(yard.dummy, Course::to(end));
    yard.play(1);
    for (int tick = 0; tick < 10; ++tick) {
      yard.play(1);
      EXPECT_EQ(move_state_of(yard, yard.dummy), "run");
    }
    yard.play(200);
    EXPECT_EQ(yard.world.walk_of(yard.dummy), nullptr);
    EXPECT_EQ(move_state_of(yard, yard.dummy), "stand");
  }
}

TEST(WalkingCharacters, AFollowerRunsOnlyWhileItIsBehind) {
  Game game = ground_of(WorldKind::kTopDown, {"@..............................d"});
  game.entity_kinds[kDummy].ready_made.follow = Follow{.sight = 40, .distance = 2};
  Yard yard{game};
  EXPECT_EQ(move_state_of(yard, yard.dummy), "run");
  yard.play(400);
  EXPECT_NE(yard.world.walk_of(yard.dummy), nullptr);
  EXPECT_EQ(move_state_of(yard, yard.dummy), "stand");
}

TEST(WalkingCharacters, TheDeadStayWhereTheyAre) {
  Yard yard{ground_of(WorldKind::kTopDown, {"@.d............."})};
  const Position fell_at = yard.world.find(yard.dummy)->position;
  yard.world.walk(yard.dummy, Course::along(Facing::kEast));
  set_health(yard.world, yard.dummy, 0);
  yard.play(5);
  EXPECT_EQ(yard.world.find(yard.dummy)->position, fell_at);
}

/// A player of 16 pixels, above a row of tiles that hit for 10 when they are entered or bumped.
struct Hazards {
  explicit Hazards(const std::string& row)
      : stage{drawn_map({"....", row}, {{'s', {.name = "spikes"}},
                                        {'r', {.name = "spikes", .water = true}},
                                        {'l', {.name = "lava"}},
                                        {'c', {.name = "cactus", .solid = true}}})} {
    stage.listen();
    stage.on_notice = [this](Notice notice, const Contact& contact) {
      const auto* tile = std::get_if<Tile>(&contact.thing);
      if (notice == Notice::kExited || !tile || tile->kind == 0) return;
      deal_hit(stage.world, {.target = contact.mover, .damage = 10});
    };
  }

  int damage_after(Offset by) {
    stage.world.slide(player, by);
    return 100 - appearance_of(stage.world, player).health;
  }

  Stage stage;
  EntityId player = stage.place("player", {24, 14});
};

TEST(Hazards, OneThatSpansSeveralTilesHitsOnceInAMove) {
  for (const char* row : {"ss..", "sr..", "cc.."}) {
    EXPECT_EQ(Hazards{row}.damage_after(pixels(0, 8)), 10) << row;
  }
  EXPECT_EQ(Hazards{"sl.."}.damage_after(pixels(0, 8)), 20) << "two hazards";
}

TEST(Hazards, TheNextMoveIsHitAgain) {
  Hazards hazards{"ssss"};
  EXPECT_EQ(hazards.damage_after(pixels(0, 8)), 10);
  EXPECT_EQ(hazards.damage_after(pixels(32, 0)), 20);
  const EntityId newcomer = hazards.stage.place("player", {24, 40});
  EXPECT_EQ(appearance_of(hazards.stage.world, newcomer).health, 90);
}

TEST(Ladders, EaseAClimberIntoAShaftFromAbove) {
  for (const std::string_view top : {"@...", "@H.."}) {
    for (const int left : {15, 14, 25, 26}) {
      Game game = ground_of(WorldKind::kSideView, {top, "#H##", "#H##", "####"});
      game.entity_kinds[kPlayerKind].spec.lips[Heading::kNorth] = {2, 2};
      Yard yard{game};
      yard.world.jump_to(yard.player, position_of({left, 5}));
      yard.play(60, {.stick = {0, 127}});
      EXPECT_EQ(yard.box().bottom, 48) << top << " from " << left;
    }
  }
}

TEST(Ladders, LeaveAloneWhoeverIsFurtherOffThanALip) {
  Game game = ground_of(WorldKind::kSideView, {"@...", "#H##", "####"});
  game.entity_kinds[kPlayerKind].spec.lips[Heading::kNorth] = {2, 2};
  Yard yard{game};
  yard.world.jump_to(yard.player, position_of({13, 5}));
  yard.play(10, {.stick = {0, 127}});
  EXPECT_EQ(yard.box().left, 13);
  EXPECT_FALSE(yard.seen.contains("climb"));
}

}  // namespace
}  // namespace sidestep::test
