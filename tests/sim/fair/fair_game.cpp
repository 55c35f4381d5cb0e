#include "tests/sim/fair/fair.hpp"

namespace sidestep::sim {
namespace {

TileMap fair_map(Random& random) {
  const auto any_heading = [&] { return static_cast<Heading>(random.below(4)); };
  TileMap map{.tile = {random.between(10, 20), random.between(10, 20)},
              .first = {random.between(-3, 0), random.between(-3, 0)},
              .columns = 7,
              .rows = 7};
  map.shapes.emplace_back(map.tile).fill({2, 3, 9, 6});
  map.kinds = {{},
               {.solid = true},
               {.solid = true, .layers = 2},
               {.solid = true, .shape = 0},
               {.no_entry = {1}, .no_exit = {4}},
               {.behaviour = Redirect{any_heading(), random.between(0, 20)}},
               {.behaviour = Teleport{{random.between(0, 40), random.between(0, 40)},
                                      static_cast<LevelId>(random.below(2))}},
               {.behaviour = Conveyor{any_heading(), {random.between(0, 9 << 16)}}},
               {.behaviour = Conveyor{any_heading(), Fixed::from_pixels(3)}}};
  const int patch = random.between(1, 4);
  for (int i = 0; i < map.columns * map.rows; ++i) {
    map.cells.push_back(
        random.below(4) == 0 ? static_cast<TileKindId>(random.below(map.kinds.size())) : 0);
    map.areas.push_back(
        static_cast<AreaId>((i % map.columns / patch + i / map.columns / patch) % 3));
  }
  return map;
}

}  // namespace

Game fair_game(Random& random) {
  const TileMap ground = fair_map(random);
  Game game =
      game_with({ground, fair_map(random)},
                {{.name = "crate", .ready_made = {.pushable = Pushable{}}},
                 {.name = "plate", .ready_made = {.plate = Plate{}}},
                 {.name = "door", .ready_made = {.door = Door{}}},
                 {.name = "hen", .ready_made = {.wander = Wander{2, 8}, .flee = Flee{{"dog"}, 1}}},
                 {.name = "dog", .ready_made = {.pushable = Pushable{}, .follow = Follow{}}},
                 {.name = "coin", .ready_made = {.pickup = Pickup{.counter = "gold"}}}});
  game.areas.resize(3);
  return game;
}

EntitySpec any_spec(Random& random, EntityKindId kind) {
  const auto one_in = [&](int chances) { return random.below(chances) == 0; };
  EntitySpec spec{.size = {random.between(2, 24), random.between(2, 24)},
                  .kind = kind,
                  .solid = !one_in(3),
                  .edge_slide = !one_in(4),
                  .lips = Lips::all(random.between(0, 6)),
                  .speed = {random.between(0, 8 << 16)},
                  .layers = static_cast<LayerSet>(random.between(1, 3)),
                  .mask = one_in(3) ? static_cast<LayerSet>(random.between(1, 2)) : kAllLayers,
                  .tile_mover = one_in(5)};
  if (one_in(2)) spec.bound_offset = {random.between(-9, 9), random.between(-9, 9)};
  for (int count = one_in(3) ? random.between(1, 3) : 0; count > 0; --count) {
    const Point corner{random.between(0, spec.size.width - 1),
                       random.between(0, spec.size.height - 1)};
    spec.boxes.push_back({corner.x, corner.y, random.between(corner.x + 1, spec.size.width),
                          random.between(corner.y + 1, spec.size.height)});
  }
  return spec;
}

}  // namespace sidestep::sim
