#include "sim/game/game.hpp"

#include <algorithm>
#include <utility>

namespace sidestep::sim {
namespace {

template <class Index, class Named>
std::optional<Index> index_of_name(const std::vector<Named>& list, std::string_view name) {
  const auto found = std::ranges::find(list, name, &Named::name);
  if (found == list.end()) return std::nullopt;
  return static_cast<Index>(found - list.begin());
}

}  // namespace

bool operator==(const Level& a, const Level& b) {
  const auto same = [](const auto& one, const auto& two) {
    return one == two || (one && two && *one == *two);
  };
  return a.name == b.name && same(a.map, b.map) && same(a.sectors, b.sectors);
}

std::optional<LevelId> Game::find_level(std::string_view name) const {
  return index_of_name<LevelId>(levels, name);
}

std::optional<AreaId> Game::find_area(std::string_view name) const {
  return index_of_name<AreaId>(areas, name);
}

std::optional<EntityKindId> Game::find_entity_kind(std::string_view name) const {
  return index_of_name<EntityKindId>(entity_kinds, name);
}

const Landmark* Game::find_landmark(std::string_view name) const {
  const auto index = index_of_name<std::size_t>(landmarks, name);
  return index ? &landmarks[*index] : nullptr;
}

EntitySpec Game::spec_of(EntityKindId id) const {
  EntitySpec spec = entity_kinds[id].spec;
  spec.kind = id;
  spec.tile_mover |= tile_movers;
  return spec;
}

EntitySpec Game::spec_of(const Placement& placement) const {
  EntitySpec spec = spec_of(placement.kind);
  if (placement.size) {
    spec.size = *placement.size;
    spec.boxes.clear();
  }
  return spec;
}

const Tuning* Game::tuning_of(EntityKindId id) const {
  static const Tuning usual;
  if (id < entity_kinds.size() && entity_kinds[id].tuning) return &*entity_kinds[id].tuning;
  return id == kPlayerKind ? &usual : nullptr;
}

Game game_of(std::shared_ptr<const TileMap> map) { return {.levels = {{.map = std::move(map)}}}; }

Game for_clients(const Game& game) {
  Game shown = game;
  shown.placements.clear();
  shown.landmarks.clear();
  for (EntityKind& kind : shown.entity_kinds) kind.data = {};
  return shown;
}

}  // namespace sidestep::sim
