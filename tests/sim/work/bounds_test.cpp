// Each kind of work in a tick has a bound. These count the work, and look at no clock.

#include <gtest/gtest.h>

#include <algorithm>

#include "sim/characters/controls.hpp"
#include "sim/characters/settings.hpp"
#include "sim/characters/tick.hpp"
#include "sim/kernel/work.hpp"
#include "sim/queries/queries.hpp"
#include "sim/world/world_state.hpp"
#include "tests/sim/ground/yard.hpp"
#include "tests/sim/sectors_room/hallway.hpp"

namespace sidestep::sim {
namespace {

constexpr int kThrong = 1000;
/// A thousand on one spot who each looked at all the others a few times would do ten times this.
constexpr Work kMostInATick = 3'000'000;
constexpr Point kPileSpot{644, 644};
const EntitySpec kMember{.size = {24, 24}, .speed = Fixed::from_pixels(4)};
const ReadyMade kFollows{.follow = Follow{.sight = 64}};

TileMap wide_field() { return drawn_map(Lines(80, std::string(80, '.'))); }

/// A world with a kind called "member", and one player.
struct Throng {
  explicit Throng(const Game& game, Point player_at = {1000, 648})
      : stage{game}, player{stage.place("player", player_at)} {}

  void pile_up(Point at = kPileSpot, int count = kThrong) {
    while (count-- > 0) members.push_back(stage.place("member", at));
  }
  void spread_out() {
    for (int i = 0; i < kThrong; ++i) {
      members.push_back(stage.place("member", {4 + i % 32 * 64, 36 + i / 32 * 64}));
    }
  }
  /// Gives the work of the worst tick, and adds to `total`.
  Work play(int ticks, const Intent& intent = {}) {
    Work worst = 0;
    for (const PlayerIntent input{player, intent}; ticks > 0; --ticks) {
      const Work before = stage.world.work_done();
      play_tick(stage.world, {&input, 1});
      worst = std::max(worst, stage.world.work_done() - before);
      total += stage.world.work_done() - before;
    }
    return worst;
  }
  [[nodiscard]] std::ptrdiff_t count_at(Point spot) const {
    return std::ranges::count_if(members, [&](EntityId id) { return stage.at(id) == spot; });
  }

  Stage stage;
  EntityId player;
  std::vector<EntityId> members;
  Work total = 0;
};

Game game_of_members(EntityKind member, WorldKind kind = WorldKind::kTopDown,
                     const TileMap& map = wide_field(), std::vector<EntityKind> more = {}) {
  member.name = "member";
  more.push_back(member);
  Game game = game_of_kind(kind, map, more);
  game.entity_kinds[kPlayerKind].spec.speed = kMember.speed;
  add_missing_projectiles(game);
  return game;
}

Game game_of_followers(const TileMap& map = wide_field()) {
  return game_of_members({.spec = kMember, .ready_made = kFollows}, WorldKind::kTopDown, map);
}

TEST(WorkInPiles, FollowersOnOneSpotCostAboutWhatTheyDoSpreadOut) {
  Throng spread{game_of_followers()};
  spread.spread_out();
  Throng piled{game_of_followers()};
  piled.pile_up();
  EXPECT_LT(piled.play(30), 2 * spread.play(30));
  EXPECT_LT(piled.total, 3 * spread.total);
}

TEST(WorkInPiles, TheFrontGoesAtFullSpeedAndTheRestGetTheirTurn) {
  Throng throng{game_of_members({.spec = kMember})};
  throng.pile_up(kPileSpot, 300);
  for (const EntityId id : throng.members) {
    throng.stage.world.walk(id, Course::along(Facing::kNorth));
  }
  throng.play(1);
  EXPECT_GT(throng.count_at(kPileSpot), 200);
  throng.play(14);
  EXPECT_EQ(throng.stage.at(throng.members[0]).y, kPileSpot.y - 15 * 4);
  for (const EntityId id : throng.members) {
    ASSERT_EQ(throng.stage[id].motion.facing, Facing::kNorth) << "it never tried a step";
  }
}

TEST(WorkInPiles, NobodyOutsideAPileWaitsForIt) {
  Throng throng{game_of_followers()};
  throng.pile_up();
  const EntityId loner = throng.stage.place("member", {2000, 2000});
  throng.stage.world.walk(loner, Course::along(Facing::kWest));
  throng.play(20, {.stick = {0, kFullTilt}});
  EXPECT_EQ(throng.stage.at(loner).x, 2000 - 20 * 4);
  EXPECT_EQ(throng.stage.at(throng.player).y, 648 + 20 * 4);
}

TEST(WorkInPiles, WhoIsWaitingSurvivesSavingAndRestoring) {
  Throng unbroken{game_of_followers()};
  unbroken.pile_up(kPileSpot, 400);
  Throng restored{unbroken.stage.world.game()};
  unbroken.play(9);
  int rounds_with_a_line = 0;
  for (int round = 0; round < 6; ++round) {
    const WorldState state = unbroken.stage.world.save();
    rounds_with_a_line += state.turns.walks != 0;
    ASSERT_TRUE(restored.stage.world.restore(state));
    ASSERT_EQ(restored.play(2), unbroken.play(2));
    ASSERT_EQ(restored.stage.world.hash(), unbroken.stage.world.hash());
  }
  EXPECT_GT(rounds_with_a_line, 0);
}

TEST(WorkOfPaths, FollowersOfAWalledInPlayerAllSetOutAndHoldUpNobody) {
  TileMap map = wide_field();
  for (int i = 0; i < 9; ++i) map.cells[map.index_of({70 - 1 + i % 3, 30 - 1 + i / 3})] = i != 4;
  Throng throng{game_of_followers(map), {70 * 32 + 8, 30 * 32 + 8}};
  throng.spread_out();
  EXPECT_LT(throng.play(45), kMostInATick);
  for (const Walk& walk : throng.stage.world.save().walks) {
    ASSERT_NE(walk.route.goal, Point{}) << "it has never searched";
  }

  const EntityId other = throng.stage.place("member", {2400, 2400});
  throng.stage.world.walk(other, Course::to(position_of({2300, 2400})));
  throng.play(3);
  EXPECT_LT(throng.stage.at(other).x, 2400);
}

TEST(WorkOfPaths, ASearchThatWasCutShortIsMadeAgainInFull) {
  // The way round this wall is too long for a quick search.
  TileMap map = wide_field();
  for (int row = 0; row < 44; ++row) map.cells[map.index_of({40, row})] = kWall;
  EntitySpec ghost = kMember;
  ghost.layers = 2;
  ghost.mask = kDefaultLayer;
  ghost.speed = Fixed::from_pixels(16);
  Throng throng{game_of_members({.spec = ghost, .ready_made = kFollows}, WorldKind::kTopDown, map),
                {43 * 32, 20 * 32}};
  throng.pile_up({37 * 32, 20 * 32}, 160);
  throng.play(260);
  for (const EntityId id : throng.members) ASSERT_GT(throng.stage.at(id).x, 40 * 32);
}

TEST(WorkInPiles, SightAndPlatesAreBounded) {
  EntitySpec flat = kMember;
  flat.solid = false;
  for (const ReadyMade& nature : {ReadyMade{.flee = Flee{}}, ReadyMade{.plate = Plate{}}}) {
    Throng throng{game_of_members({.spec = flat, .ready_made = nature})};
    throng.pile_up(kPileSpot, 5 * kThrong);
    EXPECT_LT(throng.play(2), kMostInATick);
  }
}

TEST(WorkInPiles, PushingIsBounded) {
  Throng throng{game_of_members({.spec = kMember, .ready_made = {.pushable = Pushable{}}}),
                {kPileSpot.x - 16, kPileSpot.y}};
  throng.pile_up();
  EXPECT_LT(throng.play(3, {.stick = {kFullTilt, 0}}), kMostInATick);
  EXPECT_LT(throng.count_at(kPileSpot), kThrong);
}

TEST(WorkInPiles, ConveyorsAreBounded) {
  TileMap map = wide_field();
  paint(map, {20, 20}, {.behaviour = Conveyor{Heading::kEast, Fixed::from_pixels(2)}});
  Throng throng{game_of_members({.spec = kMember}, WorldKind::kTopDown, map)};
  throng.pile_up();
  EXPECT_LT(throng.play(3), kMostInATick);
  EXPECT_LT(throng.count_at(kPileSpot), kThrong);
}

TEST(WorkInPiles, FallsAreBounded) {
  EntitySpec crate = kMember;
  crate.falls = true;
  Throng throng{game_of_members({.spec = crate}, WorldKind::kSideView)};
  throng.pile_up();
  EXPECT_LT(throng.play(3), kMostInATick);
  EXPECT_LT(throng.count_at(kPileSpot), kThrong);
}

TEST(WorkInPiles, APlatformWaitsForAPileToClear) {
  for (const Point lift_at : {Point{kPileSpot.x, kPileSpot.y + 24}, Point{kPileSpot.x - 32, 644}}) {
    Throng throng{game_of_members({.spec = kMember}, WorldKind::kSideView, wide_field(),
                                  {lift_kind({32, 8}, {200, 0}, 8)})};
    throng.pile_up();
    const EntityId lift = throng.stage.place("lift", lift_at);
    EXPECT_LT(throng.play(2), kMostInATick);
    for (const EntityId id : throng.members) throng.stage.world.despawn(id);
    throng.play(2);
    EXPECT_EQ(throng.stage.at(lift).x, lift_at.x + 16);
  }
}

TEST(WorkInPiles, CharactersMovesBlowsShotsAndDeathsAreBounded) {
  for (const WorldKind kind : {WorldKind::kTopDown, WorldKind::kSideView, WorldKind::kIsometric}) {
    CharacterSettings feel = default_settings(kind, kMember.size);
    feel.attack.enabled = feel.shoot.enabled = true;
    feel.attack.blow = {};
    feel.respawn_time = 0.03;
    Throng throng{game_of_members({.spec = kMember, .tuning = tuning_of(feel, 30)}, kind)};
    throng.pile_up();
    for (const EntityId id : throng.members) {
      set_intent(throng.stage.world, id,
                 {{kFullTilt, 0}, id.slot % 2 == 0 ? kAttackButton : kShootButton});
    }
    EXPECT_LT(throng.play(12), kMostInATick);
    for (const EntityId id : throng.members) set_health(throng.stage.world, id, 0);
    EXPECT_LT(throng.play(3), kMostInATick);
    EXPECT_FALSE(throng.stage.world.find(throng.members[0]));
  }
}

TEST(WorkInPiles, SpawningOnOneSpotGivesNoNoticesThatNobodyHears) {
  struct Deaf : Behaviour {
    [[nodiscard]] bool hears(Notice notice) const override { return notice == Notice::kBumped; }
  };
  Throng throng{game_of_members({.spec = kMember, .ready_made = {.pickup = Pickup{}}})};
  Behaviours behaviours;
  behaviours.set_entities(throng.stage.world.game(), "member", std::make_shared<Deaf>());
  throng.stage.world.set_behaviours(behaviours);
  throng.pile_up();
  EXPECT_LT(throng.stage.world.work_done(), Work{kThrong} * kThrong);
}

TEST(WorkOfOneCall, AGiantsMoveAndTheSearchForItsPlaceStopAtTheirLimit) {
  TileMap map = drawn_map(Lines(400, std::string(400, '.')));
  map.tile = {4, 4};
  Stage stage{game_of_kind(WorldKind::kIsometric, map)};
  const EntitySpec giant{.size = {400, 400}};
  const EntityId id = stage.spawn(giant, {0, 0});
  EXPECT_EQ(stage.world.slide(id, pixels(600, 590)).outcome, Outcome::kBlocked);
  EXPECT_LT(stage.world.work_done(), 2 * kMaxWorkPerCall);
  stage.world.jump_to(id, position_of({600, 600}));
  stage.world.set_spec(id, {.size = {500, 500}, .bound_offset = {-50, -50}});
  stage.spawn(giant, {300, 300});
  for (int i = 0; i < 16; ++i) stage.spawn(giant, {i % 4 * 400, i / 4 * 400});
  const Work before = stage.world.work_done();
  EXPECT_FALSE(stage.world.find_place_for(giant));
  EXPECT_LT(stage.world.work_done() - before, 2 * kMaxWorkPerCall);
}

TEST(WorkAmongSectors, PilesOfFollowersAndOfRidersAreBounded) {
  Game game = hallways::game_on(hallways::row_of({{.length = 512}, {.length = 512}}));
  game.entity_kinds.push_back({"member", game.entity_kinds[hallways::kWalker].spec, kFollows});
  game.entity_kinds.back().spec.speed = kMember.speed;
  Throng throng{game, {900, -128}};
  throng.pile_up({100, -128});
  throng.stage.world.move_plane({0}, Plane::kFloor, Fixed::from_pixels(8), Fixed::from_pixels(1));
  EXPECT_LT(throng.play(12), kMostInATick);
  EXPECT_LT(throng.count_at({100, -128}), kThrong);
  for (const EntityId id : throng.members) throng.stage.world.despawn(id);
  throng.play(8);
  EXPECT_EQ(throng.stage.world.sector({0})->floor, Fixed::from_pixels(8));
}

TEST(WorkAmongSectors, FailedSearchesAreBounded) {
  Game game = hallways::game_on(hallways::row_of({{.length = 2000}, {8, 0, 0}, {}}));
  game.entity_kinds.push_back({"member", game.entity_kinds[hallways::kWalker].spec, kFollows});
  game.entity_kinds.back().spec.speed = kMember.speed;
  Throng throng{game, {2050, -128}};
  for (int i = 0; i < 300; ++i) throng.pile_up({100 + i / 6 * 36, -40 - i % 6 * 36}, 1);
  EXPECT_LT(throng.play(10), kMostInATick);
}

}  // namespace
}  // namespace sidestep::sim
