#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "sim/characters/settings.hpp"
#include "sim/core/intent.hpp"
#include "sim/core/random.hpp"

// Small games of each kind, whose players can do everything.
namespace sidestep::test {

enum GroundKind : sim::EntityKindId { kDummy = 1, kFerry, kHoist, kChest };

inline sim::CharacterSettings every_state(sim::WorldKind kind, sim::Size body) {
  sim::CharacterSettings feel = sim::default_settings(kind, body);
  feel.sit = feel.wield.enabled = feel.attack.enabled = feel.charge.enabled = true;
  feel.shoot.enabled = feel.block.enabled = feel.roll.enabled = true;
  feel.glide.enabled = feel.jump.enabled;
  return feel;
}

/// Players, dummies that are just like them, platforms that go sideways and up, and chests.
inline sim::Game game_with_cast(sim::WorldKind kind, sim::EntitySpec body, int tick_rate) {
  using namespace sim;
  body.speed = Fixed::from_decimal(default_speed(kind, body.size) / tick_rate);
  const Tuning tuning = tuning_of(every_state(kind, body.size), tick_rate);
  Game game{.entity_kinds = {{.name = "player", .spec = body, .tuning = tuning},
                             {.name = "dummy", .spec = body, .tuning = tuning}},
            .kind = kind,
            .tick_rate = tick_rate};
  if (kind != WorldKind::kSectors) {
    const EntitySpec slab{.size = {32, 16}, .depth = body.depth > 0 ? 4 : 0};
    const Fixed speed = Fixed::from_decimal(40.0 / tick_rate);
    game.entity_kinds.push_back({"ferry", slab, {.platform = Platform{{{48, 0, 0}}, speed, 5}}});
    game.entity_kinds.push_back({"hoist", slab, {.platform = Platform{{{0, 0, 40}}, speed, 5}}});
    game.entity_kinds.push_back({"chest", {.size = {16, 16}, .depth = body.depth}});
  }
  add_missing_projectiles(game);
  return game;
}

/// Tiles of 16 pixels. A player is 8 by 11 in side view, and otherwise 12 by 12 and 16 tall.
///
///   # wall    / slope or ramp    - one-way floor    H ladder    ~ water    _ ice
///   1 2 3 floors at 4, 16 and 48    > redirect    T teleporter to t
///   @ start    d dummy    f ferry    h hoist    c chest
inline sim::Game ground_of(sim::WorldKind kind, const std::vector<std::string_view>& rows,
                           int tick_rate = 30) {
  using namespace sim;
  constexpr std::string_view kTiles = ".#/-H~_123>T";
  constexpr std::string_view kThings = "@dfhct";
  const bool side = kind == WorldKind::kSideView;
  const bool tall = kind == WorldKind::kIsometric;
  Game game = game_with_cast(kind,
                             {.size = side ? Size{8, 11} : Size{12, 12},
                              .depth = tall ? 16 : 0,
                              .step_height = side || tall ? 4 : 0},
                             tick_rate);
  TileMap map{.tile = {16, 16},
              .columns = static_cast<int>(rows.front().size()),
              .rows = static_cast<int>(rows.size()),
              .kinds = std::vector<TileKind>(kTiles.size()),
              .shapes = {Shape{{16, 16}}}};
  const auto tile = [&](char glyph) -> TileKind& { return map.kinds[kTiles.find(glyph)]; };
  for (int y = 0; y < 16; ++y) map.shapes[0].fill({15 - y, y, 16, y + 1});
  tile('#').solid = tile('H').ladder = tile('~').water = true;
  tile('/') = tall ? TileKind{.ramp = {Heading::kEast, 16}} : TileKind{.solid = true, .shape = 0};
  tile('-').one_way_top = 0;
  tile('~').floor_height = -40;
  tile('_') = {.solid = side, .grip = Fixed::from_decimal(0.1)};
  tile('1').floor_height = 4;
  tile('2').floor_height = 16;
  tile('3').floor_height = 48;
  tile('>').behaviour = Redirect{Heading::kEast, 20};

  for (int at = 0; at < map.columns * map.rows; ++at) {
    const char glyph = rows[at / map.columns][at % map.columns];
    const Point corner{at % map.columns * 16, at / map.columns * 16};
    const Point centre{corner.x + 8, corner.y + 8};
    const std::size_t thing = kThings.find(glyph);
    const bool is_tile = thing == std::string_view::npos;
    map.cells.push_back(is_tile ? static_cast<TileKindId>(kTiles.find(glyph)) : 0);
    if (glyph == '@') {
      map.spawns.push_back(centre);
    } else if (glyph == 't') {
      tile('T').behaviour = Teleport{centre};
    } else if (!is_tile) {
      const Point inset = glyph == 'd' ? Point{2, 2} : Point{};
      game.placements.push_back({static_cast<EntityKindId>(thing),
                                 position_of({corner.x + inset.x, corner.y + inset.y})});
    }
  }
  game.levels = {{.map = std::make_shared<TileMap>(map)}};
  return game;
}

inline sim::Game side_view_course() {
  return ground_of(sim::WorldKind::kSideView, {"################",  //
                                               "#t.............#",  //
                                               "#..H--.f.......#",  //
                                               "#..H.........#.#",  //
                                               "#--H.--......#.#",  //
                                               "#..H.@.......#T#",  //
                                               "#..H..../#.h...#",  //
                                               "##~~##__########",  //
                                               "##~~############",  //
                                               "################"});
}

inline sim::Game isometric_course() {
  return ground_of(sim::WorldKind::kIsometric, {"t.f.....H3",  //
                                                "..@.1./2H3",  //
                                                "~~.c..>...",  //
                                                "~~__.h..#T"});
}

inline constexpr std::uint32_t kDoorSector = 2;
inline constexpr std::uint32_t kLiftSector = 4;

/// A hall that runs east, 128 wide: the start, a step, a door, a room, a lift, a ledge, and a
/// teleporter back. Going on to the step opens the door once; after that it must be used.
inline sim::Game sector_course(int tick_rate = 30) {
  using namespace sim;
  struct Bay {
    std::int16_t east;  ///< Where it ends.
    sectors::MapSector sector;
    std::uint16_t special = 0;  ///< Of the line there, whose front is west.
    std::uint16_t tag = 0;
  };
  const std::vector<Bay> bays{{128, {.floor = 0, .ceiling = 200, .tag = 2}, 4, 3},
                              {192, {.floor = 16, .ceiling = 200}, 1},
                              {208, {.floor = 16, .ceiling = 16, .tag = 3}},
                              {300, {.floor = 16, .ceiling = 200}, 62, 1},
                              {400, {.floor = 96, .ceiling = 200, .tag = 1}},
                              {480, {.floor = 96, .ceiling = 200}, 97, 2},
                              {560, {.floor = 96, .ceiling = 200}}};
  SectorMap map{.lines = {{{-40, 0}, {0, 128}, 0}},
                .things = {{.at = {64, 64}, .type = sectors::kFirstPlayerStart, .flags = 7},
                           {.at = {40, 40}, .type = sectors::kTeleportExit, .flags = 7}}};
  sectors::Vertex south_west{-40, 0};
  sectors::Vertex north_west{0, 128};
  for (const Bay& bay : bays) {
    const auto id = static_cast<sectors::SectorId>(map.sectors.size());
    const sectors::Vertex south_east{bay.east, 0};
    const sectors::Vertex north_east{bay.east, 128};
    const sectors::SectorId next = id + 1 < bays.size() ? id + 1 : sectors::kNoSector;
    map.sectors.push_back(bay.sector);
    map.lines.push_back({north_west, north_east, id});
    map.lines.push_back({south_east, south_west, id});
    map.lines.push_back({north_east, south_east, id, next, 0, bay.special, bay.tag});
    south_west = south_east;
    north_west = north_east;
  }
  Game game = game_with_cast(WorldKind::kSectors, {.depth = 56, .step_height = 24}, tick_rate);
  game.levels = {sector_level("hall", std::make_shared<SectorMap>(map))};
  return game;
}

/// Buttons that come and go, jumping and using more than the rest.
class RestlessFingers {
 public:
  explicit RestlessFingers(std::uint64_t seed) : random_{seed} {}

  std::uint32_t next() {
    for (std::uint32_t bit = 0; bit < sim::kButtonNames.size(); ++bit) {
      const std::uint32_t button = 1U << bit;
      const bool often = (button & (sim::kJumpButton | sim::kUseButton | sim::kGlideButton)) != 0;
      const bool down = (buttons_ & button) != 0;
      if (random_.below(down ? 6 : often ? 12 : 200) == 0) buttons_ ^= button;
    }
    return buttons_;
  }

 private:
  sim::Random random_;
  std::uint32_t buttons_ = 0;
};

}  // namespace sidestep::test
