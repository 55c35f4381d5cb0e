#include "tests/sim/stage.hpp"

#include <array>
#include <utility>

namespace sidestep::sim {

Game game_with(const std::vector<TileMap>& maps, const std::vector<EntityKind>& more_kinds) {
  Game game;
  for (const TileMap& map : maps) {
    game.levels.push_back({std::to_string(game.levels.size()), std::make_shared<TileMap>(map)});
    for (const AreaId area : map.areas) {
      while (area >= game.areas.size()) game.areas.push_back({std::to_string(game.areas.size())});
    }
  }
  game.entity_kinds[kPlayerKind].spec.size = {16, 16};
  game.entity_kinds.insert(game.entity_kinds.end(), more_kinds.begin(), more_kinds.end());
  return game;
}

void zone(TileMap& map, Cell cell, AreaId area) {
  map.areas.resize(map.cells.size());
  map.areas[map.index_of(cell)] = area;
}

std::string name_of(const World& world, const Thing& thing) {
  const auto entity = [&](EntityId id) {
    return world.find(id) ? "e" + std::to_string(world.find(id)->born) : "someone gone";
  };
  if (const auto* id = std::get_if<EntityId>(&thing)) return entity(*id);
  if (const auto* container = std::get_if<Container>(&thing))
    return "inside " + entity(container->id);
  if (const auto* area = std::get_if<Area>(&thing)) return "area " + std::to_string(area->id);
  const Tile& tile = std::get<Tile>(thing);
  return std::to_string(tile.cell.column) + "," + std::to_string(tile.cell.row) +
         (tile.level == 0 ? "" : " on " + std::to_string(tile.level));
}

Behaviours all_kinds(const Game& game, const std::shared_ptr<Behaviour>& behaviour) {
  Behaviours all{.entities = {game.entity_kinds.size(), behaviour},
                 .outside = behaviour,
                 .areas = {game.areas.size(), behaviour}};
  for (const Level& level : game.levels) all.tiles.emplace_back(level.map->kinds.size(), behaviour);
  return all;
}

Stage::Stage(const Game& game) : world{std::make_shared<Game>(game), 1} {}

void Stage::listen(bool movers_too) {
  const auto describe = [this](Notice notice, const Contact& contact) {
    constexpr std::array kVerbs{"exited ", "uncrossed ", "entered ", "crossed ", "bumped "};
    return kVerbs[static_cast<std::size_t>(notice)] + name_of(world, contact.thing);
  };
  const auto things = std::make_shared<Hooks>();
  things->ask = [this](bool entering, const Question& question) {
    return !on_question || on_question(entering, question);
  };
  things->hear = [this, describe](Notice notice, const Contact& contact) {
    lines_.push_back(describe(notice, contact));
    if (on_notice) on_notice(notice, contact);
  };
  const auto movers = std::make_shared<Hooks>();
  movers->hear = [this, describe](Notice notice, const Contact& contact) {
    lines_.push_back(name_of(world, contact.mover) + " " + describe(notice, contact));
    if (on_own_notice) on_own_notice(notice, contact);
  };
  Behaviours all = all_kinds(world.game(), things);
  if (movers_too) all.movers.assign(all.entities.size(), movers);
  world.set_behaviours(all);
}

Lines Stage::heard(const std::string& part) {
  Lines lines = std::exchange(lines_, {});
  std::erase_if(lines,
                [&](const std::string& line) { return line.find(part) == std::string::npos; });
  return lines;
}

EntityId Stage::place(const std::string& kind, Point at) {
  return world.spawn({.kind = world.game().find_entity_kind(kind).value(), .at = position_of(at)});
}

void Stage::run(int ticks) {
  for (int tick = 0; tick < ticks; ++tick) world.tick();
}

}  // namespace sidestep::sim
