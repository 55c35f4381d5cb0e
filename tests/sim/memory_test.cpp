#include <gtest/gtest.h>

#include "sim/players/steer.hpp"
#include "sim/world/world_state.hpp"
#include "tests/sim/allocations.hpp"
#include "tests/sim/scene.hpp"

namespace sidestep::sim {
namespace {

class Shoved : public Behaviour {
 public:
  void bumped(World& world, const Contact& contact) override {
    world.slide(std::get<EntityId>(contact.thing), pixels(1, 1));
    ++pushes;
  }

  int pushes = 0;
};

TEST(Memory, AWarmMoveAllocatesNothing) {
  TileMap map = carved_map({32, 32}, 12, [](Point pixel) { return pixel.x + pixel.y > 600; });
  paint(map, {2, 2}, {.behaviour = Teleport{{240, 80}}});
  paint(map, {7, 2}, {.behaviour = Teleport{{80, 80}}});
  paint(map, {2, 7}, {.behaviour = Redirect{Heading::kEast, 40}});
  const auto pushable = std::make_shared<Shoved>();
  World world = world_of(map, {.tiles = {{std::make_shared<Behaviour>()}}, .entities = {pushable}});
  for (int i = 0; i < 20; ++i) {
    const EntitySpec spec{.size = {24, 24}, .solid = i % 4 != 0, .lips = Lips::all(6)};
    world.spawn(spec, world.find_free_place(spec.size).value());
  }
  const auto play = [&] {
    for (int tick = 0; tick < 300; ++tick) {
      for (const Entity& entity : world.entities()) {
        Random whim{entity.born * 1000 + tick / 20};
        const Stick stick{whim.between(-1, 1) * 127, whim.between(-1, 1) * 127};
        steer(world, entity.id, stick, Fixed::from_pixels(4));
      }
    }
  };

  // The second run repeats the first, so no list needs more room than it has.
  const WorldState start = world.save();
  EXPECT_GT(bytes_allocated_by(play), 0U) << "the count must see the lists warm up";
  ASSERT_TRUE(world.restore(start));
  EXPECT_EQ(bytes_allocated_by(play), 0U);

  std::uint32_t jumps = 0;
  for (const Entity& entity : world.entities()) jumps += entity.jumps;
  EXPECT_GT(jumps, 0U);
  EXPECT_GT(pushable->pushes, 0);
}

TEST(Memory, ASmallRoomOnAHugeMapIsSmall) {
  const auto map = std::make_shared<TileMap>(TileMap{
      .columns = 2048, .rows = 2048, .cells = std::vector<TileKindId>(std::size_t{2048} * 2048)});
  const auto bytes_with = [&](EntityKindId kind) {
    return bytes_allocated_by([&] {
      World world{map};
      for (int i = 0; i < 16; ++i) {
        const EntityId id = world.spawn({.kind = kind}, position_of({i * 4000, i * 4000}));
        world.slide(id, pixels(100, 100));
      }
    });
  };
  const std::size_t bytes = bytes_with(kPlayerKind + 1);
  EXPECT_GT(bytes, 0U);
  EXPECT_LT(bytes, 20U << 10);
  EXPECT_LT(bytes_with(kPlayerKind) - bytes, 16U * 512) << "for being characters";
}

}  // namespace
}  // namespace sidestep::sim
