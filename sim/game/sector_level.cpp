#include <utility>

#include "sim/core/boxes.hpp"
#include "sim/game/game.hpp"
#include "sim/game/sectors/layout.hpp"

namespace sidestep::sim {
namespace {

constexpr Point room_pixel(sectors::Vertex vertex) { return {vertex.x, -vertex.y}; }

TileMap blank_grid_over(const SectorMap& map) {
  constexpr Size kTile{64, 64};
  Box bounds = box_at(room_pixel(map.lines.front().from), {1, 1});
  for (const sectors::MapLine& line : map.lines) {
    bounds = hull(bounds, box_at(room_pixel(line.from), {1, 1}));
    bounds = hull(bounds, box_at(room_pixel(line.to), {1, 1}));
  }
  const Cell first = cell_of({bounds.left, bounds.top}, kTile);
  const Cell last = cell_of({bounds.right - 1, bounds.bottom - 1}, kTile);
  TileMap grid{.tile = kTile,
               .first = first,
               .columns = last.column - first.column + 1,
               .rows = last.row - first.row + 1};
  grid.cells.resize(static_cast<std::size_t>(grid.columns) * grid.rows);
  for (const sectors::MapThing& start : sectors::starts_of(map)) {
    grid.spawns.push_back(room_pixel(start.at));
  }
  return grid;
}

}  // namespace

Level sector_level(std::string name, std::shared_ptr<const SectorMap> sectors) {
  auto grid = std::make_shared<const TileMap>(blank_grid_over(*sectors));
  auto layout = std::make_shared<const sectors::Layout>(sectors);
  return {std::move(name), std::move(grid), std::move(sectors), std::move(layout)};
}

}  // namespace sidestep::sim
