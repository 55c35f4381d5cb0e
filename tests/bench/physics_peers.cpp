// The same boxes, walls and turns in two physics engines. Both also work out masses and impulses,
// which Sidestep does not. Nothing rotates, bounces, rubs or sleeps.

#include <box2d/box2d.h>
#include <chipmunk/chipmunk.h>

#include <numbers>

#include "tests/bench/boxes.hpp"

namespace sidestep::sim {
namespace {

/// In pixels, by their middles.
struct Layout {
  std::vector<cpVect> walls;
  std::vector<cpVect> boxes;
  double tile = 0;
};

Layout layout_for(std::int64_t count, Random& random) {
  const std::shared_ptr<const TileMap> map = scattered_walls(count, random);
  const auto middle = [](const Box& box) {
    return cpv((box.left + box.right) / 2.0, (box.top + box.bottom) / 2.0);
  };
  Layout layout{.tile = static_cast<double>(map->tile.width)};
  // The ring outside the map is wall, as it is to Sidestep.
  for (int row = -1; row <= map->rows; ++row) {
    for (int column = -1; column <= map->columns; ++column) {
      const Cell cell{column, row};
      if (map->contains(cell) && !map->kind_at(cell).solid) continue;
      layout.walls.push_back(middle(box_of(cell, map->tile)));
    }
  }
  World world{map, 1};
  spawn_boxes(world, count, 0);
  for (const Entity& box : world.entities()) layout.boxes.push_back(middle(box.box()));
  return layout;
}

/// In pixels a second.
cpVect velocity_for(Stick stick) {
  const double share = stick.x != 0 && stick.y != 0 ? 1 / std::numbers::sqrt2 : 1;
  return cpv(stick.x, stick.y) * (share * kBoxPixelsPerTick * kTicksPerSecond / kFullTilt);
}

void chipmunk(benchmark::State& state, bool spatial_hash) {
  Random random{1};
  const Layout layout = layout_for(state.range(0), random);
  cpSpace* space = cpSpaceNew();
  if (spatial_hash)
    cpSpaceUseSpatialHash(space, layout.tile, static_cast<int>(state.range(0)) * 10);
  std::vector<cpShape*> shapes;
  std::vector<cpBody*> bodies;
  for (const cpVect wall : layout.walls) {
    const cpBB box = cpBBNewForExtents(wall, layout.tile / 2, layout.tile / 2);
    shapes.push_back(cpSpaceAddShape(space, cpBoxShapeNew2(cpSpaceGetStaticBody(space), box, 0)));
  }
  for (const cpVect place : layout.boxes) {
    cpBody* body = bodies.emplace_back(cpSpaceAddBody(space, cpBodyNew(1, INFINITY)));
    cpBodySetPosition(body, place);
    shapes.push_back(cpSpaceAddShape(space, cpBoxShapeNew(body, kBoxPixels, kBoxPixels, 0)));
  }
  time_ticks(state, random, [&](const std::vector<Stick>& sticks) {
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      cpBodySetVelocity(bodies[i], velocity_for(sticks[i]));
    }
    cpSpaceStep(space, 1.0 / kTicksPerSecond);
  });
  cpSpaceFree(space);
  for (cpShape* shape : shapes) cpShapeFree(shape);
  for (cpBody* body : bodies) cpBodyFree(body);
}

void box2d(benchmark::State& state) {
  Random random{1};
  const Layout layout = layout_for(state.range(0), random);
  // A tile is a metre, the size that Box2D is tuned for.
  const auto in_metres = [&](cpVect pixels) {
    return b2Vec2{static_cast<float>(pixels.x / layout.tile),
                  static_cast<float>(pixels.y / layout.tile)};
  };
  const auto world = std::make_unique<b2World>(b2Vec2{0, 0});
  world->SetContinuousPhysics(false);
  world->SetAllowSleeping(false);
  const auto add = [&](b2BodyType type, cpVect place, double side) {
    b2BodyDef definition;
    definition.type = type;
    definition.position = in_metres(place);
    definition.fixedRotation = true;
    b2PolygonShape shape;
    const b2Vec2 half = in_metres(cpv(side / 2, side / 2));
    shape.SetAsBox(half.x, half.y);
    b2Body* body = world->CreateBody(&definition);
    body->CreateFixture(&shape, 1)->SetFriction(0);
    return body;
  };
  for (const cpVect wall : layout.walls) add(b2_staticBody, wall, layout.tile);
  std::vector<b2Body*> bodies;
  bodies.reserve(layout.boxes.size());
  for (const cpVect place : layout.boxes) bodies.push_back(add(b2_dynamicBody, place, kBoxPixels));
  time_ticks(state, random, [&](const std::vector<Stick>& sticks) {
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      bodies[i]->SetLinearVelocity(in_metres(velocity_for(sticks[i])));
    }
    world->Step(1.0F / kTicksPerSecond, 8, 3);
  });
}

// A set number of ticks, since each setup takes seconds.
BENCHMARK_CAPTURE(chipmunk, tree, false)->Arg(10'000)->Iterations(60);
BENCHMARK_CAPTURE(chipmunk, hash, true)->Arg(10'000)->Iterations(60);
BENCHMARK(box2d)->Arg(10'000)->Iterations(60);

}  // namespace
}  // namespace sidestep::sim
