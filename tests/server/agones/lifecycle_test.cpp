#include "server/operations/agones/lifecycle.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace sidestep::server {
namespace {

/// A fleet of one server, on a fake clock. Replies and records arrive one step late.
class AgonesFleet : public testing::Test, public Sidecar {
 public:
  void call(const SidecarRequest& request, Done done) override {
    if (request.on_line) {
      line_ = request.on_line;
      watch_done_ = std::move(done);
      return;
    }
    if (down) return later_.push_back([done] { done(std::nullopt); });
    paths.push_back(request.path);
    if (request.path == "/ready") state = "Ready";
    if (request.path == "/allocate") state = "Allocated";
    if (request.path == "/shutdown") state = "Shutdown";
    if (request.path == "/metadata/label") in_pool = request.body.find("true") != std::string::npos;
    if (request.body.starts_with(R"({"countDiff")")) count += std::stoi(request.body.substr(14));
    if (request.body.starts_with(R"({"capacity")")) {
      capacity = std::stoi(request.body.substr(13));
      count = std::min(count, capacity);
    }
    std::optional reply =
        fmt::format(R"({{"name":"rooms","count":"{}","capacity":"{}"}})", count, capacity);
    if (request.method == "PATCH" && std::exchange(lose_next_patch_reply, false)) reply.reset();
    later_.emplace_back([done, reply] { done(reply); });
  }

  void run_for(double seconds) {
    for (int step = 0; step < seconds * 10; ++step) {
      for (const auto& reply : std::exchange(later_, {})) reply();
      if (line_ && !down) line_(record());
      if (down && std::exchange(line_, nullptr)) watch_done_(std::nullopt);
      lifecycle.step(now_ += std::chrono::milliseconds{100});
    }
  }

  void allocate() {
    ASSERT_TRUE(in_pool);
    state = "Allocated";
    ++count;
    ++allocations_;
  }

  [[nodiscard]] auto calls(std::string_view path) const { return std::ranges::count(paths, path); }

  // The cluster.
  std::string state = "Scheduled";
  std::string more_meta;
  bool in_pool = false;
  int count = 0;
  int capacity = 3;
  bool down = false;
  bool lose_next_patch_reply = false;
  std::vector<std::string> paths;

  // The server.
  bool responsive = true;
  int rooms = 0;
  std::string advertised;
  int drains = 0;
  int exits = 0;
  AgonesLifecycle lifecycle{
      *this,
      {[this] { return responsive; }, [this] { return rooms; },
       [this](const protocol::HostPort& place) { advertised = to_string(place); },
       [this] { ++drains; }, [this] { ++exits; }}};

 private:
  [[nodiscard]] std::string record() const {
    return fmt::format(
        R"({{"result":{{"object_meta":{{{}"labels":{{"agones.dev/sdk-accepting":"{}"}},)"
        R"("annotations":{{"agones.dev/last-allocated":"{}"}}}},"status":{{"state":"{}",)"
        R"("address":"192.0.2.7","ports":[{{"name":"game","port":7042}}]}}}}}})",
        more_meta, in_pool, allocations_, state);
  }

  Time now_;
  int allocations_ = 0;
  std::vector<std::function<void()>> later_;
  std::function<void(std::string_view)> line_;
  Done watch_done_;
};

TEST_F(AgonesFleet, BecomesReadyWhenTheSidecarComesUp) {
  down = true;
  run_for(20);
  down = false;
  run_for(3);
  EXPECT_EQ(state, "Ready");
  EXPECT_EQ(calls("/ready"), 1);
  EXPECT_EQ(advertised, "192.0.2.7:7042");
  EXPECT_TRUE(in_pool);
}

TEST_F(AgonesFleet, BeatsOnlyWhileTheWorkersRespond) {
  run_for(10);
  EXPECT_EQ(calls("/health"), 5);
  responsive = false;
  run_for(10);
  EXPECT_EQ(calls("/health"), 5);
  responsive = true;
  lifecycle.drain_started();
  run_for(10);
  EXPECT_EQ(calls("/health"), 10);
}

TEST_F(AgonesFleet, CountsAnAllocatedRoomOnceHoweverSoonItOpens) {
  run_for(1);
  for (const double delay : {0.0, 0.1, 5.0}) {
    allocate();
    run_for(delay);
    ++rooms;
    run_for(1);
    EXPECT_EQ(count, rooms) << delay;
  }
  run_for(60);
  EXPECT_EQ(count, 3);
  EXPECT_EQ(state, "Allocated");
}

TEST_F(AgonesFleet, KeepsAnAllocationThatCrossesARoomClosing) {
  run_for(1);
  rooms = 2;
  run_for(1);
  rooms = 1;
  run_for(0.1);
  allocate();
  run_for(20);
  EXPECT_EQ(count, 2);
}

TEST_F(AgonesFleet, ClaimsItselfForRoomsThatNobodyAllocated) {
  run_for(1);
  rooms = 5;
  lose_next_patch_reply = true;
  run_for(10);
  EXPECT_EQ(calls("/allocate"), 1);
  EXPECT_EQ(count, 3) << "the counter's capacity";
  rooms = 1;
  run_for(1);
  EXPECT_EQ(count, 1);
}

TEST_F(AgonesFleet, ReclaimsARoomThatNobodyJoinsAndReturnsToReady) {
  run_for(1);
  allocate();
  run_for(29);
  EXPECT_EQ(count, 1);
  EXPECT_EQ(state, "Allocated");
  for (int step = 0; step < 100 && state != "Ready"; ++step) run_for(0.1);
  EXPECT_EQ(state, "Ready");
  EXPECT_FALSE(in_pool);
  run_for(6);
  EXPECT_EQ(count, 0);
  EXPECT_TRUE(in_pool);
}

TEST_F(AgonesFleet, StaysAllocatedIfAnAllocationLandsAsItLeavesThePool) {
  run_for(1);
  allocate();
  for (int step = 0; step < 400 && in_pool; ++step) run_for(0.1);
  in_pool = true;
  allocate();
  in_pool = false;
  run_for(10);
  EXPECT_EQ(state, "Allocated");
  EXPECT_EQ(calls("/ready"), 1);
  EXPECT_TRUE(in_pool);
}

TEST_F(AgonesFleet, DrainsWhenDeletedAndExitsOnSigterm) {
  run_for(1);
  more_meta = R"("deletion_timestamp":"1700000000",)";
  run_for(5);
  EXPECT_EQ(drains, 1);
  EXPECT_FALSE(in_pool);
  EXPECT_EQ(calls("/shutdown"), 0);
  lifecycle.drain_finished();
  run_for(5);
  EXPECT_EQ(calls("/shutdown"), 1);
  EXPECT_EQ(exits, 0);
  lifecycle.terminating();
  run_for(0.3);
  EXPECT_EQ(exits, 1);
}

TEST_F(AgonesFleet, HasNoSpareCapacityWhileItDrains) {
  run_for(1);
  rooms = 2;
  run_for(1);
  EXPECT_EQ(capacity, 3);
  lifecycle.drain_started();
  for (; rooms >= 0; --rooms) {
    run_for(1);
    EXPECT_EQ(capacity, rooms);
    EXPECT_EQ(count, rooms);
  }
}

TEST_F(AgonesFleet, GivesUpItsCapacityAndWaitingAllocationsThroughAnOutage) {
  run_for(1);
  rooms = 1;
  run_for(1);
  allocate();
  run_for(1);
  ASSERT_EQ(count, 2);
  down = true;
  lifecycle.drain_started();
  run_for(2);
  down = false;
  lose_next_patch_reply = true;
  run_for(12);
  EXPECT_EQ(capacity, 1);
  EXPECT_EQ(count, 1);
}

TEST_F(AgonesFleet, ExitsInTheEndWithNoSidecar) {
  down = true;
  lifecycle.terminating();
  lifecycle.drain_finished();
  run_for(9);
  EXPECT_EQ(exits, 0);
  run_for(9);
  EXPECT_EQ(exits, 1);
}

TEST(AgonesRecord, FindsTheUdpPortAnAddressAndTheOverflowMark) {
  const std::optional record = parse_watch_line(R"({"result":{
      "object_meta":{"deletion_timestamp":"0","labels":{"sidestep-drain":"true"}},
      "status":{"state":"Allocated","address":"node.example",
        "addresses":[{"type":"InternalIP","address":"10.0.0.1"},
                     {"type":"ExternalIP","address":"2001:db8::7"}],
        "ports":[{"name":"other","port":1},{"name":"game-udp","port":7042}]}}})");
  EXPECT_EQ(record.value().address, (protocol::HostPort{"2001:db8::7", 7042}));
  EXPECT_TRUE(record->unwanted);
  for (const char* line : {"", "[]", R"({"error":{}})", R"({"result":{"status":{"state":3}}})"}) {
    EXPECT_FALSE(parse_watch_line(line)) << line;
  }
}

}  // namespace
}  // namespace sidestep::server
