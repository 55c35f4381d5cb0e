#include <gmock/gmock.h>

#include "client/bots/load_test.hpp"
#include "client/bots/server_watch.hpp"

namespace sidestep::client {
namespace {

using testing::HasSubstr;

TEST(LoadRequirement, ComparesAnyNumberOfTheReport) {
  const LoadReport report{.seconds = 1, .tick_hz = 30, .input_to_ack_ms = {.p99 = 80}};
  const auto fault = [&](const char* text) { return Requirement{text}.fault_in(report); };
  for (const char* met : {"tick_hz>=30", "tick_hz > 29.5", "input_to_ack_ms.p99<=80", "hits<1"}) {
    EXPECT_EQ(fault(met), std::nullopt) << met;
  }
  EXPECT_EQ(fault("tick_hz>30"), "tick_hz > 30, but it was 30");
  EXPECT_EQ(fault("input_to_ack_ms.p99<=79.9"), "input_to_ack_ms.p99 <= 79.9, but it was 80");
  EXPECT_EQ(fault("server.cpu<1"), "server.cpu < 1, but it was not measured");
  EXPECT_NE(Requirement{"input_to_ack_ms.p99<80"}.fault_in({}), std::nullopt) << "nothing ran";
}

TEST(LoadRequirement, RefusesWhatItCannotRead) {
  for (const char* bad : {"", "tick_hz", "tick_hz=30", "tick_hz>", "tick_hz>=3x", "tick_hz<nan",
                          "<3", "ticks>1", "join_ms>1", "tick_hz<>3"}) {
    EXPECT_THROW(Requirement{bad}, std::invalid_argument) << bad;
  }
}

LoadReport search_of_a_server_that_holds(int capacity, int first, int most) {
  return find_max({first, most, 0, [=](int count) {
                     return LoadReport{.count = count,
                                       .joined = count,
                                       .snapshot_rate = 30,
                                       .snapshots_per_client_s = count <= capacity ? 29.9 : 27};
                   }});
}

TEST(FindMax, ComesWithinATwentiethOfAnyCapacity) {
  for (int capacity = 1; capacity < 3000; capacity += 7) {
    const LoadReport best = search_of_a_server_that_holds(capacity, 100, 5000);
    ASSERT_LE(best.most_players(), capacity);
    ASSERT_GE(best.most_players() * 21 / 20, capacity);
    ASSERT_EQ(best.count, best.most_players());
    ASSERT_LE(best.trials.size(), 12U);
    ASSERT_TRUE(best.passed());
  }
}

TEST(FindMax, StopsAtItsBoundAndFailsIfNothingHolds) {
  EXPECT_EQ(search_of_a_server_that_holds(9000, 100, 500).most_players(), 500);
  const LoadReport none = search_of_a_server_that_holds(0, 8, 500);
  EXPECT_FALSE(none.passed());
  EXPECT_EQ(to_text(none.trials.back()), "1 bots: not held: 27.0 snapshots a second of 30");
}

TEST(ServerWatch, TakesTheDifferenceOfTwoScrapes) {
  const auto read = [](int second, int quick, int slow, double cpu) {
    const auto line = [](const std::string& name, double value) {
      return name + " " + std::to_string(value) + "\n";
    };
    const std::string lateness = "sidestep_tick_lateness_seconds_";
    return read_scrape("# TYPE process_cpu_seconds_total counter\n\nnonsense\n" +
                           line("process_cpu_seconds_total", cpu) +
                           line(lateness + "bucket{le=\"0.0005\"}", quick) +
                           line(lateness + "bucket{le=\"0.02\"}", quick + slow) +
                           line(lateness + "bucket{le=\"+Inf\"}", quick + slow) +
                           line(lateness + "count", quick + slow) +
                           line("sidestep_tick_phase_seconds_sum{phase=\"simulate\"}", cpu / 10),
                       protocol::Time{std::chrono::seconds{second}});
  };
  const Scrape start = read(10, 0, 500, 7);
  const ServerFigures calm = figures_between(start, read(14, 199, 501, 8));
  EXPECT_DOUBLE_EQ(calm.cpu, 0.25);
  EXPECT_NEAR(calm.simulate_ms, 0.5, 1e-9);
  EXPECT_DOUBLE_EQ(calm.late_p99_ms, 0.5);
  EXPECT_DOUBLE_EQ(figures_between(start, read(14, 197, 503, 8)).late_p99_ms, 20);
}

TEST(LoadPage, PlotsTheTimelineAndKeepsTheServersWordsAsText) {
  const LoadReport report{
      .drops = {{"kicked", {1, "<script>alert(1)</script>"}}},
      .timeline = {{.at_seconds = 1, .players = 5}, {.at_seconds = 2, .players = 10}}};
  const std::string page = to_html(report, "<b>");
  EXPECT_THAT(page, HasSubstr(R"(points="225.0,92.5 400.0,10.0 ")"));
  EXPECT_THAT(page, HasSubstr("&#60;script&#62;alert(1)"));
  EXPECT_THAT(page, HasSubstr("<title>&#60;b&#62;</title>"));
  EXPECT_THAT(page, Not(HasSubstr("<script")));
  EXPECT_THAT(page, Not(HasSubstr("Server memory")));
}

}  // namespace
}  // namespace sidestep::client
