#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/game/game.hpp"
#include "sim/players/steer.hpp"

namespace sidestep::test {

enum CourseKind : sim::EntityKindId { kCrate = 1, kPlate, kDoor, kCoin, kPost, kDog };

/// 32-pixel tiles, and 24-pixel players at 4.3 pixels a tick.
///
///   # wall    / slope    @ start    > < redirects    e n belts    v one-way
///   1 2 teleporters to each other    D stairs down    U stairs up
///   c crate    p plate    d door    o coin    x post    w a dog that wanders
inline sim::Game course_of(const std::vector<std::vector<std::string_view>>& levels) {
  using namespace sim;
  constexpr std::string_view kTiles = ".#/><env12DU";
  constexpr std::string_view kThings = "@cpdoxw";
  const auto find = [&](char glyph) {
    for (std::size_t level = 0; level < levels.size(); ++level) {
      for (int row = 0; row < std::ssize(levels[level]); ++row) {
        const std::size_t column = levels[level][row].find(glyph);
        if (column == std::string_view::npos) continue;
        return Teleport{{static_cast<int>(column) * 32 + 16, row * 32 + 16},
                        static_cast<LevelId>(level)};
      }
    }
    return Teleport{};
  };
  HeadingSet north;
  north.add(Heading::kNorth);
  TileMap blank{.kinds = {{},
                          {.solid = true},
                          {.solid = true, .shape = 0},
                          {.behaviour = Redirect{Heading::kEast, 40}},
                          {.behaviour = Redirect{Heading::kWest, 40}},
                          {.behaviour = Conveyor{Heading::kEast, Fixed::from_decimal(1.7)}},
                          {.behaviour = Conveyor{Heading::kNorth, Fixed::from_decimal(2.5)}},
                          {.no_entry = north},
                          {.behaviour = find('2')},
                          {.behaviour = find('1')},
                          {.behaviour = find('U')},
                          {.behaviour = find('D')}},
                .shapes = {Shape{{32, 32}}}};
  for (int y = 0; y < 32; ++y) blank.shapes[0].fill({31 - y, y, 32, y + 1});

  const EntitySpec flat{.solid = false};
  Game game{
      .entity_kinds = {
          {"player", {.size = {24, 24}, .lips = Lips::all(8), .speed = Fixed::from_decimal(4.3)}},
          {"crate", {.size = {28, 28}}, {.pushable = Pushable{}}},
          {"plate", flat, {.plate = Plate{"gate"}}},
          {"door", {}, {.door = Door{"gate"}}},
          {"coin", {.size = {16, 16}}, {.pickup = Pickup{.counter = "coins"}}},
          {"post", {.boxes = {{0, 0, 10, 32}, {10, 22, 32, 32}}}},
          {"dog",
           {.size = {16, 16}, .speed = Fixed::from_pixels(2)},
           {.wander = Wander{.pause_ticks = 2}}}}};
  for (const auto& rows : levels) {
    TileMap map = blank;
    map.columns = static_cast<int>(rows.front().size());
    map.rows = static_cast<int>(rows.size());
    for (int at = 0; at < map.columns * map.rows; ++at) {
      const char glyph = rows[at / map.columns][at % map.columns];
      const Point corner{at % map.columns * 32, at / map.columns * 32};
      const std::size_t thing = kThings.find(glyph);
      const bool is_tile = thing == std::string_view::npos;
      map.cells.push_back(is_tile ? static_cast<TileKindId>(kTiles.find(glyph)) : 0);
      if (thing == 0) map.spawns.push_back({corner.x + 16, corner.y + 16});
      if (is_tile || thing == 0) continue;
      game.placements.push_back({static_cast<EntityKindId>(thing),
                                 position_of(corner, static_cast<LevelId>(game.levels.size()))});
    }
    game.levels.push_back({std::to_string(game.levels.size()), std::make_shared<TileMap>(map)});
  }
  return game;
}

/// One of everything that a client can foresee. Whoever changes level is shown its entities a round
/// trip late, so they stand well away from the stairs.
inline sim::Game obstacle_course() {
  return course_of({{"#############", "#1.#...#..o.#", "#....@..p.x.#", "#D.#.>.#pd#.#",
                     "#.##n#v#.c..#", "#.eee..<.o.2#", "#../#......./", "#############"},
                    {"######", "#U.e.#", "#..#/#", "######"}});
}

/// A stick that wanders: mostly the eight directions of a keyboard, and sometimes anything.
class RestlessThumb {
 public:
  explicit RestlessThumb(std::uint64_t seed) : random_{seed} {}

  sim::Stick next() {
    if (random_.below(14) != 0) return stick_;
    const bool analogue = random_.below(4) == 0;
    for (int* tilt : {&stick_.x, &stick_.y}) {
      *tilt = analogue ? random_.between(-127, 127) : random_.between(-1, 1) * 127;
    }
    return stick_;
  }

 private:
  sim::Random random_;
  sim::Stick stick_;
};

}  // namespace sidestep::test
