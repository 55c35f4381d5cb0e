// Modules on a real disk, and in rooms that have none.

#include <sys/stat.h>

#include "config/files/read_text.hpp"
#include "server/scripts/json.hpp"
#include "tests/server/journal/studio.hpp"
#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// The script is game/main.lua. Beside that folder is a file that it must never see.
struct ModulesOnDisk : testing::Test {
  ModulesOnDisk() {
    temporary.write("game-private/secret.lua", "sesame sesame");
    write("main.lua", "");
  }

  void write(const std::string& file, std::string_view text) const {
    temporary.write("game/" + file, text);
  }

  [[nodiscard]] std::shared_ptr<const ScriptSource> gather(const std::string& script) const {
    write("main.lua", script);
    sim::World world{stage_world("")->data.game};
    return std::make_shared<const ScriptSource>(
        gather_script(folder / "main.lua", world, script_setup({.name = "stage"}, "", limits)));
  }

  [[nodiscard]] std::shared_ptr<const HostedWorld> world_with(const std::string& script) const {
    HostedWorld world = *stage_world("");
    world.script = gather(script);
    return std::make_shared<const HostedWorld>(world);
  }

  /// With paths from the script's folder.
  [[nodiscard]] std::string fault_of(const std::string& script) const {
    try {
      std::ignore = gather(script);
    } catch (const ScriptError& error) {
      return shortened(error.what());
    }
    return "it loaded";
  }

  [[nodiscard]] std::string shortened(std::string text) const {
    const std::string start = folder.string() + '/';
    EXPECT_THAT(text, StartsWith(start));
    while (text.find(start) != text.npos) text.erase(text.find(start), start.size());
    return text;
  }

  [[nodiscard]] std::string json_of(const std::string& file, std::string_view text) const {
    write(file, text);
    return to_json(gather("require 'data' return {}")->data.at(file));
  }

  test::TempDir temporary;
  std::filesystem::path folder = temporary.path() / "game";
  config::Limits limits = patient_limits();
};

TEST_F(ModulesOnDisk, ARoomNeedsNoneOfTheFiles) {
  write("rules/init.lua", "return {items = require 'rules.items', shop = require 'rules.shop'}");
  write("rules/items.json", R"([{"name": "axe"}])");
  write("rules/shop.toml", "axe = 7");
  write("unused.lua", "not Lua");
  const auto world = world_with(R"(local rules = require 'rules'
    return {on_start = function() print(rules.shop[rules.items[1].name]) end})");
  EXPECT_THAT(world->script->modules,
              ElementsAre(testing::Key("rules/init.lua"), testing::Key("rules/items.json"),
                          testing::Key("rules/shop.toml")));
  remove_all(folder);
  EXPECT_THAT(Stage{world}.said.printed, ElementsAre("7"));
}

TEST_F(ModulesOnDisk, AChangeToAModuleAloneIsAReload) {
  const std::string script =
      "local word = require 'word' return {on_reload = function() print(word) end}";
  write("word.json", R"("old")");
  Stage stage{world_with(script)};
  EXPECT_FALSE(stage.game.reload(gather(script)));
  write("word.json", R"("new")");
  EXPECT_TRUE(stage.game.reload(gather(script)));
  EXPECT_THAT(stage.said.printed, ElementsAre("new"));
}

TEST_F(ModulesOnDisk, AJournalVerifiesAndRecoversAfterTheFilesAreGone) {
  write("rules/pay.toml", "wage = 5");
  write("rules/bonus.json", "[2]");
  write("rules/work.lua", R"(
    local pay = require 'rules.pay'.wage + require 'rules.bonus'[1]
    return function(room) room.data.paid = (room.data.paid or 0) + pay end)");
  HostedWorld world = tally_world();
  world.script = gather("return {on_join = require 'rules.work'}");
  remove_all(folder);
  Studio studio{patient_settings(), world};
  studio.join();
  studio.join();
  studio.rig->run(60);

  // Only the journal has the script now.
  studio.world = tally_world("return {}");
  studio.restart();
  EXPECT_EQ(tally_of(studio.recovered().room_data, "paid"), 14);
  EXPECT_EQ(studio.rig->recovered.at(0).saved.script->modules, world.script->modules);
  studio.expect_all_verified();
}

TEST_F(ModulesOnDisk, AHandlersFailureNamesItsModule) {
  write("rules/greet.lua", "return function(player)\n  return player.nmae\nend");
  write("rules/spin.lua",
        "\n\nreturn function() local all = {} for i = 1, 1e9 do all[i] = i end end");
  limits.script.memory_bytes = 1 << 20;
  Stage stage{world_with("local greet = require 'rules.greet'\n"
                         "return {on_join = function(_, player) greet(player) end,\n"
                         "on_tick = require 'rules.spin'}"),
              limits};
  stage.join();
  stage.run(1);
  ASSERT_EQ(stage.said.failures.size(), 2);
  EXPECT_THAT(shortened(stage.said.failures[0]),
              AllOf(StartsWith("rules/greet.lua:2: in on_join: "),
                    HasSubstr("(traceback: rules/greet.lua:2 in greet < main.lua:2)")));
  EXPECT_THAT(
      shortened(stage.said.failures[1]),
      StartsWith("rules/spin.lua:3: in on_tick: the script went past limits.script_memory"));
}

TEST_F(ModulesOnDisk, AMisspeltHandlerIsFoundInTheFileThatWroteIt) {
  write("coin.lua", "return {\n\non_crossed = 5}");
  write("ice.lua", "local ice = {}\n\n\nfunction ice.on_enterd() end\nreturn {ice = ice}");
  write("joins.lua", "return function(game)\n\n\n\ngame.on_joim = print end");
  EXPECT_EQ(fault_of(R"(local game = {tiles = require 'ice',
      entities = {coin = require 'coin', ghost = {on_crossed = print}},
      on_tock = print}
    require 'joins'(game) return game)"),
            "coin.lua:3: entities.coin.on_crossed must be a function, not a number\n"
            "joins.lua:5: there is no handler 'on_joim'; did you mean 'on_join'?\n"
            "main.lua:3: there is no handler 'on_tock'; did you mean 'on_tick'?\n"
            "ice.lua:4: in tiles.ice: there is no handler 'on_enterd'; did you mean 'on_entered'?");
  write("data.json", R"({"on_tick": 1})");
  EXPECT_EQ(fault_of("return require 'data'"),
            "data.json: on_tick must be a function, not a number");
}

TEST_F(ModulesOnDisk, AMissingModuleListsWhatWasTriedAndANearMiss) {
  write("rules/items.json", "1");
  EXPECT_EQ(fault_of("\nrequire 'rules.itms'"),
            "main.lua:2: there is no module 'rules.itms': the script's folder has none of "
            "rules/itms.lua, rules/itms.json, rules/itms.toml, rules/itms/init.lua; did you mean "
            "'rules.items'? (traceback: main.lua:2)");
  for (const std::string name : {"Rules.Items", "rule.items", "rules/items.json"}) {
    EXPECT_THAT(fault_of("require '" + name + "'"), HasSubstr("did you mean 'rules.items'?"));
  }
  for (const std::string name : {"rules.weapons", "rules", "main.lua.x"}) {
    EXPECT_THAT(fault_of("require '" + name + "'"),
                AllOf(HasSubstr("there is no module"), Not(HasSubstr("did you mean"))));
  }
}

TEST_F(ModulesOnDisk, WhatPcallCatchesIsTheSameInARoom) {
  write("items.lua", "");
  write("broken.lua", "x = = 1");
  const std::string caught =
      "select(2, pcall(require, 'itms')) .. select(2, pcall(require, 'broken'))";
  const std::string on_disk = fault_of("error(" + caught + ")");
  const Stage stage{world_with("print(" + caught + ") return {}")};
  ASSERT_THAT(stage.said.printed, ElementsAre(HasSubstr("broken.lua:1: unexpected symbol")));
  EXPECT_EQ(on_disk, "main.lua:1: " + stage.said.printed[0] + " (traceback: main.lua:1)");
}

TEST_F(ModulesOnDisk, NoScriptCanCatchWhatOnlyTheDiskShows) {
  write("twice.lua", "");
  write("twice.json", "1");
  write("folder.lua/x", "");
  write("latin.lua", "\n-- caf\xe9");
  write("huge.lua", std::string((4 << 20) + 1, ' '));
  ASSERT_EQ(mkfifo((folder / "pipe.lua").c_str(), 0600), 0);
  const std::pair<std::string, std::string> cases[] = {
      {"twice", "main.lua:1: module 'twice' is both twice.lua and twice.json; rename one of them"},
      {"folder", "folder.lua: it is a folder, not a file (traceback: main.lua:1)"},
      {"latin", "latin.lua:2:7: it is not a text file in UTF-8"},
      {"huge", "huge.lua: it is larger than the limit of 4194304 bytes"},
      {"pipe", "pipe.lua: it is a device, pipe or socket"}};
  for (const auto& [name, fault] : cases) {
    EXPECT_THAT(fault_of("pcall(require, '" + name + "') return {}"), StartsWith(fault));
  }
}

TEST_F(ModulesOnDisk, NoLinkLeadsOutOfTheFolder) {
  create_symlink("../game-private/secret.lua", folder / "file.lua");
  create_symlink(temporary.path() / "game-private", folder / "away");
  create_symlink("../game-private/absent.lua", folder / "dangling.lua");
  create_symlink("loop.lua", folder / "loop.lua");
  const std::array<std::string, 3> cases[] = {{"file", "file.lua", "file.lua"},
                                              {"away.secret", "away/secret.lua", "away"},
                                              {"away.secrex", "away/secrex.lua", "away"},
                                              {"dangling", "dangling.lua", "dangling.lua"},
                                              {"loop", "loop.lua", "loop.lua"}};
  for (const auto& [name, file, link] : cases) {
    EXPECT_EQ(fault_of("pcall(require, '" + name + "') return {}"),
              fmt::format("{}: '{}' is a link that leads out of the script's folder, or nowhere "
                          "(traceback: main.lua:1)",
                          file, link));
  }
  EXPECT_THAT(fault_of("require 'awax.secrex'"), Not(HasSubstr("did you mean")));
}

TEST_F(ModulesOnDisk, LinksThatStayInsideAreFollowedAsInAConfigMap) {
  write("..2026_01/rules/items.lua", "return 'axe'");
  write("..2026_01/main.lua", "");
  remove(folder / "main.lua");
  create_symlink("..2026_01", folder / "..data");
  create_symlink("..data/rules", folder / "rules");
  create_symlink("..data/main.lua", folder / "main.lua");
  create_symlink("game", temporary.path() / "current");
  folder = temporary.path() / "current";
  EXPECT_EQ(fault_of("assert(require 'rules.items' == 'axe') return {}"), "it loaded");
}

TEST_F(ModulesOnDisk, AllModulesTogetherHaveALimit) {
  for (const std::string name : {"a", "b"}) write(name + ".lua", std::string(4 << 20, ' '));
  write("c.lua", " ");
  EXPECT_THAT(fault_of("require 'a' require 'b' require 'c'"),
              StartsWith("c.lua: it takes the script's modules past the limit of 8388608 bytes"));
}

TEST_F(ModulesOnDisk, JsonKeepsItsTypesHoweverItWasSaved) {
  const std::string expected =
      R"({"1":"5","a":[],"b":{},"c":[1,2.0,true,"é"],"d":9007199254740993})";
  for (const std::string start : {"", "\xef\xbb\xbf// A comment.\r\n"}) {
    EXPECT_EQ(json_of("data.json", start + R"({"a": [], "b": {}, "c": [1, 2e0, true, "\u00e9"],
                                               "d": 9007199254740993, "e": null, "1": "5"})"),
              expected);
  }
}

TEST_F(ModulesOnDisk, TomlKeepsItsTypesAndItsDatesAreText) {
  EXPECT_EQ(json_of("data.toml",
                    "\xef\xbb\xbfmap = \"a\\tb\"\r\nnone = []\r\nday = 2024-02-29\r\n"
                    "at = 2024-02-29 07:30:00Z\r\ntext = '''\r\nx = True\r\n'''\r\n"
                    "[[item]]\r\nweight = 1.0\r\n[[item]]\r\n"),
            R"({"at":"2024-02-29T07:30:00Z","day":"2024-02-29","item":[{"weight":1.0},{}],)"
            R"("map":"a\tb","none":[],"text":"x = True\n"})");
}

TEST_F(ModulesOnDisk, DataThatCannotBeHeldIsAnErrorAtItsPlace) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  const std::array<std::string, 3> cases[] = {
      {"a.json", "{\n\"a\": 1,\n}", "a.json:3:1: not valid JSON: expected a name in double quotes"},
      {"b.json", "", "b.json:1:1: not valid JSON"},
      {"c.json", "[1, null]", "c.json:1:5: only a member of an object may be null"},
      {"d.json", R"({"a": 1, "a": 2})", "d.json:1:10: 'a' is given twice"},
      {"e.json", "[9223372036854775808]", "e.json:1:2: '9223372036854775808' does not fit"},
      {"f.json", nested(32), "it loaded"},
      {"g.json", nested(33),
       "g.json:1:33: lists and objects are nested too deeply; the limit is 32"},
      {"h.toml", "a = 1\nb = ?", "h.toml:2:5: this is not valid TOML"},
      {"i.toml", "a = " + nested(31), "it loaded"},
      {"j.toml", "a = " + nested(32), "j.toml:1:36: lists and tables are nested too deeply"},
      {"k.toml", "\n" + std::string(1001, '.'), "k.toml:2: a line may hold at most 1000 dots"}};
  for (const auto& [file, text, fault] : cases) {
    write(file, text);
    EXPECT_THAT(fault_of("require '" + file.substr(0, 1) + "' return {}"), StartsWith(fault));
  }
}

TEST_F(ModulesOnDisk, DottedKeysThatNestOverManyLinesDoNotOverflowTheStack) {
  const auto fault_with = [&](int dots) {
    std::string key = "a";
    for (int dot = 0; dot < dots; ++dot) key += ".a";
    std::string text = "x = ";
    for (int level = 0; level < 250; ++level) text += "{s = '''\n''', " + key + " = ";
    write("deep.toml", text + "1" + std::string(250, '}'));
    return fault_of("require 'deep'");
  };
  EXPECT_THAT(fault_with(64), HasSubstr("nested too deeply"));
  EXPECT_THAT(fault_with(1000), StartsWith("deep.toml:2: a line may hold at most 64 dots before"));
}

TEST_F(ModulesOnDisk, ADataFileHoldsOnlySoManyValues) {
  std::string text = "[[]";
  for (int list = 0; list < 50'000; ++list) text += ",[0,0,0,0,0,0,0,0,0]";
  write("many.json", text + "]");
  EXPECT_THAT(fault_of("require 'many'"),
              StartsWith("many.json: a data file may hold at most 500000 values"));
}

TEST_F(ModulesOnDisk, AMegabyteOfItemsLoadsOrNamesTheLimit) {
  std::string items = "[";
  for (int id = 1; items.size() < 1 << 20; ++id) {
    items += fmt::format(R"({{"id": {0}, "name": "Sword {0}", "price": 25, "weight": 1.5, )"
                         R"("tags": ["sharp", "steel"], "rare": false}},)",
                         id);
  }
  items.back() = ']';
  write("items.json", items);
  const std::string script = R"(local items = require 'items'
    return {on_start = function() for _ = 1, 1000 do end print(items[9000].name) end})";
  const Stage stage{world_with(script)};
  EXPECT_THAT(stage.said.failures, IsEmpty());
  EXPECT_THAT(stage.said.printed, ElementsAre("Sword 9000"));

  // It fits in this until it is frozen.
  limits.script.memory_bytes = 7 << 20;
  EXPECT_THAT(fault_of(script), HasSubstr("went past limits.script_memory_bytes (7340032)"));
}

TEST_F(ModulesOnDisk, AFailureSaysWhichFilesToWatch) {
  write("a.lua", "require 'b'");
  try {
    std::ignore = gather("require 'a'");
    FAIL();
  } catch (const ScriptError& error) {
    EXPECT_THAT(error.looked_for,
                testing::IsSupersetOf({(folder / "a.lua").string(), (folder / "b.toml").string()}));
  }
}

TEST(BuiltInModules, AreFoundByTheirExactNames) {
  ModuleFolder folder{config::folder_of("builtin:town.lua")};
  const script::Modules modules = folder.modules();
  EXPECT_EQ(std::get<std::string_view>(modules.open("caves.lua")),
            read_script("builtin:caves.lua").text);
  EXPECT_TRUE(std::holds_alternative<std::monostate>(modules.open("Caves.lua")));
  EXPECT_EQ(modules.near_miss("Caves"), "caves");
  EXPECT_EQ(config::folder_of("builtin:flags/game.lua"), "builtin:flags/");
  EXPECT_EQ(config::resolve("builtin:flags/map.tmx", "tiles.svg"), "builtin:flags/tiles.svg");
  EXPECT_EQ(config::resolve("builtin:flags/map.tmx", "../town.svg"), "builtin:town.svg");
}

}  // namespace
}  // namespace sidestep::server
