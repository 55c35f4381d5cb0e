#include "tests/sim/sectors_room/hallway.hpp"

#include <gtest/gtest.h>

#include <utility>

#include "sim/characters/settings.hpp"

namespace sidestep::sim::hallways {

SectorMap row_of(const std::vector<Bay>& bays) {
  const auto corner = [](int x, int y) {
    return sectors::Vertex{static_cast<std::int16_t>(x), static_cast<std::int16_t>(y)};
  };
  const auto word = [](int number) { return static_cast<std::uint16_t>(number); };
  SectorMap map;
  std::vector<sectors::MapLine> sides{{corner(0, 0), corner(0, kBreadth)}};
  int west = 0;
  for (const Bay& bay : bays) {
    const auto id = static_cast<sectors::SectorId>(map.sectors.size());
    const int east = west + bay.length;
    map.sectors.push_back({.floor = static_cast<std::int16_t>(bay.floor),
                           .ceiling = static_cast<std::int16_t>(bay.ceiling),
                           .tag = word(bay.tag)});
    map.lines.push_back({corner(east, kBreadth), corner(east, 0), id,
                         id + 1 < bays.size() ? id + 1 : sectors::kNoSector, word(bay.line_flags),
                         word(bay.special), word(bay.line_tag)});
    sides.push_back({corner(east, 0), corner(west, 0), id});
    sides.push_back({corner(west, kBreadth), corner(east, kBreadth), id});
    west = east;
  }
  map.lines.insert(map.lines.end(), sides.begin(), sides.end());
  return map;
}

Game game_on(SectorMap map, int tick_rate) {
  const EntitySpec body{.size = {32, 32}, .depth = 56, .step_height = 24};
  Game game{.levels = {sector_level("hall", std::make_shared<const SectorMap>(std::move(map)))},
            .entity_kinds = {{"player", body},
                             {"crate", body},
                             {"walker", body},
                             {"coin", {.size = {16, 16}, .solid = false, .depth = 16}}},
            .kind = WorldKind::kSectors,
            .tick_rate = tick_rate};
  game.entity_kinds[kCrate].spec.falls = true;
  EntityKind& player = game.entity_kinds[kPlayerKind];
  player.tuning = tuning_of(default_settings(game.kind, body.size), tick_rate);
  player.spec.speed = Fixed::from_decimal(default_speed(game.kind, body.size) / tick_rate);
  return game;
}

std::string label_of(const Thing& thing) {
  if (const auto* line = std::get_if<Line>(&thing)) return "line " + std::to_string(line->index);
  if (const auto* bay = std::get_if<Sector>(&thing)) return "sector " + std::to_string(bay->index);
  if (const auto* id = std::get_if<EntityId>(&thing)) return "e" + std::to_string(id->slot);
  return "inside e" + std::to_string(std::get<Container>(thing).id.slot);
}

void Scribe::note(const std::string& what, const Contact& contact) {
  const std::string line = what + " " + label_of(contact.thing);
  lines.push_back(line);
  if (then) then(line, contact);
}

std::shared_ptr<const Game> share_faultless(const Game& game) {
  EXPECT_EQ(find_fault(game), std::nullopt);
  return std::make_shared<const Game>(game);
}

void Hallway::listen_to_map() {
  const SectorMap& map = *world.game().levels[0].sectors;
  world.set_behaviours({.lines = {Behaviours::List(map.lines.size(), scribe)},
                        .sectors = {Behaviours::List(map.sectors.size(), scribe)}});
}

void Hallway::listen_to_player() { world.set_behaviours({.movers = {scribe}}); }

std::vector<std::string> Hallway::heard() { return std::exchange(scribe->lines, {}); }

EntityId Hallway::put(EntityKindId kind, int x, int y, int z) {
  const EntitySpec spec = world.game().spec_of(kind);
  return world.spawn(spec, origin_at(spec, sectors::units(x, y), px(z), 0));
}

void Hallway::run(int ticks) {
  for (; ticks > 0; --ticks) {
    world.move_solids();
    world.tick();
  }
}

int Hallway::run_leg(std::uint32_t index) {
  const auto stage = [&] {
    return bay(index).move ? std::optional{bay(index).move->stage} : std::nullopt;
  };
  const auto first = stage();
  int ticks = 0;
  for (; first && stage() == first && ticks < 5000; ++ticks) run(1);
  return ticks;
}

}  // namespace sidestep::sim::hallways
