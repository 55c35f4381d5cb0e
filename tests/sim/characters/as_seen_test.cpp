// Rays and shots that are judged by what a player saw.
#include <gtest/gtest.h>

#include "sim/characters/actor.hpp"
#include "sim/core/bodies.hpp"
#include "sim/queries/queries.hpp"
#include "sim/world/world_state.hpp"
#include "tests/sim/characters/yard.hpp"

namespace sidestep::test {
namespace {

constexpr std::array kKindsOfRange{sim::WorldKind::kTopDown, sim::WorldKind::kSideView,
                                   sim::WorldKind::kIsometric, sim::WorldKind::kSectors};

/// The player looks east, with room ahead and behind. Shots go at once, 10 pixels a tick.
sim::Game firing_range(sim::WorldKind kind, bool shoots = true) {
  sim::Game game =
      kind == sim::WorldKind::kSectors
          ? sector_course()
          : ground_of(kind, {"................", "....@...........", "################"});
  for (const int id : {0, 1}) {
    sim::Tuning& tuning = *game.entity_kinds[id].tuning;
    tuning.lag_limit = 8;
    tuning.attack.enabled = tuning.charge.enabled = false;
    tuning.shoot.enabled = shoots;
    tuning.shoot.stages = {0, 1, 0};
    tuning.shoot.speed = sim::Fixed::from_pixels(10);
  }
  game.entity_kinds.push_back({"barrel", game.entity_kinds[kDummy].spec});
  return game;
}

struct FiringRange : Yard {
  using Yard::Yard;

  [[nodiscard]] sim::Position ahead(int pixels) const {
    return moved_by(world.find(player)->position, {pixels, 0, 0});
  }
  sim::EntityId add(std::string_view kind, int pixels) {
    return world.spawn({.kind = world.game().find_entity_kind(kind).value(), .at = ahead(pixels)});
  }
  void put(sim::EntityId id, int pixels) {
    ASSERT_EQ(world.jump_to(id, ahead(pixels)).outcome, sim::Outcome::kDone);
  }
  /// Gives a tick that shows things as they are now, and that is then in the past.
  std::uint32_t photograph() {
    play(1);
    const auto tick = static_cast<std::uint32_t>(world.ticks());
    play(1);
    return tick;
  }
  /// The entity that a ray to the east meets, if any.
  [[nodiscard]] sim::EntityId met(std::uint32_t shown_tick) const {
    const sim::Point from = centre_of(box());
    const auto hit = cast_ray(world, {.from = from,
                                      .to = {from.x + 60, from.y},
                                      .ignored = player,
                                      .as_seen = {player, shown_tick}});
    const auto* id = hit ? std::get_if<sim::EntityId>(&hit->thing) : nullptr;
    return id != nullptr ? *id : sim::EntityId{};
  }
  void fire(std::uint32_t shown_tick) {
    play(1, {.buttons = sim::kShootButton, .aim = 1, .shown_tick = shown_tick});
  }
};

TEST(RaysAsSeen, MeetCharactersAndPropsWhereTheyWereUpToTheLimit) {
  for (const sim::WorldKind kind : kKindsOfRange) {
    for (const std::string_view what : {"dummy", "barrel"}) {
      FiringRange range{firing_range(kind, false)};
      keep_trails(range.world);
      const sim::EntityId target = range.add(what, 40);
      const std::uint32_t shown = range.photograph();
      range.put(target, -40);
      for (int age = 1; age <= 12; ++age) {
        EXPECT_EQ(range.met(shown) == target, age <= 8)
            << what << " at age " << age << " in kind " << static_cast<int>(kind);
        range.play(1);
      }
      EXPECT_EQ(range.stale_claims, 4);
    }
  }
}

TEST(RaysAsSeen, NoClaimOrATickToComeIsThePresent) {
  FiringRange range{firing_range(sim::WorldKind::kTopDown)};
  const sim::EntityId target = range.add("dummy", -40);
  const std::uint32_t shown = range.photograph();
  range.put(target, 40);
  EXPECT_FALSE(range.met(shown));
  for (const std::uint32_t claim : {0U, shown + 1, shown + 1000})
    EXPECT_EQ(range.met(claim), target);
}

TEST(RaysAsSeen, PassWhatWasNotThereToSee) {
  for (const std::string_view what : {"dummy", "barrel"}) {
    FiringRange range{firing_range(sim::WorldKind::kTopDown)};
    const sim::EntityId far = range.add(what, 50);
    const sim::EntityId gone = range.add(what, 30);
    const sim::EntityId hidden = range.add(what, -30);
    range.world.move_into(hidden, far);
    const std::uint32_t shown = range.photograph();
    range.world.despawn(gone);
    const sim::EntityId newcomer = range.add(what, 30);
    ASSERT_EQ(newcomer.slot, gone.slot);
    range.put(hidden, 15);
    range.play(2);
    EXPECT_EQ(range.met(shown), far) << what;
    EXPECT_EQ(range.met(0), hidden) << what;
  }
}

TEST(RaysAsSeen, NeverReachANewLifeThroughTheOldOne) {
  FiringRange range{firing_range(sim::WorldKind::kTopDown)};
  const sim::EntityId target = range.add("dummy", 40);
  const std::uint32_t shown = range.photograph();
  respawn(range.world, target);
  range.play(2);
  EXPECT_FALSE(range.met(shown));
}

TEST(RaysAsSeen, GoByTheLevelThatATargetWasOn) {
  sim::Game game = firing_range(sim::WorldKind::kTopDown);
  game.levels.push_back({"cellar", game.levels[0].map});
  FiringRange range{game};
  const sim::EntityId target = range.add("dummy", 40);
  const std::uint32_t upstairs = range.photograph();
  sim::Position below = range.ahead(40);
  below.level = 1;
  range.world.jump_to(target, below);
  const std::uint32_t downstairs = range.photograph();
  EXPECT_EQ(range.met(upstairs), target);
  EXPECT_FALSE(range.met(downstairs));
}

TEST(RaysAsSeen, FindTheViewerAndPlatformsInThePresent) {
  FiringRange range{firing_range(sim::WorldKind::kTopDown)};
  const sim::EntityId ferry = range.add("ferry", 40);
  const sim::Viewpoint view{range.player, range.photograph()};
  range.play(5, {kWestward});
  for (const sim::EntityId id : {range.player, ferry}) {
    const sim::Entity& entity = *range.world.find(id);
    EXPECT_EQ(position_as_seen(range.world, entity, view), entity.position);
  }
}

TEST(RaysAsSeen, TheTrailsAreSavedHashedAndRestored) {
  const sim::Game game = firing_range(sim::WorldKind::kTopDown, false);
  FiringRange range{game};
  keep_trails(range.world);
  const sim::EntityId barrel = range.add("barrel", 40);
  const std::uint32_t shown = range.photograph();
  range.put(barrel, -40);
  range.play(3);
  FiringRange copy{game};
  ASSERT_TRUE(copy.world.restore(range.world.save()));
  for (FiringRange* each : {&range, &copy}) each->play(2);
  EXPECT_EQ(copy.met(shown), barrel);
  EXPECT_EQ(copy.world.save(), range.world.save());

  sim::WorldState state = range.world.save();
  sim::CharactersState cast = unpack(state.characters).value();
  cast.prop_trails.at(0).places.clear();
  state.characters = pack(cast);
  EXPECT_NE(hash_of(state), range.world.hash());
  EXPECT_FALSE(copy.world.restore(state));
}

TEST(RaysAsSeen, NothingIsKeptUnaskedAndOnePlaceOfWhatKeepsStill) {
  FiringRange range{firing_range(sim::WorldKind::kTopDown, false)};
  const sim::EntityId barrel = range.add("barrel", 40);
  const auto cast = [&] { return unpack(range.world.save().characters).value(); };
  EXPECT_EQ(range.met(range.photograph()), barrel);
  EXPECT_TRUE(cast().prop_trails.empty() && cast().actors.at(0).trail.empty());
  keep_trails(range.world);
  range.play(2);
  range.put(barrel, 50);
  range.play(9);
  EXPECT_EQ(cast().prop_trails.at(0).places.size(), 1);
}

TEST(LaggedShots, HitWhatTheShooterSawAndPassWhatHasSteppedIn) {
  for (const sim::WorldKind kind : kKindsOfRange) {
    for (const bool claims : {true, false}) {
      FiringRange range{firing_range(kind)};
      const int width = range.box().right - range.box().left;
      const sim::EntityId target = range.add("dummy", width + 22);
      const sim::EntityId bystander = range.add("dummy", -width - 8);
      const std::uint32_t shown = range.photograph();
      range.play(3);
      range.world.move_into(bystander, range.player);
      range.put(target, -width - 8);
      range.put(bystander, width + 14);
      range.fire(claims ? shown : 0);
      range.play(10);
      ASSERT_EQ(range.hits.size(), 1) << static_cast<int>(kind);
      EXPECT_EQ(range.hits[0].target, claims ? target : bystander) << static_cast<int>(kind);
    }
  }
}

TEST(LaggedShots, CatchUpWithThePresentAndGoNoFurtherInAll) {
  for (const auto& [age, hits_at_once] : {std::pair{1, false}, std::pair{7, true}}) {
    for (const int distance : {70, 130}) {
      sim::Game game = firing_range(sim::WorldKind::kTopDown);
      game.entity_kinds[0].tuning->shoot.flight_time = 10;
      FiringRange range{game};
      range.add("dummy", distance);
      const std::uint32_t shown = range.photograph();
      range.play(age - 1);
      range.fire(shown);
      EXPECT_EQ(range.hits.size(), hits_at_once && distance == 70 ? 1 : 0) << age;
      range.play(20);
      EXPECT_EQ(range.hits.size(), distance == 70 ? 1 : 0) << age;
      EXPECT_EQ(range.world.entities().size(), 2);
    }
  }
}

TEST(LaggedShots, AreStoppedByAPropWhereItWas) {
  FiringRange range{firing_range(sim::WorldKind::kTopDown)};
  const sim::EntityId barrel = range.add("barrel", 25);
  range.add("dummy", 50);
  const std::uint32_t shown = range.photograph();
  range.play(3);
  range.put(barrel, -30);
  range.fire(shown);
  range.play(10);
  EXPECT_TRUE(range.hits.empty());
  range.fire(static_cast<std::uint32_t>(range.world.ticks()) - 4);
  range.play(10);
  EXPECT_EQ(range.hits.size(), 1);
}

}  // namespace
}  // namespace sidestep::test
