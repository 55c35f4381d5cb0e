#include "tests/support/sample_maps.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/e2e/live_server.hpp"
#include "tests/support/paths.hpp"

namespace sidestep::test {
namespace {

/// Each row of the table that loads, as one world.
std::vector<SampleMap> playable_samples() {
  std::vector<SampleMap> rows = sample_maps();
  std::erase_if(rows, [](const SampleMap& row) { return row.at("expect") != "load"; });
  return rows;
}

std::string world_for(const SampleMap& row, std::size_t number) {
  std::string toml = "[worlds.w" + std::to_string(number) + "]\nmap = '" + row.at("path") + "'\n";
  if (row.at("rule") != "-") toml += "solid = ['" + row.at("rule") + "']\n";
  if (row.at("level") != "-") toml += "level = '" + row.at("level") + "'\n";
  return toml;
}

constexpr int kSampleBots = 3;

/// A bot that has started to walk can cover four cells, and so fill a tiny map before the others
/// have joined. There, each gets a room of its own.
int rooms_for(const SampleMap& row) {
  const int cells = std::stoi(row.at("width")) * std::stoi(row.at("height"));
  return cells > 4 * (kSampleBots - 1) ? 1 : kSampleBots;
}

TEST(SampleMaps, BotsPlayOnEach) {
  const std::vector<SampleMap> rows = playable_samples();
  if (rows.empty()) GTEST_SKIP() << "no outside data";
  std::string toml;
  for (std::size_t i = 0; i < rows.size(); ++i) toml += world_for(rows[i], i);
  const TempDir folder;
  const LiveServer server{{folder.write("samples.toml", toml)}};

  constexpr std::size_t kAtOnce = 8;
  for (std::size_t first = 0; first < rows.size(); first += kAtOnce) {
    std::map<std::size_t, Process> runs;
    for (std::size_t i = first; i < std::min(first + kAtOnce, rows.size()); ++i) {
      runs.try_emplace(i, std::vector<std::string>{
                              program(), "bots", server.url(), "--json", "--world",
                              "w" + std::to_string(i), "--count", std::to_string(kSampleBots),
                              "--rooms", std::to_string(rooms_for(rows[i])), "--seconds", "2"});
    }
    for (auto& [i, bots] : runs) {
      SCOPED_TRACE(rows[i].at("path") + ' ' + rows[i].at("level"));
      EXPECT_EQ(bots.wait(), 0) << bots.err();
      const auto report = nlohmann::json::parse(bots.out());
      EXPECT_EQ(report["joined"], kSampleBots);
      EXPECT_EQ(report["violations"], 0);
      EXPECT_GT(report["snapshots_per_client_s"], 0);
    }
  }
}

}  // namespace
}  // namespace sidestep::test
