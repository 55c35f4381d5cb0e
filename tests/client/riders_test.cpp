#include "client/core/riders.hpp"

#include <gtest/gtest.h>

#include <functional>

#include "client/core/frame_composer.hpp"
#include "tests/client/scripted_server.hpp"

namespace sidestep::client {
namespace {

using Shifts = std::vector<double>;

constexpr std::uint32_t kThingKind = 1;
constexpr std::uint32_t kLiftKind = 2;
constexpr std::uint8_t kJumping = 1;
constexpr std::uint8_t kFalling = 2;
const SpotsById kAhead{{1, {30, 95, 0}}};

Session session_with_lifts(sim::WorldKind kind) {
  sim::Game game{.entity_kinds = {{}, {}, {.ready_made = {.platform = sim::Platform{}}}},
                 .kind = kind};
  return {Transport::kWebSocket,
          {.game = std::make_shared<sim::Game>(game), .move_states = {"stand", "jump", "fall"}}};
}

struct Build {
  std::uint32_t kind = kThingKind;
  bool solid = true;
  sim::LayerSet ignores = 0;
  int width = 10;
  std::uint8_t move = 0;
};

ShownEntity body_at(std::uint32_t id, Spot at, const Build& build = {}) {
  protocol::Traits traits;
  traits.size = {build.width, 10};
  traits.kind = build.kind;
  traits.mask = ~build.ignores;
  traits.depth = 10;
  return {.id = id,
          .at = at,
          .status = {.move = build.move},
          .solid = build.solid,
          .record = std::make_shared<EntityRecord>(EntityRecord{traits})};
}

ShownEntity lift_at(double x) { return body_at(1, {x, 100}, {.kind = kLiftKind, .width = 100}); }

/// How far from its place `thing` is drawn.
double shift_of(Riders& riders, const ShownEntity& lift, const ShownEntity& thing,
                const SpotsById& posed, int now_ms) {
  const protocol::Time now{std::chrono::milliseconds{now_ms}};
  const SpotsById places = riders.place(std::vector{lift, thing}, posed, now);
  return places.contains(thing.id) ? places.at(thing.id).x - thing.at.x : 0;
}

/// The same, frame by frame, as the lift moves under it.
Shifts shifts_over(const std::vector<double>& lift, const std::function<ShownEntity(double)>& at) {
  const Session session = session_with_lifts(sim::WorldKind::kSideView);
  Riders riders{session};
  Shifts shifts;
  for (const double x : lift) {
    const int now_ms = static_cast<int>(shifts.size()) * 200;
    shifts.push_back(shift_of(riders, lift_at(x), at(x), {{1, {x + 30, 100, 0}}}, now_ms));
  }
  return shifts;
}

TEST(Riders, AStackIsCarriedWholeAndABystanderIsNot) {
  const Session session = session_with_lifts(sim::WorldKind::kSideView);
  const std::vector past{body_at(2, {0, 80}), body_at(3, {0, 90}), body_at(4, {100, 90}),
                         lift_at(0)};
  EXPECT_EQ(Riders{session}.place(past, kAhead, {}),
            (SpotsById{{2, {30, 75, 0}}, {3, {30, 85, 0}}}));
}

TEST(Riders, WhatAPlatformOnlyPassesUnderIsDrawnStill) {
  const std::pair<const char*, Build> things[] = {
      {"floating coin", {.solid = false}},
      {"anchored post", {}},
      {"player who ignores its layer", {.kind = sim::kPlayerKind, .ignores = 1}}};
  for (const auto& thing : things) {
    // It comes, rests and goes back.
    const auto still = [&](double) { return body_at(2, {110, 90}, thing.second); };
    EXPECT_EQ(shifts_over({0, 20, 40, 40, 40, 20}, still), (Shifts{0, 0, 0, 0, 0, 0}))
        << thing.first;
  }
  const auto ghost = [](double lift_x) { return body_at(2, {80 - lift_x, 90}, {.solid = false}); };
  EXPECT_EQ(shifts_over({0, 10, 20}, ghost), (Shifts{0, 0, 0}));
}

TEST(Riders, AFallenCoinRidesAsDoesOneWhoWalksAgainstThePlatform) {
  const auto coin = [](double x) { return body_at(2, {x, 90}, {.solid = false}); };
  const Shifts shifts = shifts_over({0, 10, 20, 20, 10}, coin);
  EXPECT_EQ(Shifts(shifts.begin() + 1, shifts.end()), (Shifts{30, 30, 30, 30}));
  const auto walker = [](double) { return body_at(2, {50, 90}, {.kind = sim::kPlayerKind}); };
  EXPECT_EQ(shifts_over({0, 10, 20}, walker), (Shifts{30, 30, 30}));
}

TEST(Riders, AnIsometricOneIsCarriedAlongBothAxes) {
  const Session session = session_with_lifts(sim::WorldKind::kIsometric);
  const std::vector past{lift_at(0), body_at(2, {0, 100, 10})};
  EXPECT_EQ(Riders{session}.place(past, kAhead, {}).at(2), (Spot{30, 95, 10}));
}

TEST(Riders, NobodyIsJerkedAsideByLandingHoppingOrSteppingOff) {
  const Session session = session_with_lifts(sim::WorldKind::kSideView);
  Riders riders{session};
  int now_ms = 0;
  const auto shifts_at = [&](Spot at, std::uint8_t move) {
    Shifts shifts(5);
    for (double& shift : shifts) {
      shift = shift_of(riders, lift_at(0), body_at(2, at, {.move = move}), kAhead, now_ms += 50);
    }
    return shifts;
  };
  EXPECT_EQ(shifts_at({0, 50}, kFalling), (Shifts{0, 0, 0, 0, 0}));
  EXPECT_EQ(shifts_at({0, 90}, 0), (Shifts{7.5, 15, 22.5, 30, 30}));
  EXPECT_EQ(shifts_at({0, 50}, kJumping), (Shifts{30, 30, 30, 30, 30}));
  EXPECT_EQ(shifts_at({100, 90}, 0), (Shifts{22.5, 15, 7.5, 0, 0}));
}

/// The traits that each behaviour declares, and a kind that has only that behaviour.
std::vector<std::pair<sim::Traits, sim::EntityKind>> a_kind_for_each_behaviour() {
  std::vector<std::pair<sim::Traits, sim::EntityKind>> kinds;
  sim::ReadyMade::describe([&]<class Part>(sim::ReadyMadeMember<Part> part) {
    sim::EntityKind& kind = kinds.emplace_back(Part::kTraits, sim::EntityKind{Part::kName}).second;
    (kind.ready_made.*part).emplace();
  });
  return kinds;
}

/// A side view with `thing` as a character, and lifts.
sim::Game game_with(sim::EntityKind thing) {
  sim::Game game = *test::ScriptedServer::game();
  game.kind = sim::WorldKind::kSideView;
  thing.tuning.emplace();
  if (thing.ready_made.plate) thing.ready_made.plate->channel = "a";
  if (thing.ready_made.door) thing.ready_made.door->channel = "a";
  game.entity_kinds.push_back(std::move(thing));
  game.entity_kinds.push_back({.name = "lift", .ready_made = {.platform = sim::Platform{}}});
  return game;
}

TEST(Drawing, GoesByWhatEachBehaviourDeclaresInTheRules) {
  const test::ScriptedServer plain{Transport::kWebSocket, game_with({"plain"})};
  for (const auto& [traits, kind] : a_kind_for_each_behaviour()) {
    // As for a behaviour that world.proto does not name, only the rules tell of it.
    protocol::WorldData world = plain.world;
    world.rules = test::ScriptedServer{Transport::kWebSocket, game_with(kind)}.world.rules;
    Session session{Transport::kWebSocket, world};
    ASSERT_TRUE(session.predict()) << kind.name;

    const ShownEntity thing = body_at(2, {0, 90});
    const SpotsById carried = Riders{session}.place(std::vector{lift_at(0), thing}, kAhead, {});
    EXPECT_EQ(carried.contains(thing.id), (traits & sim::trait::kAnchored) == 0) << kind.name;
    EXPECT_EQ(FrameComposer{session}.may_be_posed(thing), (traits & sim::trait::kPredicted) != 0)
        << kind.name;
  }
}

}  // namespace
}  // namespace sidestep::client
