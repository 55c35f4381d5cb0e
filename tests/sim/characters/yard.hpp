#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "sim/characters/controls.hpp"
#include "sim/characters/tick.hpp"
#include "sim/world/world.hpp"
#include "tests/sim/characters/grounds.hpp"

namespace sidestep::test {

inline constexpr sim::Stick kEastward{127, 0};
inline constexpr sim::Stick kWestward{-127, 0};

/// A world with one player in it, who has had time to land.
struct Yard {
  explicit Yard(const sim::Game& game, sim::Behaviours behaviours = {})
      : world{std::make_shared<sim::Game>(game), 1, std::move(behaviours)} {
    EXPECT_EQ(sim::find_fault(game), std::nullopt);
    player = world.spawn({.at = world.find_place_for(game.spec_of(sim::kPlayerKind)).value()});
    world.populate();
    for (const sim::Entity& entity : world.entities()) {
      if (entity.spec.kind == kDummy && !dummy) dummy = entity.id;
    }
    play(game.tick_rate / 2);
    seen.clear();
  }

  void play(int ticks, const sim::Intent& intent = {}) {
    const sim::PlayerIntent input{player, intent};
    for (int tick = 0; tick < ticks; ++tick) {
      const sim::TickReport report = sim::play_tick(world, {&input, 1});
      hits.insert(hits.end(), report.hits.begin(), report.hits.end());
      stale_claims += report.stale_claims;
      seen.insert({move(), action()});
    }
  }

  /// Gives how many ticks that took, and fails the test if it never comes.
  int play_until(std::string_view state, const sim::Intent& intent = {}) {
    int ticks = 0;
    for (; move() != state && action() != state && ticks < 500; ++ticks) play(1, intent);
    EXPECT_LT(ticks, 500) << "never in " << state << ", but in " << move() << " and " << action();
    return ticks;
  }

  [[nodiscard]] std::string move() const {
    return std::string{sim::move_state_names()[appearance_of(world, player).move]};
  }
  [[nodiscard]] std::string action(sim::EntityId id = {}) const {
    return std::string{sim::action_state_names()[appearance_of(world, id ? id : player).action]};
  }
  [[nodiscard]] int health(sim::EntityId id) const { return appearance_of(world, id).health; }
  [[nodiscard]] sim::Box box() const { return world.find(player)->box(); }
  [[nodiscard]] sim::Velocity velocity() const { return condition_of(world, player)->velocity; }
  /// Of its feet, in any kind of world.
  [[nodiscard]] int height() const {
    if (world.game().kind == sim::WorldKind::kSideView) return -box().bottom;
    return static_cast<int>(world.find(player)->position.elevation.floor());
  }
  [[nodiscard]] const sim::Tuning& tuning() const { return *world.game().tuning_of(0); }

  sim::World world;
  sim::EntityId player;
  sim::EntityId dummy;  ///< The oldest.
  std::vector<sim::Hit> hits;
  std::uint32_t stale_claims = 0;
  std::set<std::string> seen;  ///< The states that the player has been in.
};

}  // namespace sidestep::test
