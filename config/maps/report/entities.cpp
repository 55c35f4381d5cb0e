#include "config/maps/report/entities.hpp"

#include <set>
#include <unordered_map>

namespace sidestep::config {

std::vector<std::vector<PlacedEntity>> placed_entities(const sim::Game& game) {
  std::vector<std::vector<PlacedEntity>> levels(game.levels.size());
  for (const sim::Placement& placement : game.placements) {
    levels[placement.at.level].push_back(
        {&game.entity_kinds[placement.kind], sim::box_for(game.spec_of(placement), placement.at)});
  }
  return levels;
}

std::vector<std::string_view> behaviours_of(const sim::EntityKind& kind) {
  const sim::ReadyMade& made = kind.ready_made;
  std::vector<std::string_view> names;
  for (const auto& [name, is_set] : {std::pair{"no_entry", made.no_entry.bits != 0},
                                     {"no_exit", made.no_exit.bits != 0},
                                     {"pushable", made.pushable.has_value()},
                                     {"plate", made.plate.has_value()},
                                     {"door", made.door.has_value()},
                                     {"pickup", made.pickup.has_value()},
                                     {"wander", made.wander.has_value()},
                                     {"follow", made.follow.has_value()},
                                     {"flee", made.flee.has_value()}}) {
    if (is_set) names.emplace_back(name);
  }
  return names;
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

}  // namespace sidestep::config
