#include "protocol/worlds/world_data.hpp"

#include <gtest/gtest.h>

#include "protocol/base64.hpp"
#include "protocol/proto/world.pb.h"
#include "sim/core/intent.hpp"
#include "sim/game/map_properties.hpp"

namespace sidestep::protocol {
namespace {

WorldData varied_world() {
  sim::TileMap map{.tile = {70, 9}, .first = {-2, 5}, .columns = 3, .rows = 2};
  map.shapes.emplace_back(map.tile).fill({60, 1, 70, 4});
  map.shapes[0].fill({0, 3, 5, 9});
  map.kinds.push_back({.name = "slope", .solid = true, .shape = 0});
  map.kinds.push_back({.no_entry = {1}, .behaviour = sim::Redirect{sim::Heading::kWest, 40}});
  map.kinds.push_back({.no_exit = {6}, .behaviour = sim::Teleport{{-7, 50}}});
  map.kinds.push_back({.behaviour = sim::Teleport{{1, 2}, 0}, .layers = 6});
  map.kinds.push_back({.behaviour = sim::Conveyor{sim::Heading::kEast, {70'000}}});
  map.kinds[1].floor_height = -40;
  map.kinds[1].ramp = {sim::Heading::kEast, 16};
  map.kinds[2].one_way_top = 0;
  map.kinds[2].one_way_shape = 0;
  map.kinds[2].grip = {};
  map.kinds[2].pace = sim::Fixed::from_decimal(0.5);
  map.kinds[3].ladder = true;
  map.kinds[4].water = true;
  map.cells = {0, 0, 1, 1, 2, 3};
  map.areas = {0, 1, 1, 0, 0, 0};
  map.spawns = {{-100, 50}};

  sim::Game game = sim::game_of(std::make_shared<sim::TileMap>(map));
  game.levels.push_back({"cellar", std::make_shared<sim::TileMap>(
                                       sim::TileMap{.columns = 1, .rows = 1, .cells = {0}})});
  game.start_level = 1;
  game.kind = sim::WorldKind::kIsometric;
  game.areas.push_back({"yard"});
  game.layer_names.emplace_back("shots");
  game.entity_kinds[0].spec = {.size = {5, 6}, .lips = sim::Lips::all(2), .speed = {12345}};
  game.entity_kinds.push_back(
      {.name = "gate",
       .spec = {.solid = false, .depth = 9, .step_height = 3, .one_way = true},
       .ready_made = {.no_entry = {2},
                      .pushable = sim::Pushable{},
                      .plate = sim::Plate{},
                      .door = sim::Door{"red"},
                      .flee = sim::Flee{}}});
  return {std::make_shared<sim::Game>(game), 30, {640, 480}};
}

TEST(WorldData, SurvivesTheWire) {
  const WorldData sent = varied_world();
  const std::optional<WorldData> got = decode_world(encode_world(sent));
  ASSERT_TRUE(got);
  EXPECT_EQ(*got->game, *sent.game);
  EXPECT_EQ(got->tick_rate, 30);
  EXPECT_EQ(got->view, sent.view);
}

TEST(WorldData, KeepsTheGamesSecrets) {
  sim::Game game = *varied_world().game;
  game.entity_kinds[1].data.set("answer", "swordfish");
  game.landmarks.push_back({.name = "swordfish"});
  game.placements.push_back({.kind = 1});
  game.areas[1].properties.set("code", 1234);
  game.entity_kinds[1].ready_made.flee = {.kinds = {"swordfish"}, .sight = 9};
  sim::TileMap map = *game.levels[0].map;
  map.kinds[1].properties.set("code", 1234);
  game.levels[0].map = std::make_shared<sim::TileMap>(map);
  EXPECT_EQ(encode_world({std::make_shared<sim::Game>(game), 30, {640, 480}}),
            encode_world(varied_world()));
}

TEST(WorldData, TilesAndAreasShowOnlyWhatIsNamedPublic) {
  sim::Table shown;
  for (const char* name : {"a", "b", "c", "d"}) shown.set(name, name);
  sim::Table properties = sim::as_public(shown);
  properties.set("code", 1234);
  sim::TileMap map{.columns = 3, .rows = 1, .cells = {0, 1, 2}};
  map.kinds.push_back({.properties = properties});
  map.kinds.emplace_back().properties.set("trap", true);
  sim::Game game = sim::game_of(std::make_shared<sim::TileMap>(map));
  game.areas[0].properties = properties;

  const WorldData got =
      decode_world(encode_world({std::make_shared<sim::Game>(game), 30, {640, 480}})).value();
  const sim::TileMap& seen = *got.game->levels[0].map;
  EXPECT_EQ(got.game->areas[0].properties, shown);
  EXPECT_EQ(seen.kinds.at(1).properties, shown);
  EXPECT_TRUE(seen.kinds.at(2).properties.empty());
  EXPECT_EQ(seen.cells, (std::vector<sim::TileKindId>{0, 1, 0}));
}

TEST(WorldData, OutOfRangeIsRefused) {
  const std::function<void(v1::TileMap&)> spoilers[] = {
      [](v1::TileMap& map) { map.set_tile_width(0); },
      [](v1::TileMap& map) { map.set_first_row(INT32_MAX); },
      [](v1::TileMap& map) { map.set_runs(0, 9); },
      [](v1::TileMap& map) { map.set_runs(1, 6); },
      [](v1::TileMap& map) { map.set_area_runs(1, 2); },
      [](v1::TileMap& map) { map.set_area_runs(0, 2); },
      [](v1::TileMap& map) { map.mutable_runs()->Truncate(2); },
      [](v1::TileMap& map) { map.clear_shapes(); },
      [](v1::TileMap& map) { map.mutable_kinds(0)->set_floor_height(INT32_MIN); },
      [](v1::TileMap& map) { map.mutable_kinds(0)->mutable_ramp()->set_rise(UINT32_MAX); },
      [](v1::TileMap& map) { map.mutable_kinds(0)->set_one_way_top(9); },
      [](v1::TileMap& map) { map.mutable_kinds(0)->set_grip(UINT32_MAX); },
      [](v1::TileMap& map) { map.mutable_kinds(0)->set_pace(0); },
      [](v1::TileMap& map) { map.mutable_shapes(0)->set_spans(2, UINT32_MAX); },
      [](v1::TileMap& map) {
        map.set_columns(1'000'000);
        map.set_rows(1'000'000);
      },
  };
  for (const auto& spoil : spoilers) {
    v1::WorldData data;
    ASSERT_TRUE(data.ParseFromString(encode_world(varied_world())));
    spoil(*data.mutable_levels(0)->mutable_map());
    EXPECT_FALSE(decode_world(data.SerializeAsString())) << "spoiler " << &spoil - spoilers;
  }
}

TEST(WorldData, TellsWhatCharactersCanDo) {
  sim::Game game = *varied_world().game;
  game.entity_kinds[0].tuning = {
      .health = 7, .jump = {.enabled = true}, .attack = {.enabled = true, .reach = 12}};
  game.entity_kinds[0].tuning->attack.stages.cooldown = 45;
  const WorldData got =
      decode_world(encode_world({std::make_shared<sim::Game>(game), 30, {640, 480}})).value();
  EXPECT_EQ(got.abilities[0].buttons, sim::kJumpButton | sim::kAttackButton);
  EXPECT_EQ(got.abilities[0].max_health, 7);
  EXPECT_EQ(got.abilities[0].reach, 12);
  ASSERT_EQ(got.abilities[0].cooldown_ticks.size(), got.action_states.size());
  for (std::size_t state = 0; state < got.action_states.size(); ++state) {
    EXPECT_EQ(got.abilities[0].cooldown_ticks[state],
              got.action_states[state] == "attack" ? 45 : 0);
  }
  EXPECT_EQ(got.abilities[1].max_health, 0);
  EXPECT_EQ(got.move_states.at(0), "stand");
  EXPECT_EQ(got.action_states.at(0), "idle");
}

WorldData sector_world() {
  const sim::SectorMap map{
      .lines = {{.from = {-32768, -32768}, .to = {-32768, -32000}, .special = 62, .tag = 4},
                {.from = {-32768, -32000}, .to = {-32100, -32768}, .back = 1, .flags = 2}},
      .sectors = {{.floor = -8, .ceiling = 72, .floor_texture = "GRASS"},
                  {.light = 3, .special = 7, .tag = 4}}};
  sim::Game game{.levels = {sim::sector_level("wedge", std::make_shared<sim::SectorMap>(map))},
                 .kind = sim::WorldKind::kSectors};
  return {std::make_shared<sim::Game>(game), 30, {640, 480}};
}

TEST(WorldData, SectorsSurviveTheWireWithYSouth) {
  const std::string bytes = encode_world(sector_world());
  EXPECT_EQ(*decode_world(bytes).value().game, *sector_world().game);
  v1::WorldData data;
  ASSERT_TRUE(data.ParseFromString(bytes));
  const v1::Line& line = data.levels(0).sectors().lines(0);
  EXPECT_EQ(line.y1(), 32768);
  EXPECT_EQ(line.effect(), v1::Line::EFFECT_LIFT);
  EXPECT_EQ(line.trigger(), v1::Line::TRIGGER_USE);
}

// A map's hash is of these bytes, so they must not depend on who writes them.
TEST(WorldData, IsWrittenAsLibprotobufWouldWriteIt) {
  for (const WorldData& world : {varied_world(), sector_world()}) {
    v1::WorldData data;
    ASSERT_TRUE(data.ParseFromString(encode_world(world)));
    EXPECT_EQ(data.SerializeAsString(), encode_world(world));
  }
}

TEST(WorldData, OfALevelsThingsOnlyTeleportExitsAreSent) {
  const auto with_thing = [](std::uint16_t type) {
    sim::Game game = *sector_world().game;
    sim::SectorMap map = *game.levels[0].sectors;
    map.things.push_back({.at = {-32700, -32700}, .type = type});
    game.levels = {sim::sector_level("wedge", std::make_shared<sim::SectorMap>(map))};
    return encode_world({std::make_shared<sim::Game>(game), 30, {640, 480}});
  };
  EXPECT_EQ(with_thing(3001), encode_world(sector_world()));
  EXPECT_NE(with_thing(sim::sectors::kTeleportExit), encode_world(sector_world()));
}

TEST(WorldData, SectorsThatMakeNoSenseAreRefused) {
  const std::function<void(v1::Level&)> spoilers[] = {
      [](v1::Level& level) { level.clear_sectors(); },
      [](v1::Level& level) { level.mutable_sectors()->clear_lines(); },
      [](v1::Level& level) { level.mutable_sectors()->mutable_lines(0)->set_y1(INT32_MIN); },
      [](v1::Level& level) { level.mutable_sectors()->mutable_lines(0)->set_front(2); },
      [](v1::Level& level) { level.mutable_sectors()->mutable_lines(0)->set_back(2); },
      [](v1::Level& level) { level.mutable_sectors()->mutable_sectors(0)->set_floor(40'000); },
  };
  for (const auto& spoil : spoilers) {
    v1::WorldData data;
    ASSERT_TRUE(data.ParseFromString(encode_world(sector_world())));
    spoil(*data.mutable_levels(0));
    EXPECT_FALSE(decode_world(data.SerializeAsString())) << "spoiler " << &spoil - spoilers;
  }
}

TEST(WorldData, TheBlockmapsOfAllLevelsCountTowardsTheLimit) {
  v1::WorldData data;
  ASSERT_TRUE(data.ParseFromString(encode_world(sector_world())));
  data.mutable_levels(0)->mutable_sectors()->add_lines()->set_x1(1);
  // A quarter of a million blocks, of four bytes each.
  EXPECT_TRUE(decode_world(data.SerializeAsString(), 2'000'000));
  *data.add_levels() = v1::Level{data.levels(0)};
  EXPECT_FALSE(decode_world(data.SerializeAsString(), 2'000'000));
}

TEST(WorldData, TheHashIsBlake2b) {
  // As `b2sum -l 128` gives it.
  EXPECT_EQ(hash_world("abc"), "cf4ab791c62b8d2b2109c90275287816");
}

TEST(Base64, IsPaddedAndStrict) {
  const std::vector<std::uint8_t> bytes{0xFB, 0xFF, 0x00, 0x01};
  EXPECT_EQ(to_base64(bytes), "+/8AAQ==");
  EXPECT_EQ(from_base64("+/8AAQ=="), bytes);
  EXPECT_FALSE(from_base64("+/8A!Q=="));
  for (const char* bad : {"AQ", "A===", "AQ=A", "=AAA", "AQ==AQ==", "    AQAA", "AQAA----"}) {
    EXPECT_FALSE(from_base64(bad)) << bad;
  }
}

}  // namespace
}  // namespace sidestep::protocol
