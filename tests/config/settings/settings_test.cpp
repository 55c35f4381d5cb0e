#include <gtest/gtest.h>

#include <algorithm>

#include "config/settings/load_settings.hpp"
#include "config/settings/table.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::config {
namespace {

constexpr const char* kOneWorld = "[worlds.a]\nmap = \"a.tmx\"\n";

class SettingsFile : public testing::Test {
 public:
  Settings load(const std::string& toml, const Environment& environment = {},
                ServeFlags flags = {}) const {
    flags.config = folder.write("game.toml", toml).string();
    return load_settings(flags, environment);
  }

  /// One to a line, without the folder's name.
  std::string faults(const std::string& toml, const Environment& environment = {}) const {
    const std::string file = folder.write("game.toml", toml).string();
    std::string lines;
    for (const Error& fault : read_settings({.config = file}, environment).faults) {
      const std::string line = fault.what();
      lines += line.substr(line.starts_with(file) ? file.size() : 0) + '\n';
    }
    return lines;
  }

  test::TempDir folder;
};

std::string every_value(Settings settings) {
  std::string text;
  for (const Setting& setting : full_table(settings)) text += show(setting) + ' ';
  return text;
}

TEST(Settings, LoadsTheBenchmarkRoom) {
  const std::filesystem::path bench = test::source_dir() / "tests/bench";
  const Settings settings = load_settings({.config = (bench / "arena.toml").string()}, {});
  EXPECT_EQ(settings.server.workers, 1);
  const WorldSettings& arena = settings.worlds.at(0);
  EXPECT_EQ(arena.name, "arena");
  EXPECT_EQ(arena.map, bench / "arena.tmx");
  EXPECT_EQ(arena.solid, std::vector<std::string>{"layer:Collision"});
  EXPECT_EQ(arena.max_players, 10000);
  EXPECT_EQ(arena.view, (sim::Size{672, 480}));
  EXPECT_EQ(arena.player.size, (sim::Size{24, 24}));
  EXPECT_EQ(arena.player.speed, 120);
}

TEST(Settings, HostsTheTownOrTheGivenMap) {
  const WorldSettings town = load_settings({}, {}).worlds.at(0);
  EXPECT_EQ(town.name, "town");
  EXPECT_EQ(town.map, "builtin:town.tmx");
  const Settings given = load_settings({.map = "My Cave.json", .solid = {"layer:a,b"}}, {});
  ASSERT_EQ(given.worlds.size(), 1);
  EXPECT_EQ(given.worlds[0].name, "My Cave");
  EXPECT_EQ(given.worlds[0].solid, std::vector<std::string>{"layer:a,b"});
}

TEST_F(SettingsFile, FlagsBeatVariablesWhichBeatTheFile) {
  const Settings settings =
      load(std::string{"server = {port = 1, admin_port = 2, workers = 3}\n"} + kOneWorld,
           {{"SIDESTEP_PORT", "10"},
            {"SIDESTEP_ADMIN_PORT", "20"},
            {"SIDESTEP_WORKERS", ""},
            {"SIDESTEP_NONSENSE", "?"},
            {"SIDESTEP_TRUSTED_PROXIES", "10.0.0.0/8, ::1"},
            {"SIDESTEP_LOG_FORMAT", "JSON"},
            {"SIDESTEP_WORLDS_A_PLAYER_SIZE", "8x9"},
            {"AGONES_SDK_HTTP_PORT", "40"}},
           {.host = "[::]", .port = 100});
  EXPECT_EQ(settings.server.host, "::");
  EXPECT_EQ(settings.server.port, 100);
  EXPECT_EQ(settings.server.admin_port, 20);
  EXPECT_EQ(settings.server.workers, 3);
  EXPECT_EQ(settings.server.trusted_proxies, (std::vector<std::string>{"10.0.0.0/8", "::1"}));
  EXPECT_EQ(settings.log.format, LogFormat::kJson);
  EXPECT_EQ(settings.worlds.at(0).player.size, (sim::Size{8, 9}));
  EXPECT_EQ(settings.agones.port, 40);
}

TEST_F(SettingsFile, KeepsWorldsInTheFilesOrder) {
  const Settings settings = load(std::string{"[worlds.Zoo]\nmap = 'z.tmx'\n"} + kOneWorld +
                                 "[worlds.zoo.player]\nlips = 2\n");
  ASSERT_EQ(settings.worlds.size(), 2);
  EXPECT_EQ(settings.worlds[0].name, "Zoo");
  EXPECT_EQ(settings.worlds[0].player.lips, 2);
}

TEST_F(SettingsFile, ReadsTheSameHoweverItWasTyped) {
  folder.write("my maps/town é.tmx", "");
  const std::string clean = every_value(
      load("[worlds.a]\nmap = \"my maps/town é.tmx\"\ntick_rate = 60\nsolid = [\"layer:W\"]\n"
           "player.solid = false\n"));
  for (const char* variant : {
           "\xEF\xBB\xBF[worlds.a]\r\nmap = 'my maps\\town é.tmx'\r\ntick_rate = 60.0\r\n"
           "solid = \"layer:W\"\r\nplayer.solid = False",
           "[WORLDS.a]\nMap = \"My Maps\\town \\u00e9.TMX\" # it's here\nTick-Rate = \" 60\"\n"
           "KIND = \"AUTO\"\nSolid = [\"layer:W\",]\n[Worlds.a.Player]\nsolid = \"FALSE\"\n",
           "worlds.a = {map = \"my maps\\\\town é.tmx\", tick_rate = +60, solid = ['layer:W'],"
           " player = {solid = 0}}\n[log]\n",
       }) {
    EXPECT_EQ(every_value(load(variant)), clean) << variant;
  }
}

TEST_F(SettingsFile, NamesThePlaceAndTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"tickrate = 3",
       ":3:1: unknown setting 'worlds.a.tickrate'; did you mean 'worlds.a.tick_rate'?"},
      {"speed = 3",
       ":3:1: unknown setting 'worlds.a.speed'; did you mean 'worlds.a.player.speed'?"},
      {"[sever]\nport = 1", ":4:1: unknown setting 'sever.port'; did you mean 'server.port'?"},
      {"[world.b]\nmap = ''",
       ":4:1: unknown setting 'world.b.map'; did you mean 'worlds.NAME.map'?"},
      {"[server]\ndrain = 1",
       ":4:1: unknown setting 'server.drain'; did you mean 'server.drain_seconds'?"},
      {"tick_rate = 0", ":3:13: worlds.a.tick_rate must be a whole number from 1 to 240, not '0'"},
      {"tick_rate = 29.5", ":3:13: worlds.a.tick_rate must be a whole number"},
      {"player.speed = nan", ":3:16: worlds.a.player.speed must be a number from 0 to 100000"},
      {"player.speed = '1,5'", ":3:16: worlds.a.player.speed must be a number"},
      {"tick_rate = [30]", ":3:13: worlds.a.tick_rate must be one value"},
      {"view = [1, 2, 3]", ":3:8: worlds.a.view must be [width, height]"},
      {"view = [[1, 2]]", ":3:1: worlds.a.view cannot hold"},
      {"kind = 'hex'", ":3:8: worlds.a.kind must be one of: top-down, side-view"},
      {"player = 1", ":3:1: worlds.a.player is a section"},
      {"kinds.crate.pushible = true",
       ":3:13: unknown setting 'worlds.a.kinds.crate.pushible'; did you mean "
       "'worlds.a.kinds.crate.pushable'?"},
      {"[worlds.a.kind.crate]\nsize = [1, 1]", ":4:1: unknown setting 'worlds.a.kind.crate.size'"},
      {"areas.hall.music = 'x'",
       ":3:12: unknown setting 'worlds.a.areas.hall.music'; did you mean "
       "'worlds.a.areas.hall.properties.music'?"},
      {"kinds.size = [1, 1]",
       ":3:7: each kind needs a name and a table of its own: [worlds.a.kinds.NAME]"},
      {"kinds.Player.speed = 1", ":3:14: players are set in [worlds.a.player]"},
      {"kinds.a.boxes = [[0, 0, 4]]", ":3:17: worlds.a.kinds.a.boxes must be up to 32 boxes"},
      {"kinds.a.boxes = [[0, 0, 4, 0]]", ":3:17: worlds.a.kinds.a.boxes must be"},
      {"kinds.a.data = 3", ":3:9: data is a table"},
      {"tiles.a.conveyor = 'in'", ":3:20: worlds.a.tiles.a.conveyor must be north, south"},
      {"[worlds.a.levels.b]", ":3:18: the level 'b' needs a map"},
      {"MAP = 'b'", ":3:1: worlds.a.map is already set on line 2"},
      {"[worlds.b]", ":3:9: the world 'b' needs a map"},
      {"[worlds.b]\nmap = 'https://a.example/m'", ":4:7: worlds.b.map: "},
      {"[logs]", ":3:2: unknown section [logs]"},
      {"[server]\nhost = 'a:1'", ":4:8: server.host must be an address or a host name"},
      {"[server]\ntrusted_proxies = ['10.0.0.0/33']", ":4:19: server.trusted_proxies must be"},
      {"[server]\nallowed_origins = 'a.example'", ":4:19: server.allowed_origins must be"},
      {"[server]\nport = 7778", "server.admin_port: it must differ from server.port"},
      {"[limits]\npackets_per_second = 29",
       "worlds.a.tick_rate: it must not exceed limits.packets"},
      {"tick_rate = 1\n[sessions]\ntimeout_seconds = 2", "worlds.a.tick_rate: three ticks must"},
      {"level = one", ":3:9: this is not valid TOML"},
  };
  for (const auto& [text, expected] : cases) {
    const std::string found = faults(kOneWorld + std::string{text});
    EXPECT_TRUE(found.starts_with(expected)) << found;
    EXPECT_EQ(std::ranges::count(found, '\n'), 1) << found;
  }
  EXPECT_TRUE(faults("").starts_with(": it has no world"));
  EXPECT_TRUE(faults("[[worlds]]\nmap = 'a'").starts_with(":1:3: each world needs a name"));
  std::string deep = "a";
  for (int part = 0; part < 200000; ++part) deep += ".a";
  EXPECT_TRUE(faults(deep + " = 1").starts_with(":1: a line may hold"));
}

TEST_F(SettingsFile, CollectsEveryFault) {
  const std::string found = faults("[log]\nlevel = 'loud'\ncolour = 1\n[worlds.a]\nview = 3\n",
                                   {{"SIDESTEP_PORT", "tcp://10.0.0.1:7777"}});
  EXPECT_EQ(std::ranges::count(found, '\n'), 5) << found;
  EXPECT_NE(found.find("SIDESTEP_PORT: Kubernetes"), std::string::npos);
}

TEST_F(SettingsFile, ReadsSecretsFromFiles) {
  folder.write("key", "from a file\r\n");
  const Settings settings =
      load(std::string{"server.join_key_file = 'key'\nserver.admin_token = 'old'\n"} + kOneWorld,
           {{"SIDESTEP_ADMIN_TOKEN_FILE", folder.write("token", "new").string()}});
  EXPECT_EQ(settings.server.join_key, "from a file");
  EXPECT_EQ(settings.server.admin_token, "new");
}

TEST_F(SettingsFile, RefusesBadSecretsWithoutShowingThem) {
  const std::string world = kOneWorld;
  const std::pair<std::string, Environment> cases[] = {
      {"server.join_key = 2718281828\n" + world, {}},
      {"server.join_key = 2718281828e99999\n" + world, {}},
      {"server.join_key = ['2718281828']\n" + world, {}},
      {"server.joinkey = '2718281828'\n" + world, {}},
      {"server.admin_token = \"2718281828\\n.\"\n" + world, {}},
      {"server.join_key = '2718281828'\nserver.join_key_file = 'game.toml'\n" + world, {}},
      {world, {{"SIDESTEP_JOIN_KEY_FILE", "2718281828"}}},
      {world, {{"SIDESTEP_JOIN_KEY_FILE", folder.write("empty", "\n").string()}}},
      {world,
       {{"SIDESTEP_JOIN_KEY", "2718281828"},
        {"SIDESTEP_JOIN_KEY_FILE", folder.write("key", "2718281828").string()}}},
  };
  for (const auto& [toml, environment] : cases) {
    const std::string found = faults(toml, environment);
    EXPECT_NE(found, "") << toml;
    EXPECT_EQ(found.find("2718281828"), std::string::npos) << found;
  }
}

TEST(Settings, EachShowsWhatWasLastAssignedToIt) {
  Settings settings;
  settings.worlds.push_back({.name = "a", .tiles = {{.name = "ice"}}});
  const std::vector<Setting> table = full_table(settings);
  for (const char* text :
       {"json", "west", "vertical", "isometric", "true", "2", "2, 2", "2,2,2,2"}) {
    for (const Setting& setting : table) {
      try {
        assign(setting, {.items = {text}});
      } catch (const Error&) {
        continue;
      }
    }
    const std::vector<Setting> fresh = full_table(settings);
    for (std::size_t i = 0; i < table.size(); ++i) {
      EXPECT_EQ(show(table[i]), show(fresh[i])) << table[i].name << " after " << text;
    }
  }
  EXPECT_EQ(show(*find_setting(table, "log.format")), R"("json")");
}

TEST(Settings, TheManualListsEachWithItsDefault) {
  const std::string manual = test::read_file(test::source_dir() / "docs/settings.md");
  Settings settings;
  WorldSettings world;
  std::size_t rows = 0;
  for (const std::vector<Setting>& table :
       {settings_table(settings), world_table(world), kind_table(world.player),
        tile_table(world.tiles.emplace_back()), level_table(world.levels.emplace_back())}) {
    for (const Setting& setting : table) {
      const std::string row = "\n| `" + setting.name + "` | `" + show(setting) + "` |";
      EXPECT_NE(manual.find(row), std::string::npos) << "docs/settings.md lacks:" << row;
    }
    rows += table.size();
  }
  for (std::size_t at = 0; (at = manual.find("\n| `", at + 1)) != std::string::npos;) --rows;
  EXPECT_EQ(rows, 0) << "docs/settings.md lists a setting that does not exist";
}

}  // namespace
}  // namespace sidestep::config
