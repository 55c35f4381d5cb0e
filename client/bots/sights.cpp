#include "client/bots/sights.hpp"

#include "sim/sectors/room/specials.hpp"

namespace sidestep::client {
namespace {

constexpr int kSightInTiles = 12;

std::vector<sim::Point> switches_near(const sim::sectors::Layout& layout, sim::Point from,
                                      int range) {
  std::vector<sim::Point> sights;
  const sim::sectors::Extent area = sim::sectors::extent_around(
      sim::sectors::units(from.x, -from.y), sim::Fixed::from_pixels(range));
  layout.blockmap().for_each_near(area, [&](const auto& entry) {
    const int number = layout.line(entry.line).special;
    if (number == 0) return;
    const std::optional<sim::Special> special = sim::find_special(number);
    if (!special || special->trigger == sim::Trigger::kWalk) return;
    sights.push_back({(entry.from.x + entry.to.x) / 2, -(entry.from.y + entry.to.y) / 2});
  });
  return sights;
}

/// A ladder may be on the cliff's own tile, or on the one at its foot.
sim::Point head_of_ladder(const sim::TileMap& map, sim::Cell ladder) {
  sim::Cell top = ladder;
  for (const sim::Point side : {sim::Point{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
    const sim::Cell cell{ladder.column + side.x, ladder.row + side.y};
    if (map.contains(cell) && map.kind_at(cell).floor_height > map.kind_at(top).floor_height) {
      top = cell;
    }
  }
  const sim::Box box = sim::box_of(top, map.tile);
  return {(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

}  // namespace

std::vector<sim::Point> sights_near(const Session& session, sim::Point from) {
  const protocol::WorldData& world = session.world();
  const sim::TileMap& map = session.map();
  if (!world.layouts.empty()) {
    constexpr int kRange = kSightInTiles * 64;
    return switches_near(*world.layouts[session.view().level()], from, kRange);
  }
  std::vector<sim::Point> sights;
  if (world.game->kind != sim::WorldKind::kIsometric) return sights;
  const sim::Cell here = sim::cell_of(from, map.tile);
  for (int row = -kSightInTiles; row <= kSightInTiles; ++row) {
    for (int column = -kSightInTiles; column <= kSightInTiles; ++column) {
      const sim::Cell cell{here.column + column, here.row + row};
      if (map.contains(cell) && map.kind_at(cell).ladder)
        sights.push_back(head_of_ladder(map, cell));
    }
  }
  return sights;
}

}  // namespace sidestep::client
