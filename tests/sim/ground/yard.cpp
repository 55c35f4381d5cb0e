#include "tests/sim/ground/yard.hpp"

#include <algorithm>

namespace sidestep::sim {

Game game_of_kind(WorldKind kind, const TileMap& map, std::vector<EntityKind> more) {
  more.push_back({.name = "crate", .spec = {.size = {16, 16}, .depth = 16, .falls = true}});
  Game game = game_with({map}, more);
  game.kind = kind;
  game.gravity = Fixed::from_pixels(1);
  game.fall_speed = Fixed::from_pixels(12);
  return game;
}

EntityKind lift_kind(Size size, Waypoint end, int speed, bool one_way) {
  return {.name = "lift",
          .spec = {.size = size, .depth = 8, .one_way = one_way},
          .ready_made = {.platform = Platform{{end}, Fixed::from_pixels(speed)}}};
}

TileMap side_map(const std::vector<std::string>& rows) {
  const Conveyor belt{Heading::kEast, Fixed::from_pixels(2)};
  TileMap map = drawn_map(rows, {{'x', {.ladder = true}},
                                 {'=', {.one_way_top = 0}},
                                 {'_', {.one_way_top = 16}},
                                 {'~', {.water = true}},
                                 {'i', {.solid = true, .grip = Fixed::from_decimal(0.25)}},
                                 {'>', {.solid = true, .behaviour = belt}},
                                 {'/', {.solid = true, .shape = 0}},
                                 {'`', {.solid = true, .shape = 1}}});
  map.shapes.assign(2, Shape{map.tile});
  for (int x = 0; x < 32; ++x) {
    map.shapes[0].fill({x, 31 - x, x + 1, 32});
    map.shapes[1].fill({x, x, x + 1, 32});
  }
  return map;
}

TileMap height_map(const std::vector<std::string>& rows, std::map<char, TileKind> legend) {
  for (int digit = 1; digit <= 9; ++digit) {
    legend[static_cast<char>('0' + digit)].floor_height = 8 * digit;
  }
  legend['r'].ramp = {Heading::kEast, 32};
  legend['x'].ladder = true;
  legend['~'] = {.floor_height = -32, .water = true};
  legend['>'].behaviour = Conveyor{Heading::kEast, Fixed::from_pixels(2)};
  return drawn_map(rows, legend);
}

void Puppet::tick(Point walk, int ticks) {
  World& world = stage.world;
  for (int i = 0; i < ticks; ++i) {
    const bool on_foot = contacts().floor && up <= Fixed{};
    up = on_foot ? Fixed{} : std::max(up - world.game().gravity, -world.game().fall_speed);
    world.move_solids();
    const Velocity step{Fixed::from_pixels(walk.x), Fixed::from_pixels(walk.y), up};
    up = world.travel(id, {step, on_foot ? Gait::kWalk : Gait::kAir}).left.up;
    world.tick();
    ticks_in_air += contacts().floor ? 0 : 1;
  }
}

Travelled Puppet::travel(Waypoint by, Gait gait) {
  const Offset along = pixels(by.x, by.y);
  return stage.world.travel(id, {{along.x, along.y, Fixed::from_pixels(by.up)}, gait});
}

int Puppet::elevation() const { return static_cast<int>(stage[id].position.elevation.whole()); }

void run_solids(Stage& stage, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    stage.world.move_solids();
    stage.world.tick();
  }
}

bool SquishLog::squished(World& world, const Contact& contact) {
  lines.push_back(name_of(world, contact.mover) + " by " + name_of(world, contact.thing));
  if (also) also(contact);
  return false;
}

}  // namespace sidestep::sim
