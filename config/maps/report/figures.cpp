#include "config/maps/report/figures.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "sim/game/sectors/layout.hpp"

namespace sidestep::config {

std::vector<std::vector<PlacedEntity>> placed_entities(const sim::Game& game) {
  std::vector<std::vector<PlacedEntity>> levels(game.levels.size());
  for (const sim::Placement& placement : game.placements) {
    PlacedEntity placed{&game.entity_kinds[placement.kind],
                        sim::box_for(game.spec_of(placement), placement.at),
                        placement.at.elevation.floor()};
    if (const auto& platform = placed.kind->ready_made.platform) {
      for (const sim::Waypoint& point : platform->path) {
        placed.path.push_back({placed.box.left + point.x, placed.box.top + point.y});
      }
    }
    levels[placement.at.level].push_back(std::move(placed));
  }
  return levels;
}

std::vector<std::string_view> behaviours_of(const sim::EntityKind& kind) {
  const sim::ReadyMade& made = kind.ready_made;
  std::vector<std::string_view> names;
  if (made.no_entry.bits != 0) names.emplace_back("no_entry");
  if (made.no_exit.bits != 0) names.emplace_back("no_exit");
  sim::ReadyMade::describe([&]<class Part>(sim::ReadyMadeMember<Part> part) {
    if (made.*part) names.emplace_back(Part::kName);
  });
  return names;
}

bool is_one_way(const sim::TileKind& kind) {
  return kind.one_way_top || kind.no_entry.bits != 0 || kind.no_exit.bits != 0;
}

std::vector<TerrainCount> terrain_of(const sim::TileMap& map) {
  std::vector<std::size_t> cells(map.kinds.size());
  for (const sim::TileKindId id : map.cells) ++cells[id];
  const auto count = [&](bool (*test)(const sim::TileKind&)) {
    std::size_t sum = 0;
    for (std::size_t id = 0; id < cells.size(); ++id) sum += test(map.kinds[id]) ? cells[id] : 0;
    return sum;
  };
  return {{"ladder", count([](const sim::TileKind& kind) { return kind.ladder; })},
          {"water", count([](const sim::TileKind& kind) { return kind.water; })},
          {"one_way", count(is_one_way)},
          {"raised", count([](const sim::TileKind& kind) { return kind.floor_height > 0; })},
          {"sunken", count([](const sim::TileKind& kind) { return kind.floor_height < 0; })},
          {"ramp", count([](const sim::TileKind& kind) { return kind.ramp.rise != 0; })}};
}

std::vector<std::string_view> tile_kind_names(const sim::TileMap& map) {
  std::set<std::string_view> names;
  for (const sim::TileKind& kind : map.kinds) {
    if (!kind.name.empty()) names.insert(kind.name);
  }
  return {names.begin(), names.end()};
}

std::vector<AreaSize> areas_on(const sim::TileMap& map, const sim::Game& game) {
  std::vector<AreaSize> areas;
  std::unordered_map<sim::AreaId, std::size_t> indexes;
  for (int at = 0; at < std::ssize(map.areas); ++at) {
    const sim::AreaId id = map.areas[at];
    if (id == 0) continue;
    const auto [index, is_new] = indexes.try_emplace(id, areas.size());
    if (is_new) {
      areas.push_back({game.areas[id].name,
                       0,
                       {map.first.column + at % map.columns, map.first.row + at / map.columns}});
    }
    ++areas[index->second].cells;
  }
  return areas;
}

SectorFigures figures_of(const Level& level) {
  const sim::SectorMap& map = *level.sectors;
  const sim::sectors::Layout layout{level.sectors};
  const auto& [low, high] = layout.extent();
  const auto [lowest, highest] =
      std::ranges::minmax_element(map.sectors, {}, &sim::sectors::MapSector::floor);
  SectorFigures figures{{low.x.floor(), low.y.floor(), high.x.floor(), high.y.floor()},
                        lowest->floor,
                        highest->floor};
  if (const auto starts = starts_of(map); !starts.empty()) {
    figures.start = starts.front();
    figures.start_sector = layout.sector_at(vec_of(starts.front().at));
  }
  std::map<std::uint16_t, std::size_t> counts;
  for (const auto& line : map.lines) {
    if (line.special != 0) ++counts[line.special];
  }
  for (const auto& [special, lines] : counts) figures.specials.push_back({special, lines});
  std::ranges::sort(figures.specials, [](const SpecialCount& a, const SpecialCount& b) {
    return a.lines != b.lines ? a.lines > b.lines : a.special < b.special;
  });
  return figures;
}

}  // namespace sidestep::config
