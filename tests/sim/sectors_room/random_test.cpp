#include <gtest/gtest.h>

#include <set>
#include <string>
#include <utility>

#include "sim/core/bodies.hpp"
#include "sim/world/world_state.hpp"
#include "tests/sim/game_count.hpp"
#include "tests/sim/sectors_room/hallway.hpp"
#include "tests/sim/sectors_room/inspector.hpp"

namespace sidestep::sim::hallways {
namespace {

Game random_hallway(Random& random) {
  constexpr int kNumbers[] = {0, 0, 1, 88, 120, 90, 75, 97, 97, 82, 91, 128, 62};
  std::vector<Bay> bays(6);
  for (Bay& bay : bays) {
    bay = {.length = random.between(8, 160),
           .floor = random.between(-2, 2) * 12,
           .ceiling = random.between(70, 250),
           .tag = random.between(1, 4),
           .special = kNumbers[random.between(0, 12)],
           .line_tag = random.between(1, 4)};
  }
  SectorMap map = row_of(bays);
  for (std::size_t bay = 0; bay < bays.size(); ++bay) {
    const auto x = static_cast<std::int16_t>(map.lines[bay].from.x - bays[bay].length / 2);
    map.things.push_back({{x, 100}, 0, sectors::kTeleportExit});
  }
  map.lines.push_back({{20, 200},
                       {static_cast<std::int16_t>(20 + bays[0].length / 4), 250},
                       0,
                       0,
                       sectors::kStopsAll});
  std::erase_if(map.lines,
                [&](const auto& line) { return line.flags != 0 && bays[0].length < 40; });
  Game game = game_on(map, random.between(10, 60));
  game.entity_kinds[kCrate].ready_made.pushable.emplace();
  game.tall_bodies = random.between(0, 3) == 0;
  return game;
}

/// Does anything at all to a hallway, from outside and from its notices, and keeps its own books of
/// what it has been told overlaps.
class Meddler {
 public:
  explicit Meddler(std::uint64_t seed) : random_{seed}, hall_{random_hallway(random_)} {
    const std::size_t kinds = hall_.world.game().entity_kinds.size();
    hall_.world.set_behaviours({.movers = Behaviours::List(kinds, hall_.scribe)});
    hall_.scribe->then = [this](const std::string& line, const Contact& it) { hear(line, it); };
  }

  [[nodiscard]] World& world() { return hall_.world; }

  void act() {
    World& world = hall_.world;
    const EntityId id = anyone();
    const auto part = [&](int most) {
      return Fixed{random_.between(-most * 256, most * 256) * 256};
    };
    const int choice = random_.between(0, 19);
    if (choice < 2) return spawn();
    if (choice == 2 && random_.between(0, 3) == 0) world.despawn(id);
    if (choice == 3) world.jump(id, {part(200), part(100)});
    if (choice == 4) world.use(id, kEast);
    if (choice == 5 && random_.between(0, 3) == 0) stow(id);
    if (choice >= 6 && choice < 10) world.slide(id, {part(60), part(20)});
    if (choice >= 10) world.travel(id, {{part(60), part(20), part(60)}, Gait::kAir});
  }

  void check_books() const {
    std::set<Pair> truth;
    for (const Entity& entity : hall_.world.entities()) {
      if (entity.container) truth.insert(pair_of(entity.id, Container{entity.container}));
      if (const auto bay = hall_.world.sector_of(entity.id)) truth.insert(pair_of(entity.id, *bay));
      for (const Entity& other : hall_.world.entities()) {
        if (other.id != entity.id && overlaps(entity, other))
          truth.insert(pair_of(entity.id, other.id));
      }
    }
    ASSERT_EQ(books_, truth);
  }

 private:
  using Pair = std::pair<std::string, std::string>;

  static Pair pair_of(EntityId mover, const Thing& thing) {
    const std::string one = label_of(mover);
    const std::string two = label_of(thing);
    return one < two ? Pair{one, two} : Pair{two, one};
  }

  void hear(const std::string& line, const Contact& contact) {
    const Pair pair = pair_of(contact.mover, contact.thing);
    const bool is_line = std::holds_alternative<Line>(contact.thing);
    if (line.starts_with("entered") || (line.starts_with("crossed") && !is_line)) {
      EXPECT_TRUE(books_.insert(pair).second) << line;
    } else if (line.starts_with("exited") || line.starts_with("uncrossed")) {
      EXPECT_EQ(books_.erase(pair), 1U) << line;
    }
    if (random_.between(0, 5) == 0) act();
  }

  EntityId anyone() {
    int left = random_.between(0, static_cast<int>(hall_.world.entities().size()));
    for (const Entity& entity : hall_.world.entities()) {
      if (left-- == 0) return entity.id;
    }
    return {};
  }

  void spawn() {
    const auto kind = static_cast<EntityKindId>(random_.between(0, 3));
    const EntitySpec spec = hall_.world.game().spec_of(kind);
    if (hall_.world.entities().size() >= 12) return;
    if (const auto place = hall_.world.find_place_for(spec)) hall_.world.spawn(spec, *place);
  }

  /// Only what is not solid, since a container spills its contents wherever it is.
  void stow(EntityId id) {
    const Entity* entity = hall_.world.find(id);
    if (entity && !entity->spec.solid) hall_.world.move_into(id, anyone());
  }

  Random random_;
  Hallway hall_;
  std::set<Pair> books_;
};

TEST(SectorProperties, NoticesMatchTheTruthAndNoBodyIsEverInsideAnything) {
  for (int seed = 1; seed <= game_count(20); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Meddler meddler{static_cast<std::uint64_t>(seed)};
    World& world = meddler.world();
    Inspector inspector{world};
    for (int turn = 0; turn < 300; ++turn) {
      meddler.act();
      world.move_solids();
      ASSERT_NO_FATAL_FAILURE(meddler.check_books()) << "turn " << turn;
      ASSERT_EQ(inspector.fault(), "") << "turn " << turn;
    }
    World copy{std::make_shared<const Game>(world.game())};
    ASSERT_TRUE(copy.restore(world.save()));
    EXPECT_EQ(copy.hash(), world.hash());
  }
}

}  // namespace
}  // namespace sidestep::sim::hallways
