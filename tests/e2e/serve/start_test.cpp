// What `sidestep serve` does with good and bad arguments.
#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "protocol/worlds/world_data.hpp"
#include "tests/e2e/live_server.hpp"
#include "tests/support/paths.hpp"

namespace sidestep::test {
namespace {

using testing::HasSubstr;

TEST(Serve, HostsTheTownWithNoArguments) {
  const LiveServer server;
  EXPECT_EQ(server.get("/healthz").status, 200);
  EXPECT_EQ(server.get("/readyz").status, 200);
  const nlohmann::json town = json_of(server.get("/v1/worlds"))["worlds"][0];
  EXPECT_EQ(town["name"], "town");
  EXPECT_EQ(town["tick_rate"], 30);

  const std::string hash = town["map"];
  const std::string body = server.get("/v1/maps/" + hash).body;
  EXPECT_EQ(protocol::hash_world(body), hash);
  EXPECT_TRUE(protocol::decode_world(body).has_value());
}

TEST(Serve, HostsAMapByItself) {
  const LiveServer server{{"--map", source_dir() / "tests/bench/arena.tmx"}};
  EXPECT_EQ(run_sidestep({"bots", server.url(), "--count", "3", "--seconds", "0.1"}).exit_code, 0);
}

TEST(Serve, ReloadsOnSighupAndOutlivesAFaultInThat) {
  const TempDir folder;
  const auto settings_of = [&](const std::string& world) {
    return folder.write("game.toml", "[worlds." + world + "]\nmap = 'builtin:town.tmx'\n");
  };
  LiveServer server{{settings_of("first")}};
  folder.write("game.toml", "nonsense");
  server.process().signal(SIGHUP);
  ASSERT_TRUE(eventually(
      [&] { return server.metric("sidestep_refusals_total{cause=\"reload_failed\"}") == 1; }));
  settings_of("second");
  server.process().signal(SIGHUP);
  EXPECT_TRUE(eventually(
      [&] { return json_of(server.get("/v1/worlds"))["worlds"][0]["name"] == "second"; }));
}

TEST(Serve, SaysWhenAPortIsInUse) {
  const LiveServer first;
  const std::string port = std::to_string(first.port());
  for (const auto& flags : {std::vector<std::string>{"serve", "--port", port, "--admin-port", "0"},
                            {"serve", "--port", "0", "--admin-port", port}}) {
    const Finished second = run_sidestep(flags);
    EXPECT_EQ(second.exit_code, 2);
    EXPECT_THAT(second.err, testing::AllOf(HasSubstr(port), HasSubstr("in use")));
  }
}

TEST(Serve, ExitsWith2AndNamesTheFileThePlaceAndTheCause) {
  const TempDir folder;
  folder.write("cut.tmx", "<map orientation=\"orthogonal\">\n<layer\n");
  const std::pair<const char*, std::vector<const char*>> rows[] = {
      {"[server]\nprot = 1\n", {"game.toml:2:1", "prot", "port"}},
      {"[server]\nport = = 1\n", {"game.toml:2:"}},
      {"[worlds.a]\nmap = 'cut.tmx'\n", {"cut.tmx:"}},
      {"[worlds.a]\nmap = 'absent.tmx'\n", {"absent.tmx"}},
  };
  for (const auto& [settings, hints] : rows) {
    const Finished server = run_sidestep({"serve", folder.write("game.toml", settings)});
    EXPECT_EQ(server.exit_code, 2) << settings;
    for (const char* hint : hints) EXPECT_THAT(server.err, HasSubstr(hint));
  }
}

}  // namespace
}  // namespace sidestep::test
