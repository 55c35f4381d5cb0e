// A game that embeds sim: a hero finds a path past a key to a gate, which opens when bumped.

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "sim/queries/queries.hpp"
#include "sim/world/world.hpp"

namespace sim = sidestep::sim;

namespace {

constexpr sim::EntityKindId kKey = 1;
constexpr sim::TileKindId kGround = 0;

sim::Game make_game() {
  sim::TileMap map{.columns = 7, .rows = 3};
  map.kinds = {{}, {.solid = true}, {.name = "gate", .solid = true}, {.name = "lava"}};
  for (const char cell : std::string_view{".~..#.."
                                          ".~..G.."
                                          "....#.."}) {
    map.cells.push_back(static_cast<sim::TileKindId>(std::string_view{".#G~"}.find(cell)));
  }

  sim::Game game = sim::game_of(std::make_shared<sim::TileMap>(map));
  game.entity_kinds[sim::kPlayerKind].spec = {.size = {24, 24},
                                              .speed = sim::Fixed::from_pixels(4)};
  game.entity_kinds.push_back({.name = "key",
                               .spec = {.size = {8, 8}, .solid = false},
                               .ready_made = {.pickup = sim::Pickup{.counter = "keys"}}});
  game.placements.push_back({.kind = kKey, .at = sim::position_of({44, 76})});
  return game;
}

/// A question. Path finding asks it too, so the hero goes round.
class Lava : public sim::Behaviour {
  [[nodiscard]] bool may_enter(const sim::World&, const sim::Question&) const override {
    return false;
  }
};

/// A notice. The step that bumped gets a second try, so the hero does not even slow down.
class Gate : public sim::Behaviour {
  void bumped(sim::World& world, const sim::Contact& contact) override {
    if (world.properties(contact.mover).get("keys").is_nil()) return;
    world.set_tile(std::get<sim::Tile>(contact.thing).cell, kGround);
    std::puts("the gate opens");
  }
};

/// Hears from the ready-made behaviour of its kind.
class Key : public sim::Behaviour {
  void picked_up(sim::World&, const sim::Contact&) override { std::puts("the hero has the key"); }
};

}  // namespace

int main() {
  const auto game = std::make_shared<const sim::Game>(make_game());
  if (const auto fault = sim::find_fault(*game)) {
    std::puts(fault->c_str());
    return 1;
  }
  sim::Behaviours behaviours;
  behaviours.set_tiles(*game, "lava", std::make_shared<Lava>());
  behaviours.set_tiles(*game, "gate", std::make_shared<Gate>());
  behaviours.set_entities(*game, "key", std::make_shared<Key>());

  sim::World world{game, /*seed=*/1, behaviours};
  world.populate();
  const sim::EntityId hero =
      world.spawn({.kind = sim::kPlayerKind, .at = sim::position_of({4, 4})});

  world.walk(hero, sim::Course::to(sim::position_of({100, 36})));
  for (int tick = 0; tick < 60; ++tick) world.tick();
  world.walk(hero, sim::Course::along(sim::Facing::kEast));
  for (int tick = 0; tick < 30; ++tick) world.tick();

  const sim::Cell end = sim::loc(world, *world.find(hero)).cell;
  std::printf("the hero is on tile %d,%d\n", end.column, end.row);
}
