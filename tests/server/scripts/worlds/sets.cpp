#include "tests/server/scripts/worlds/sets.hpp"

#include "sim/characters/settings.hpp"

namespace sidestep::server {
namespace {

sim::Level two_sectors() {
  constexpr sim::sectors::SectorId kNone = sim::sectors::kNoSector;
  sim::SectorMap map;
  map.sectors = {{.floor = 0, .ceiling = 128},
                 {.floor = 16, .ceiling = 100, .special = 7, .tag = 3}};
  map.lines = {{{0, -256}, {0, 0}, 0, kNone, 1, 11},   {{0, 0}, {256, 0}, 0, kNone, 1, 99, 3},
               {{256, 0}, {256, -256}, 0, 1, 0, 0, 9}, {{256, -256}, {0, -256}, 0, kNone, 1},
               {{256, 0}, {512, 0}, 1, kNone, 1},      {{512, 0}, {512, -256}, 1, kNone, 1},
               {{512, -256}, {256, -256}, 1, kNone, 1}};
  map.things = {{.at = {64, -128}, .type = 1}};
  return sim::sector_level("ground", std::make_shared<const sim::SectorMap>(map));
}

}  // namespace

std::shared_ptr<const HostedWorld> set_of(sim::WorldKind kind, const std::string& script) {
  HostedWorld hosted = *stage_world(script);
  sim::Game game = *hosted.data.game;
  game.kind = kind;
  sim::CharacterSettings settings = sim::default_settings(kind, {16, 16});
  settings.attack.enabled = settings.block.enabled = settings.roll.enabled = true;
  settings.respawn_time = 1;
  game.entity_kinds[0].tuning = sim::tuning_of(settings, 30);
  game.entity_kinds.push_back(game.entity_kinds[0]);
  game.entity_kinds.back().name = "orc";
  game.entity_kinds[1].spec.falls = kind != sim::WorldKind::kTopDown;
  if (kind == sim::WorldKind::kIsometric || kind == sim::WorldKind::kSectors) {
    for (sim::EntityKind& each : game.entity_kinds) each.spec.depth = 16;
    sim::TileMap map = *game.levels[0].map;
    map.kinds[2].floor_height = 16;
    map.kinds[3].ramp = {sim::Heading::kEast, 8};
    game.levels[0].map = std::make_shared<const sim::TileMap>(map);
  }
  if (kind == sim::WorldKind::kSectors) {
    for (sim::EntityKind& each : game.entity_kinds) each.spec.step_height = 24;
    game.levels = {two_sectors()};
    game.landmarks.pop_back();
  }
  EXPECT_EQ(sim::find_fault(game), std::nullopt);
  hosted.data.game = std::make_shared<const sim::Game>(game);
  return std::make_shared<const HostedWorld>(hosted);
}

std::string all_said(const Stage& stage) {
  std::string all;
  for (const Lines& lines : {stage.said.printed, stage.said.failures}) {
    for (const std::string& line : lines) all += (all.empty() ? "" : "; ") + line;
  }
  return all;
}

}  // namespace sidestep::server
