#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

namespace sidestep::test {
namespace {

constexpr const char* kRocks =
    "<map width='2' height='1' tilewidth='8' tileheight='8'><tileset firstgid='1'/>"
    "<layer name='Rocks'><data encoding='csv'>0,1</data></layer>"
    "<objectgroup><object type='spawn' x='9.5' y='1.5'/></objectgroup></map>";

TEST(MapCommand, PrintsResultsAndWarningsApartInAnyLocale) {
  const TempDir folder;
  const std::string map = folder.write("Mes cartes/Été.TMX", kRocks);
  const std::string svg = folder.path() / "out.svg";
  const Finished shown = run_sidestep(
      {"map", map, "--solid", "layer:rocks", "--json", "--svg", svg}, {"LC_ALL=de_DE.UTF-8"});
  ASSERT_EQ(shown.exit_code, 0) << shown.err;
  EXPECT_EQ(nlohmann::json::parse(shown.out)["levels"][0]["solid_tiles"].dump(), "[[1,0]]");
  EXPECT_THAT(shown.err, testing::HasSubstr("inside a wall"));
  EXPECT_THAT(read_file(svg), testing::StartsWith("<svg"));
}

TEST(MapCommand, ShowsAWorldWithItsKinds) {
  const TempDir folder;
  folder.write("a.tmx", kRocks);
  const std::string toml = folder.write(
      "game.toml",
      "[worlds.a]\nmap = 'a.tmx'\n[worlds.b]\nmap = 'a.tmx'\nkinds.spawn.pickup = true");
  EXPECT_THAT(run_sidestep({"map", toml}).out, testing::Not(testing::HasSubstr("entities:")));
  EXPECT_THAT(run_sidestep({"map", toml, "--world", "B"}).out,
              testing::HasSubstr("entities: 1 'spawn' (pickup)"));
  EXPECT_THAT(run_sidestep({"map", toml, "--world", "c"}).err, testing::HasSubstr("it has a, b"));
}

TEST(MapCommand, ExitsWith2AndLeavesTheMapAlone) {
  const TempDir folder;
  const std::string map = folder.write("a.tmx", kRocks);
  const std::pair<std::vector<std::string>, const char*> rows[] = {
      {{"map", folder.path() / "gone.tmx"}, "No such file"},
      {{"map", map, "--solid", "rocks"}, "not a solid rule"},
      {{"map", map, "--svg", map}, "would overwrite a file"},
      {{"map", map, "--svg", folder.path() / "no/out.svg"}, "cannot write"}};
  for (const auto& [arguments, cause] : rows) {
    const Finished shown = run_sidestep(arguments);
    EXPECT_EQ(shown.exit_code, 2) << cause;
    EXPECT_THAT(shown.err, testing::HasSubstr(cause));
  }
  EXPECT_EQ(read_file(map), kRocks);
}

}  // namespace
}  // namespace sidestep::test
