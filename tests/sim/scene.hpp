#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "sim/world/world.hpp"

namespace sidestep::sim {

inline constexpr TileKindId kWall = 1;

/// Open ground of 32-pixel tiles, from cell (-8, -8) to (23, 23), with these cells walled.
TileMap open_map(std::initializer_list<Cell> walls = {});

/// '.' is open ground and '#' is a wall. The legend's kinds follow those, in order of character.
TileMap drawn_map(const std::vector<std::string>& rows,
                  const std::map<char, TileKind>& legend = {});

/// Gives the cell a new kind of its own.
TileKindId paint(TileMap& map, Cell cell, const TileKind& kind);

/// Cuts the pixels for which `is_solid` holds into whole tiles and shapes, as the map loaders do.
TileMap carved_map(Size tile, int cells, const std::function<bool(Point)>& is_solid);

World world_of(const TileMap& map, Behaviours behaviours = {});

/// A world that lists every notice, as in "entered 2,1" or "bumped e0", with one entity in it.
class Scene {
 public:
  Scene(const TileMap& map, const EntitySpec& spec, Point start);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  [[nodiscard]] Point at() const { return pixel_of(world.find(mover)->position); }
  void slide(Offset by, int ticks = 1);
  /// The notices so far that start with `prefix`.
  [[nodiscard]] std::vector<std::string> notices(const std::string& prefix = "") const;

  std::vector<std::string> heard;
  std::function<void(Notice, const Contact&)> on_notice;
  World world;
  EntityId mover;
};

std::ostream& operator<<(std::ostream& out, Point point);

}  // namespace sidestep::sim
