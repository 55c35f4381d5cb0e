#include <fmt/core.h>
#include <gmock/gmock.h>

#include "config/settings/load_settings.hpp"
#include "tests/config/maps/small_maps.hpp"
#include "tests/config/terrain/written_world.hpp"
#include "tests/config/worlds/pilot.hpp"

namespace sidestep::test {
namespace {

const char* const kOneSector = R"(namespace = "doom";
  vertex { x = 0; y = 0; } vertex { x = 0; y = 512; } vertex { x = 512; y = 0; }
  linedef { v1 = 0; v2 = 1; sidefront = 0; } linedef { v1 = 1; v2 = 2; sidefront = 0; }
  linedef { v1 = 2; v2 = 0; sidefront = 0; }
  sidedef { sector = 0; } sector { heightfloor = 40; heightceiling = 200; }
  thing { type = 1; x = 64; y = 64; }
  thing { type = 9; x = 200; y = 100; angle = 90; skill3 = true; }
  thing { type = 9; x = 100; y = 200; skill1 = true; })";

std::string blank_map() { return tmx("", "tilewidth='16' tileheight='16'"); }

TEST(WorldKinds, ComeFromTheMapUnlessTheyAreGiven) {
  EXPECT_EQ(written_world("", blank_map()).game.kind, sim::WorldKind::kTopDown);
  EXPECT_EQ(written_world("", kOneSector).game.kind, sim::WorldKind::kSectors);
  EXPECT_EQ(written_world("kind = 'Side_View'", blank_map()).game.kind, sim::WorldKind::kSideView);
  const config::WorldSettings flagged =
      config::load_settings({.map = "a.wad", .kind = "sectors", .level = "E1M2"}, {}).worlds.at(0);
  EXPECT_EQ(flagged.kind, sim::WorldKind::kSectors);
  EXPECT_EQ(flagged.level, "E1M2");
}

TEST(WorldKinds, FaultsSayWhereAndWhat) {
  const std::string slanted = tmx("", "orientation='isometric'");
  const std::tuple<const char*, std::string, const char*> cases[] = {
      {"kind = 'sectors'", blank_map(), ":4:8: the world's kind is sectors, but map is a map of t"},
      {"kind = 'side-view'", slanted, ":4:8: the world's kind is side-view, but map is an isom"},
      {"kind = 'top-down'", kOneSector,
       ":4:8: the world's kind is top-down, but map is a map of s"},
      {"tile_movers = true", slanted, ":4:15: tile_movers needs the kind top-down"},
      {"player.tile_mover = true", slanted, ":4:21: tile_mover of the kind 'player' needs a top"},
      {"player.jump.enabled = true", blank_map(), ":4:23: jump.enabled of the kind 'player' needs"},
      {"player.health = 0", blank_map(), ":4:17: worlds.w.player.health must be a whole number"},
      {"player.lag_limit = 250", blank_map(), "lag_limit must be a number from 0 to 1, not '250'"},
      {"player.jump.sped = 1", blank_map(), "did you mean 'worlds.w.player.jump.speed'?"},
      {"player.shoot.projectile = 'arow'\nkinds.arrow = {}", blank_map(), "did you mean 'arrow'?"},
      {"kinds.a.path = [[1, 2], [3]]", blank_map(), "path must be up to 256 points"},
      {"kinds.a.path = [1, 2]", blank_map(), ":4:16: path of the kind 'a' needs platform = true"},
      {"kinds.a.thing_types = ['imp']", kOneSector, "whole numbers from 1 to 65535, not 'imp'"},
      {"kinds.a.thing_types = 9\nkinds.b.thing_types = 9", kOneSector, ":5:23: things of type 9"},
      {"player.size = [32, 56]", kOneSector, ":4:15: size of the kind 'player' must be a square"},
      {"kinds.a.platform = true", kOneSector, "cannot be had among sectors"},
  };
  for (const auto& [toml, map, message] : cases) {
    EXPECT_THAT(written_fault(toml, map), testing::HasSubstr(message));
  }
}

TEST(WorldKinds, ThingsOfASectorMapBecomeEntitiesOnItsFloors) {
  const sim::Game game =
      written_world("tall_bodies = true\nkinds.guard.thing_types = [8, 9]", kOneSector).game;
  EXPECT_TRUE(game.tall_bodies);
  ASSERT_EQ(game.placements.size(), 1);
  sim::Position expected = sim::position_of({184, -116});
  expected.elevation = sim::Fixed::from_pixels(40);
  EXPECT_EQ(game.placements[0].at, expected);
  EXPECT_EQ(game.placements[0].facing, sim::Facing::kNorth);
  const sim::EntitySpec player = game.spec_of(sim::kPlayerKind);
  EXPECT_EQ(std::tuple(player.size.width, player.depth, player.step_height),
            std::tuple(32, 56, 24));
}

TEST(TuningSettings, AreInPixelsAndSecondsAndEnableWhatTheyTune) {
  const sim::Game game = written_world(R"(kind = "side-view"
      gravity = 500
      player = {size = [8, 11], gravity = 200, lag_limit = 0.1, wall = false, glide = {}}
      kinds.rock.pushable = true
      kinds.ogre = {attack.damage = 7, attack.build_up = 0.5, roll = {speed = 9, enabled = false}})",
                                       blank_map())
                             .game;
  const sim::Tuning& player = *game.tuning_of(sim::kPlayerKind);
  EXPECT_EQ(game.spec_of(sim::kPlayerKind).speed, sim::Fixed::from_pixels(9));
  EXPECT_EQ(player.gravity, sim::Fixed::from_pixels(2));
  EXPECT_EQ(player.lag_limit, 1);
  EXPECT_TRUE(player.jump.enabled && !player.wall.enabled && !player.attack.enabled);
  EXPECT_TRUE(player.glide.enabled);
  EXPECT_EQ(game.gravity, sim::Fixed::from_pixels(5));
  EXPECT_TRUE(game.spec_of(1).falls && !game.tuning_of(1));
  const sim::Tuning& ogre = *game.tuning_of(2);
  EXPECT_TRUE(ogre.attack.enabled && !ogre.roll.enabled);
  EXPECT_EQ(std::pair(ogre.attack.blow.damage, int{ogre.attack.stages.build_up}), std::pair(7, 5));
  EXPECT_EQ(ogre.gravity, game.gravity);
}

TEST(TuningSettings, AnObjectTunesOnlyWhatIsACharacter) {
  const std::string health = listed_properties("health=3");
  const sim::Game game =
      written_world(
          "kinds.ogre.character = true\nkinds.pot = {}",
          tmx(object_layer("L", "<object type='ogre'>" + health + "</object><object type='pot'>" +
                                    health + "</object>")))
          .game;
  EXPECT_EQ(game.tuning_of(game.placements.at(0).kind)->health, 3);
  EXPECT_FALSE(game.tuning_of(game.placements.at(1).kind));
}

TEST(TuningSettings, ByDefaultAPlayerJumpsOntoThreeTilesInSideViewAndOneWithHeights) {
  const auto jump_east = [](Pilot& pilot) {
    pilot.hold({sim::kFullTilt, 0}, sim::kJumpButton, 20);
  };
  for (const int tile : {8, 16, 35, 64}) {
    SCOPED_TRACE(tile);
    const std::string size = fmt::format("tilewidth='{0}' tileheight='{0}'", tile);
    const std::string spawn =
        object_layer("spawn", fmt::format("<object x='{0}' y='{0}'/>", tile / 2));
    const std::string tiles = listed_tiles({"solid=true", fmt::format("height={}", tile)});
    const auto layers = [&](const std::string& cells) {
      return fmt::format("{}{}{}", tiles, tile_layer("L", cells), spawn);
    };
    Pilot runner{written_world("kind = 'side-view'", tmx(layers("0,0, 0,0, 0,1, 0,1, 0,1"),
                                                         size + " width='2' height='5'"))
                     .game};
    jump_east(runner);
    EXPECT_EQ(runner.player().box().bottom, 2 * tile);
    Pilot hopper{
        written_world("kind = 'isometric'", tmx(layers("0,2"), size + " width='2' height='1'"))
            .game};
    jump_east(hopper);
    EXPECT_EQ(hopper.player().position.elevation.floor(), tile);
  }
}

}  // namespace
}  // namespace sidestep::test
