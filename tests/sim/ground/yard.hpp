#pragma once

#include <string>
#include <vector>

#include "tests/sim/stage.hpp"

namespace sidestep::sim {

/// A game with these kinds as well as "crate", a box of 16 that falls.
Game game_of_kind(WorldKind kind, const TileMap& map, std::vector<EntityKind> more = {});

/// A kind named "lift" that goes to `end` and back.
EntityKind lift_kind(Size size, Waypoint end, int speed, bool one_way = false);

/// 'x' is a ladder, '=' a one-way floor, '_' one halfway down its cell, '~' water, 'i' ice, '>' a
/// solid conveyor, and '/' and '`' slopes of 45 degrees.
TileMap side_map(const std::vector<std::string>& rows);

/// A digit is a floor of 8 times that height. 'r' is a ramp from 0 up to 32 eastward, 'x' a ladder,
/// '~' water 32 deep, and '>' a conveyor.
TileMap height_map(const std::vector<std::string>& rows, std::map<char, TileKind> legend = {});

/// A body that is moved as a character's states would move it, with a gravity of 1.
struct Puppet {
  /// A tick: it is sensed, platforms move, and then it travels.
  void tick(Point walk = {}, int ticks = 1);
  Travelled travel(Waypoint by, Gait gait = Gait::kWalk);

  [[nodiscard]] Point at() const { return stage.at(id); }
  [[nodiscard]] int elevation() const;
  [[nodiscard]] Contacts contacts(int reach = 0) const { return stage.world.sense(id, reach); }

  Stage& stage;
  EntityId id;
  Fixed up;              ///< Its speed.
  int ticks_in_air = 0;  ///< How many of its ticks have ended with no floor.
};

/// Runs platforms and falls, and the rest of a tick.
void run_solids(Stage& stage, int ticks = 1);

/// Lists each squish, as in "e1 by e0", and then runs `also`.
class SquishLog : public Behaviour {
 public:
  bool squished(World& world, const Contact& contact) override;

  Lines lines;
  std::function<void(const Contact&)> also;
};

}  // namespace sidestep::sim
