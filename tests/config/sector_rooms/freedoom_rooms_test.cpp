// Players who run, use and teleport all over real levels.

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "config/maps/load_map.hpp"
#include "config/settings/settings.hpp"
#include "sim/characters/tick.hpp"
#include "sim/sectors/room/specials.hpp"
#include "tests/sim/game_count.hpp"
#include "tests/sim/sectors_room/inspector.hpp"
#include "tests/support/sample_maps.hpp"

namespace sidestep::sim::hallways {
namespace {

/// One level of a game, with nothing on it.
std::shared_ptr<const Game> only_level(const Game& whole, std::size_t level) {
  Game game = whole;
  game.levels = {whole.levels[level]};
  game.start_level = 0;
  game.placements.clear();
  game.landmarks.clear();
  return std::make_shared<const Game>(std::move(game));
}

/// Bots that hold every key. Wandering alone they would never leave the first rooms, so now and
/// then they are all put before some line that does something, and run at it.
class Crowd {
 public:
  Crowd(World& world, std::uint64_t seed)
      : world_{world}, random_{seed}, spec_{world.game().spec_of(kPlayerKind)} {
    for (int count = 0; count < 4; ++count) {
      const EntityId id = world.spawn(spec_, world.find_place_for(spec_).value());
      for (const char* key : {"blue_key", "yellow_key", "red_key"}) {
        world.edit_properties(id)->set(key, true);
      }
      players_.push_back({id});
    }
    for (const sectors::MapLine& line : world.game().levels[0].sectors->lines) {
      if (find_special(line.special)) lines_.push_back(line);
    }
  }

  void play(int tick) {
    for (PlayerIntent& player : players_) {
      Intent& intent = player.intent;
      intent.buttons = random_.between(0, 7) == 0 ? std::uint32_t{kUseButton} : 0;
      if (random_.between(0, 24) != 0) continue;
      intent.stick = {random_.between(-kFullTilt, kFullTilt),
                      random_.between(-kFullTilt, kFullTilt)};
    }
    if (tick % 125 == 124 && !lines_.empty()) gather_at(lines_[random_.below(lines_.size())]);
    const std::uint32_t jumps = count_jumps();
    play_tick(world_, players_);
    teleports += count_jumps() - jumps;
    plane_ticks += world_.take_changed_sectors().size();
  }

  std::size_t teleports = 0;  ///< And respawns, which follow from them.
  std::size_t plane_ticks = 0;

 private:
  void gather_at(const sectors::MapLine& line) {
    const Point inward{line.from.y - line.to.y, line.from.x - line.to.x};
    const sectors::Vec middle =
        sectors::units((line.from.x + line.to.x) / 2, (line.from.y + line.to.y) / 2);
    int distance = 24;
    for (PlayerIntent& player : players_) {
      const Offset back = velocity_along(inward, Fixed::from_pixels(distance));
      const sectors::Vec centre = middle - sectors::Vec{back.x, -back.y};
      world_.jump_to(player.player, origin_at(spec_, centre, -kHighestPlane, 0));
      const Offset tilt = velocity_along(inward, Fixed::from_pixels(kFullTilt));
      player.intent.stick = {static_cast<int>(tilt.x.whole()), static_cast<int>(tilt.y.whole())};
      distance += 36;
    }
  }

  [[nodiscard]] std::uint32_t count_jumps() const {
    std::uint32_t jumps = 0;
    for (const PlayerIntent& player : players_) jumps += world_.find(player.player)->jumps;
    return jumps;
  }

  World& world_;
  Random random_;
  EntitySpec spec_;
  std::vector<PlayerIntent> players_;
  std::vector<sectors::MapLine> lines_;
};

void run_every_level(const char* wad, std::size_t levels) {
  if (!test::freedoom_dir()) GTEST_SKIP() << "needs Freedoom";
  const Game whole =
      config::load_maps({.map = *test::freedoom_dir() / wad}, {}, config::WadLevels::kAll).game;
  ASSERT_EQ(whole.levels.size(), levels);
  std::size_t teleports = 0;
  std::size_t plane_ticks = 0;
  for (std::size_t run = 0; run < levels * game_count(1); ++run) {
    World world{only_level(whole, run % levels), run};
    SCOPED_TRACE(world.game().levels[0].name + ", seed " + std::to_string(run));
    Crowd crowd{world, run};
    Inspector inspector{world};
    std::string fault;
    while (world.ticks() < 2000 && fault.empty()) {
      crowd.play(static_cast<int>(world.ticks()));
      fault = inspector.fault();
    }
    EXPECT_EQ(fault, "") << "at tick " << world.ticks();
    teleports += crowd.teleports;
    plane_ticks += crowd.plane_ticks;
  }
  EXPECT_GT(teleports, levels);
  EXPECT_GT(plane_ticks, 100 * levels);
}

TEST(FreedoomRooms, NoBodyIsEverInsideAnythingInPhase1) { run_every_level("freedoom1.wad", 36); }
TEST(FreedoomRooms, NoBodyIsEverInsideAnythingInPhase2) { run_every_level("freedoom2.wad", 32); }

}  // namespace
}  // namespace sidestep::sim::hallways
