#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>

#include "sim/world/world_state.hpp"
#include "tests/sim/stage.hpp"

namespace sidestep::sim {
namespace {

Table table_of(std::initializer_list<std::pair<KeyView, Value>> entries) {
  Table table;
  for (const auto& [key, value] : entries) table.set(key, value);
  return table;
}

TEST(Values, KeysAreInOrderAndNilRemoves) {
  Table table = table_of({{"b", 1}, {2, 1}, {"a", 1}, {-1, 1}, {1, 1}, {4, 1}, {"\xc3\xa9", 1}});
  table.set("b", {});
  table.set("absent", {});
  std::vector<Key> keys;
  for (const Table::Entry* entry = &*table.begin(); entry;
       entry = table.after(view_of(entry->key))) {
    keys.push_back(entry->key);
  }
  EXPECT_EQ(keys, (std::vector<Key>{-1, 1, 2, 4, "a", "\xc3\xa9"}));
  EXPECT_EQ(table.after("b")->key, Key{"\xc3\xa9"});
  EXPECT_TRUE(table.get("b").is_nil());
  EXPECT_EQ(table.length(), 2);
  table.set(3, false);
  EXPECT_EQ(table.length(), 4);
}

TEST(Values, NoChangeToACopyShowsInTheOriginal) {
  Value value = table_of({{"inner", table_of({{1, "x"}})}});
  const Value copy = value;
  EXPECT_EQ(value, copy);
  EXPECT_EQ(value.depth(), 2);
  for (int i = 0; i < 100; ++i) value.table()->set(i, i);
  value.table()->edit("inner", [](Value& inner) { inner.table()->set(1, "longer"); });
  EXPECT_EQ(copy, table_of({{"inner", table_of({{1, "x"}})}}));

  value = value.table()->get("inner");
  EXPECT_EQ(value, table_of({{1, "longer"}}));
  EXPECT_EQ(value.weight(), copy.table()->get("inner").weight() + 5);
}

void expect_same(const Table& table, const std::map<Key, Value>& model) {
  Table rebuilt;
  int depth = 1;
  auto entry = table.begin();
  for (const auto& [key, value] : model) {
    ASSERT_NE(entry, table.end());
    ASSERT_EQ(*entry++, (Table::Entry{key, value}));
    rebuilt.set(view_of(key), value);
    depth = std::max(depth, 1 + value.depth());
  }
  std::int64_t length = 0;
  while (model.contains(length + 1)) ++length;
  EXPECT_EQ(entry, table.end());
  EXPECT_EQ(table.size(), model.size());
  EXPECT_EQ(table.length(), length);
  EXPECT_EQ(table.depth(), depth);
  EXPECT_EQ(table.weight(), rebuilt.weight());
  EXPECT_EQ(table.hash(), rebuilt.hash());
}

TEST(Values, ALargeTableAgreesWithAMapAsItGrowsAndShrinks) {
  constexpr int kKeys = 1500;
  Random random{7};
  Table table;
  std::map<Key, Value> model;
  const auto set = [&](const Key& key, const Value& value) {
    table.set(view_of(key), value);
    model[key] = value;
    if (value.is_nil()) model.erase(key);
  };
  for (int key = 1; key <= kKeys; ++key) set(key, key == 700 ? Value{Table{}} : Value{key});
  std::vector<std::int64_t> sources;
  for (int key = 900; key >= 100; --key) sources.push_back(key);
  table.reorder(100, sources);
  for (int key = 100; key < 500; ++key) std::swap(model[key], model[1000 - key]);

  for (int round = 0; round < 24; ++round) {
    Table copy;
    copy = table;
    const std::map<Key, Value> copied = model;
    for (int step = 0; step < round * round; ++step) {
      const int number = random.between(-50, kKeys);
      const Key key = random.below(3) == 0 ? Key{std::to_string(number)} : Key{number};
      const auto next = model.upper_bound(key);
      if (round > 12 && next != model.end()) set(Key{next->first}, {});
      if (round <= 12)
        set(key, step % 3 == 0 ? Value{} : step == 50 ? Value{Table{}} : Value{step});
    }
    expect_same(table, model);
    expect_same(copy, copied);
  }
  while (!model.empty()) set(Key{model.begin()->first}, {});
  EXPECT_EQ(table, Table{});
}

TEST(WorldData, EveryValueAndEveryTableHashesDifferently) {
  const std::vector<Value> values{false,
                                  true,
                                  0,
                                  1,
                                  Real::from(0.0),
                                  Real::from(-0.0),
                                  Real{1},
                                  "",
                                  "a",
                                  Table{},
                                  table_of({{1, 1}}),
                                  table_of({{"1", 1}}),
                                  table_of({{1, Table{}}})};
  std::vector<std::uint64_t> hashes;
  for (const Value& value : values) {
    for (int which = 0; which < 4; ++which) {
      Stage stage{open_map()};
      World& world = stage.world;
      const EntityId id = stage.spawn({}, {});
      const std::array tables{&world.room_data(), &world.host_data(), world.edit_data(id),
                              world.edit_properties(id)};
      tables[which]->set("key", value);
      EXPECT_EQ(std::ranges::count(hashes, world.hash()), 0);
      hashes.push_back(world.hash());

      Stage other{open_map()};
      ASSERT_TRUE(other.world.restore(world.save()));
      EXPECT_EQ(other.world.save(), world.save());
    }
  }
}

TEST(WorldData, TheStampChangesWithThePropertiesAlone) {
  Stage stage{open_map()};
  World& world = stage.world;
  const EntityId id = stage.spawn({}, {});
  const std::uint64_t untouched = world.hash();
  EXPECT_TRUE(world.edit_data(id)->empty());
  EXPECT_EQ(world.properties_stamp(id), 0U);
  EXPECT_EQ(world.hash(), untouched);

  world.edit_properties(id)->set("hp", 3);
  const std::uint64_t first = world.properties_stamp(id);
  const WorldState saved = world.save();
  world.edit_properties(id)->set("hp", 2);
  const std::uint64_t second = world.properties_stamp(id);
  ASSERT_TRUE(world.restore(saved));
  EXPECT_GT(first, 0U);
  EXPECT_GT(second, first);
  EXPECT_GT(world.properties_stamp(id), second);
}

TEST(WorldData, LastsThroughADespawnsNoticesAndNoLonger) {
  Stage stage{open_map()};
  const EntityId id = stage.spawn({}, {});
  stage.world.edit_data(id)->set("name", "Ada");
  stage.listen();
  Value seen;
  stage.on_notice = [&](Notice, const Contact&) { seen = stage.world.data(id).get("name"); };
  stage.world.despawn(id);
  EXPECT_EQ(seen, "Ada");
  stage.on_notice = {};
  const EntityId heir = stage.spawn({}, {});
  EXPECT_EQ(stage.world.edit_data(id), nullptr);
  EXPECT_TRUE(stage.world.data(heir).empty());
}

Game chest_game() {
  Game game = game_with({open_map()}, {{.name = "chest",
                                        .data = table_of({{"gold", 1}, {"locked", true}}),
                                        .properties = table_of({{"colour", "red"}})}});
  game.placements = {
      {.kind = 1, .at = position_of({64, 0})},
      {.kind = 1, .facing = Facing::kWest, .size = Size{8, 8}, .data = table_of({{"gold", 9}})}};
  game.landmarks = {{.name = "vault"}};
  return game;
}

TEST(Games, PlacementsAreSpawnedWithTheirDataBeforeAnyNotice) {
  Stage stage{chest_game()};
  stage.listen();
  std::vector<Table> seen;
  stage.on_notice = [&](Notice, const Contact& contact) {
    if (std::holds_alternative<Area>(contact.thing))
      seen.push_back(stage.world.data(contact.mover));
  };
  stage.world.populate();
  EXPECT_EQ(seen, (std::vector{table_of({{"gold", 1}, {"locked", true}}),
                               table_of({{"gold", 9}, {"locked", true}})}));
  const Entity small = stage.world.save().entities.at(1);
  EXPECT_EQ(small.box(), (Box{0, 0, 8, 8}));
  EXPECT_EQ(small.motion.facing, Facing::kWest);
  EXPECT_EQ(stage.world.properties(small.id).get("colour"), "red");
  EXPECT_FALSE(stage.world.spawn(Placement{.kind = 2}));
}

TEST(Games, ClientsAreShownNoSecrets) {
  const Game shown = for_clients(chest_game());
  EXPECT_TRUE(shown.placements.empty());
  EXPECT_EQ(shown.find_landmark("vault"), nullptr);
  EXPECT_TRUE(shown.entity_kinds[1].data.empty());
  EXPECT_FALSE(shown.entity_kinds[1].properties.empty());
}

TEST(Games, EachFaultIsNamed) {
  using Damage = void (*)(Game&, TileMap&);
  const std::pair<const char*, Damage> cases[] = {
      {"from 1 to 65536", [](Game& game, TileMap&) { game.entity_kinds.clear(); }},
      {"starts on a level", [](Game& game, TileMap&) { game.start_level = 1; }},
      {"no map", [](Game& game, TileMap&) { game.levels[0].map = nullptr; }},
      {"no size", [](Game&, TileMap& map) { map.tile.width = 0; }},
      {"too far", [](Game&, TileMap& map) { map.first.row = INT32_MAX; }},
      {"do not fill", [](Game&, TileMap& map) { map.cells.pop_back(); }},
      {"kind that the map lacks", [](Game&, TileMap& map) { map.cells[0] = 2; }},
      {"area that the game lacks", [](Game&, TileMap& map) { zone(map, {}, 1); }},
      {"shape that the map lacks", [](Game&, TileMap& map) { map.kinds[1].shape = 0; }},
      {"teleports to", [](Game&, TileMap& map) { map.kinds[1].behaviour = Teleport{{}, 1}; }},
      {"kind 'chest'", [](Game& game, TileMap&) { game.entity_kinds[1].spec.size = {}; }},
      {"ranges", [](Game& game, TileMap&) { game.entity_kinds[1].ready_made.wander = Wander{-1}; }},
      {"placement", [](Game& game, TileMap&) { game.placements[0].kind = 2; }},
      {"'vault'", [](Game& game, TileMap&) { game.landmarks[0].level = 1; }},
      {"'chest' at 3,0",
       [](Game& game, TileMap&) {
         game.tile_movers = true;
         game.placements[0].at = position_of({3, 0});
       }},
  };
  EXPECT_EQ(find_fault(chest_game()), std::nullopt);
  for (const auto& [words, damage] : cases) {
    Game game = chest_game();
    const auto map = std::make_shared<TileMap>(*game.levels[0].map);
    game.levels[0].map = map;
    damage(game, *map);
    EXPECT_NE(find_fault(game).value_or("").find(words), std::string::npos) << words;
  }
}

TEST(State, ImpossibleContainersWalksAndLevelsAreRefused) {
  Stage stage{game_with({open_map()}, {{.name = "hen", .ready_made = {.wander = Wander{}}}})};
  const EntityId hen = stage.place("hen", {});
  const EntityId egg = stage.spawn({}, {});
  stage.world.move_into(egg, hen);
  stage.world.walk(hen, Course::random());
  stage.world.edit_data(egg)->set(1, 1);
  using Damage = void (*)(WorldState&);
  const Damage damages[] = {
      [](WorldState& state) { state.entities[0].container = state.entities[1].id; },
      [](WorldState& state) { state.entities[1].container.generation = 9; },
      [](WorldState& state) { state.entities[1].position = position_of({1, 1}); },
      [](WorldState& state) {
        state.entities[0].position.level = state.entities[1].position.level = 1;
      },
      [](WorldState& state) { state.tables[0].entity.slot = 7; },
      [](WorldState& state) { state.walks.push_back(state.walks[0]); },
      [](WorldState& state) { state.walks[0].lag = 0; },
      [](WorldState& state) { state.walks[0].route.turns = {{INT32_MIN, 0}}; },
      [](WorldState& state) { state.homes[0].at.level = 1; },
      [](WorldState& state) { state.overlay = {{{}, kWall, 1}}; },
  };
  const WorldState good = stage.world.save();
  for (const Damage& damage : damages) {
    WorldState state = good;
    damage(state);
    EXPECT_FALSE(stage.world.restore(state)) << "damage " << &damage - damages;
  }
  EXPECT_TRUE(stage.world.restore(good));
  EXPECT_EQ(stage.world.contents(hen).size(), 1U);
}

}  // namespace
}  // namespace sidestep::sim
