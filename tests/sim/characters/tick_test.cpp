#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "sim/world/parts.hpp"
#include "sim/world/phases.hpp"
#include "sim/world/world_state.hpp"
#include "tests/sim/characters/yard.hpp"
#include "tests/sim/predict/course.hpp"

namespace sidestep::test {
namespace {

using enum sim::WorldKind;

/// Five players who mash everything.
struct Brawl {
  explicit Brawl(const sim::Game& game) : yard{game} {
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
      const sim::EntityId id =
          seed == 0 ? yard.player
                    : yard.world.spawn({.at = yard.world.find_place_for(game.spec_of(0)).value()});
      players.push_back({id});
      hands.emplace_back(seed, seed);
    }
  }

  const std::vector<sim::PlayerIntent>& next_inputs() {
    const auto shown = static_cast<std::uint32_t>(yard.world.ticks()) - 4;
    for (std::size_t at = 0; at < players.size(); ++at) {
      const std::uint32_t swing = (shown + at * 7) % 40 == 0 ? sim::kAttackButton : 0U;
      players[at].intent = {hands[at].first.next(), hands[at].second.next() | swing, 0, 0, shown};
    }
    return players;
  }

  Yard yard;
  std::vector<sim::PlayerIntent> players;
  std::vector<std::pair<RestlessThumb, RestlessFingers>> hands;
};

std::vector<sim::Game> one_of_each_kind() {
  return {ground_of(kTopDown, {"t...#.", ".@.>.T", "..c..."}), side_view_course(),
          isometric_course(), sector_course()};
}

TEST(Characters, HandlersRunInAnyOrderGiveTheSameHash) {
  std::mt19937 shuffler{7};
  for (const sim::Game& game : one_of_each_kind()) {
    Brawl in_order{game};
    sim::World world = std::move(Brawl{game}.yard.world);
    std::size_t hits = 0;
    for (int tick = 0; tick < 400; ++tick) {
      const std::vector<sim::PlayerIntent>& inputs = in_order.next_inputs();
      hits += play_tick(in_order.yard.world, inputs).hits.size();

      std::vector<std::size_t> order(inputs.size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::shuffle(order, shuffler);
      sim::Characters& characters = world.parts().characters;
      for (const sim::Phase& phase : sim::phases()) {
        if (phase.name != "decisions") {
          phase.run(world.parts(), inputs);
          continue;
        }
        characters.decisions.assign(inputs.size(), {});
        for (const std::size_t at : order) {
          characters.decisions[at] = decide(characters, inputs[at].player);
        }
      }
      if (tick % 20 == 19) {
        ASSERT_EQ(world.hash(), in_order.yard.world.hash()) << tick;
      }
    }
    EXPECT_GT(hits, 0);
  }
}

TEST(Characters, ARestoredWorldGoesOnTheSame) {
  for (const sim::Game& game : one_of_each_kind()) {
    Brawl brawl{game};
    sim::World& world = brawl.yard.world;
    for (int round = 0; round < 20; ++round) {
      sim::World copy{std::make_shared<sim::Game>(game)};
      ASSERT_TRUE(copy.restore(world.save()));
      for (int tick = 0; tick < 13; ++tick) {
        play_tick(world, brawl.next_inputs());
        play_tick(copy, brawl.players);
      }
      ASSERT_EQ(copy.save(), world.save()) << round;
    }
  }
}

TEST(Characters, TheHashSeesEveryField) {
  using namespace sim::states;
  const sim::Fixed one{1};
  const sim::Progress begun{sim::AbilityStage::kAction, 1};
  std::set<std::uint64_t> hashes;
  std::size_t count = 0;
  const auto add = [&](const sim::CharactersState& characters) {
    EXPECT_EQ(unpack(pack(characters)), characters);
    hashes.insert(sim::hash_of({.characters = pack(characters)}));
    EXPECT_EQ(hashes.size(), ++count);
  };
  for (const sim::MoveState& move : std::vector<sim::MoveState>{Stand{}, Sit{}, Sit{true}, Jump{},
                                                                Jump{one}, Jump{.push_ticks = 1}}) {
    add({{{.character = {.move = move}}}});
  }
  for (const sim::ActionState& action : std::vector<sim::ActionState>{
           Block{}, Block{begun}, Block{.way = {1, 0}}, Attack{}, Attack{begun},
           Attack{.way = {0, 1}}, Charge{}, Charge{begun}, Charge{.way = {1, 0}}, Shoot{},
           Shoot{begun}, Roll{}, Roll{begun}, Roll{.way = {1, 0}}, Stunned{}, Stunned{1}}) {
    add({{{.character = {.action = action}}}});
  }
  for (const sim::Character& character :
       std::vector<sim::Character>{{.velocity = {one}},
                                   {.grace = {1, 0}},
                                   {.grace = {0, 1}},
                                   {.held = 1},
                                   {.health = 1},
                                   {.move_override = sim::MoveOverride{}},
                                   {.move_override = sim::MoveOverride{{one}}},
                                   {.move_override = sim::MoveOverride{.ticks = 1}},
                                   {.move_override = sim::MoveOverride{.falls = true}},
                                   {.action_override = 0}}) {
    add({{{.character = character}}});
  }
  for (const sim::Actor& actor :
       std::vector<sim::Actor>{{.entity = {1, 1}},
                               {.intent = {{1, 0}}},
                               {.intent = {{0, 1}}},
                               {.intent = {.buttons = 1}},
                               {.intent = {.aim = 1}},
                               {.intent = {.pressed = 1}},
                               {.intent = {.shown_tick = 1}},
                               {.intent_lapses = true},
                               {.death_ticks = 0},
                               {.trail = {{}}},
                               {.struck = {{}}},
                               {.told_move = sim::states::Tag<sim::states::Run>{}},
                               {.told_action = sim::states::Tag<sim::states::Wield>{}}}) {
    add({{actor}});
  }
  for (const sim::Projectile& flying : std::vector<sim::Projectile>{{},
                                                                    {.entity = {1, 1}},
                                                                    {.shooter = {1, 1}},
                                                                    {.way = {1, 0}},
                                                                    {.speed = one},
                                                                    {.ticks_left = 1},
                                                                    {.blow = {1}},
                                                                    {.blow = {0, one}},
                                                                    {.blow = {.stun = 1}}}) {
    add({.projectiles = {flying}});
  }
}

TEST(Characters, DamagedNumbersAreRefused) {
  Yard yard{side_view_course()};
  const sim::WorldState sound = yard.world.save();
  const auto restores = [&](auto spoil) {
    sim::WorldState state = sound;
    spoil(state.characters.numbers);
    return yard.world.restore(state);
  };
  EXPECT_TRUE(restores([](auto&) {}));
  EXPECT_FALSE(restores([](auto& numbers) { numbers.pop_back(); }));
  EXPECT_FALSE(restores([](auto& numbers) { numbers.push_back(0); }));
  for (std::size_t at = 0; at < sound.characters.numbers.size(); ++at) {
    EXPECT_FALSE(restores([&](auto& numbers) { numbers[at] = INT64_MIN; })) << at;
  }
  EXPECT_EQ(yard.world.save(), sound);
}

TEST(Characters, AnImpossibleStateIsRefused) {
  Yard yard{side_view_course()};
  const sim::WorldState sound = yard.world.save();
  const auto restores = [&](auto spoil) {
    sim::WorldState state = sound;
    sim::CharactersState characters = unpack(state.characters).value();
    spoil(characters.actors.at(0));
    state.characters = pack(characters);
    return yard.world.restore(state);
  };
  EXPECT_FALSE(restores([](sim::Actor& actor) { actor.entity.slot = UINT32_MAX; }));
  EXPECT_FALSE(restores([](sim::Actor& actor) { actor.character.health = -1; }));
  EXPECT_FALSE(restores([](sim::Actor& actor) { actor.character.velocity.up = {INT64_MAX}; }));
  EXPECT_FALSE(restores([](sim::Actor& actor) { actor.trail.resize(1000); }));
  EXPECT_EQ(yard.world.save(), sound);
}

TEST(Characters, ARollGoesOnThroughARedirectAndATeleporter) {
  for (const sim::WorldKind kind : {kTopDown, kSideView, kIsometric}) {
    for (const std::string_view row : {"@>.........", "@T#.t......"}) {
      Yard yard{ground_of(kind, {row, "###########"})};
      yard.play(1, {kEastward, sim::kDodgeButton});
      yard.play(yard.tuning().roll.stages.action - 1);
      EXPECT_EQ(yard.velocity(), (sim::Velocity{yard.tuning().roll.speed})) << row;
      EXPECT_EQ(yard.play_until("idle"), yard.tuning().roll.stages.recovery + 1);
      EXPECT_GT(yard.box().left, row[1] == 'T' ? 80 : 50);
      EXPECT_FALSE(yard.world.hits_wall(yard.box()));
      EXPECT_TRUE(yard.world.restore(yard.world.save()));
    }
  }
}

TEST(Characters, AJumpGoesOnThroughARedirectAndATeleporter) {
  for (const std::string_view row : {">...", "T#.."}) {
    Yard yard{ground_of(kSideView, {"....", "....", "...t", row, "@...", "####"})};
    const sim::Intent jumping{.buttons = sim::kJumpButton};
    for (int tick = 0; tick < 5 && yard.box().left < 16; ++tick) yard.play(1, jumping);
    ASSERT_GE(yard.box().left, 16) << row;
    EXPECT_EQ(yard.move(), "jump");
    EXPECT_EQ(yard.velocity().up, yard.tuning().jump.speed);
    const int height = yard.height();
    yard.play_until("fall", jumping);
    EXPECT_GT(yard.height(), height + 10);
    yard.play_until("stand", jumping);
    EXPECT_FALSE(yard.world.hits_wall(yard.box()));
  }
}

TEST(Characters, ATeleportOffALadderOrAPlatformLetsGo) {
  Yard climber{ground_of(kSideView, {".H..", ".H..", "@H..", "####"})};
  climber.play_until("climb", {{127, -127}});
  climber.world.jump_to(climber.player, sim::position_of({50, 0}));
  climber.play(1, {{0, -127}});
  EXPECT_EQ(climber.move(), "fall");

  Yard rider{ground_of(kSideView, {"@.......", "f.......", "........", "########"})};
  ASSERT_TRUE(rider.world.sense(rider.player).standing_on);
  rider.world.jump_to(rider.player, sim::position_of({110, 0}));
  rider.play(30);
  EXPECT_EQ(rider.box(), (sim::Box{110, 37, 118, 48}));
  EXPECT_EQ(rider.move(), "stand");
}

TEST(Characters, AVelocityGivenInANoticeOutlastsTheBlockedMove) {
  struct Spring : sim::Behaviour {
    void bumped(sim::World& world, const sim::Contact& contact) override {
      set_velocity(world, contact.mover, {.up = sim::Fixed::from_pixels(6)});
    }
  };
  Yard yard{ground_of(kSideView, {".", ".", ".", "@", "#"})};
  yard.world.set_behaviours({.tiles = {{nullptr, std::make_shared<Spring>()}}});
  yard.world.jump(yard.player, sim::pixels(0, -7));
  for (int tick = 0; tick < 10 && yard.velocity().up <= sim::Fixed{}; ++tick) yard.play(1);
  const int floor = yard.height();
  yard.play(6);
  EXPECT_NEAR(yard.height() - floor, 18, 1);
}

TEST(Characters, OverridesLastExactlyTheirTicks) {
  Yard yard{ground_of(kTopDown, {"@.........."})};
  override_move(yard.world, yard.player, {{sim::Fixed::from_pixels(10)}, 3});
  yard.play(3, {kWestward});
  EXPECT_EQ(yard.box().left, 32);
  yard.play(1, {kWestward});
  EXPECT_EQ(yard.box().left, 28);

  ASSERT_TRUE(enter_state(yard.world, yard.player, "charge"));
  EXPECT_FALSE(enter_state(yard.world, yard.player, "moonwalk"));
  yard.play(1);
  EXPECT_EQ(yard.action(), "charge");
  override_actions(yard.world, yard.player, 4);
  EXPECT_EQ(yard.play_until("block", {.buttons = sim::kBlockButton}), 5);
  stun(yard.world, yard.player, 6);
  stun(yard.world, yard.player, 2);
  EXPECT_EQ(yard.play_until("idle"), 7);
}

TEST(Characters, AnNpcKeepsItsIntentButAPlayerLetsGo) {
  Yard yard{ground_of(kTopDown, {"@.....", "d....."})};
  set_intent(yard.world, yard.dummy, {kEastward});
  yard.play(1, {kEastward});
  for (int tick = 0; tick < 4; ++tick) play_tick(yard.world, {});
  EXPECT_EQ(yard.box().left, 2 + 4);
  EXPECT_EQ(yard.world.find(yard.dummy)->box().left, 2 + 5 * 4);
}

TEST(Tunings, WildNumbersStillGiveASoundTuning) {
  for (const double wild : {-1.0, 1e-300, 1e300, std::nan("")}) {
    for (const int tick_rate : {1, sim::kMostTicksPerSecond}) {
      sim::CharacterSettings settings = every_state(kSideView, {8, 11});
      for_each_setting(
          [&]<class Field>(const char*, sim::Unit, Field& field) {
            if constexpr (std::is_same_v<Field, double>) field = wild;
            if constexpr (std::is_same_v<Field, int>) field = wild > 0 ? INT32_MAX : INT32_MIN;
          },
          settings);
      settings.jump.enabled = wild > 0;
      sim::Game game = side_view_course();
      game.entity_kinds[0].tuning = tuning_of(settings, tick_rate);
      Yard yard{game};
      RestlessThumb thumb{1};
      RestlessFingers fingers{1};
      for (int tick = 0; tick < 60; ++tick) yard.play(1, {thumb.next(), fingers.next()});
      EXPECT_TRUE(yard.world.restore(yard.world.save()));
    }
  }
}

TEST(Tunings, AFaultSaysWhatToMend) {
  sim::Game game = side_view_course();
  sim::Tuning& tuning = *game.entity_kinds[kDummy].tuning;
  tuning.swim.pace = sim::Fixed::from_pixels(2);
  EXPECT_EQ(find_fault(game), "entity kind 'dummy': swim.pace is out of range");
  tuning.shoot.projectile = "dart";
  EXPECT_EQ(find_fault(game),
            "entity kind 'dummy': its projectile 'dart' is no kind of entity; add that kind");
}

}  // namespace
}  // namespace sidestep::test
