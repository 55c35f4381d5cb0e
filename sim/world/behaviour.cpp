#include "sim/world/behaviour.hpp"

#include <algorithm>

#include "sim/game/game.hpp"

namespace sidestep::sim {
namespace {

bool set_named(Behaviours::List& list, const auto& kinds, std::string_view name,
               const std::shared_ptr<Behaviour>& behaviour) {
  bool found = false;
  for (std::size_t id = 0; id < kinds.size(); ++id) {
    if (kinds[id].name != name) continue;
    list.resize(std::max(list.size(), id + 1));
    list[id] = behaviour;
    found = true;
  }
  return found;
}

}  // namespace

bool Behaviours::set_tiles(const Game& game, std::string_view name,
                           const std::shared_ptr<Behaviour>& behaviour) {
  tiles.resize(std::max(tiles.size(), game.levels.size()));
  bool found = false;
  for (std::size_t level = 0; level < game.levels.size(); ++level) {
    found |= set_named(tiles[level], game.levels[level].map->kinds, name, behaviour);
  }
  return found;
}

bool Behaviours::set_entities(const Game& game, std::string_view name,
                              const std::shared_ptr<Behaviour>& behaviour) {
  return set_named(entities, game.entity_kinds, name, behaviour);
}

bool Behaviours::set_areas(const Game& game, std::string_view name,
                           const std::shared_ptr<Behaviour>& behaviour) {
  return set_named(areas, game.areas, name, behaviour);
}

bool Behaviours::set_movers(const Game& game, std::string_view name,
                            const std::shared_ptr<Behaviour>& behaviour) {
  return set_named(movers, game.entity_kinds, name, behaviour);
}

}  // namespace sidestep::sim
