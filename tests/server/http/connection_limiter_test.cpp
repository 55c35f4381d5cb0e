#include "server/http/connection_limiter.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <list>
#include <sstream>

#include "tests/server/http/echo_site.hpp"
#include "tests/support/process.hpp"
#include "tests/support/tcp_probe.hpp"

namespace sidestep::test {
namespace {

using server::ConnectionLimiter;

protocol::IpAddress limited_ip(std::string_view text) {
  return protocol::parse_ip_address(text).value();
}

struct Admitted {
  int served = 0;
  int held = 0;  // Those being refused too.
};

/// Connects from one address until the limiter holds no more, and never hangs up.
Admitted connect_until_closed(ConnectionLimiter& limiter, std::string_view from) {
  const protocol::IpAddress address = limited_ip(from);
  Admitted admitted;
  for (; admitted.held < 100'000 && limiter.may_hold(address); ++admitted.held) {
    limiter.add(address);
    if (!limiter.address_excess(address) && !limiter.port_excess()) ++admitted.served;
  }
  return admitted;
}

TEST(ConnectionLimiter, OneAddressLeavesOthersSomeOfAnyPort) {
  const struct {
    int connections;
    int descriptors;
    int share;
  } cases[] = {{16384, 1'000'000, 512}, {100, 1'000'000, 50}, {2, 1000, 1}, {16384, 40, 17}};
  for (const auto& row : cases) {
    ConnectionLimiter limiter{{.connections = row.connections}, {}};
    limiter.set_descriptors(row.descriptors);
    EXPECT_EQ(connect_until_closed(limiter, "192.0.2.1").served, row.share);
    EXPECT_GT(connect_until_closed(limiter, "192.0.2.2").served, 0) << row.connections;
  }
}

TEST(ConnectionLimiter, CountsAnIpv6NetworkAsOneAddressUntilItLeaves) {
  ConnectionLimiter limiter{{.connections_per_address = 3}, {}};
  const Admitted first = connect_until_closed(limiter, "2001:db8::1");
  EXPECT_EQ(connect_until_closed(limiter, "2001:db8::2").held, 0);
  EXPECT_EQ(connect_until_closed(limiter, "2001:db8:0:1::1").served, 3);
  for (int left = 0; left < first.held; ++left) limiter.remove(limited_ip("2001:db8::1"));
  EXPECT_EQ(connect_until_closed(limiter, "2001:db8::2").served, 3);
}

TEST(ConnectionLimiter, HoldsLoopbackAndTrustedProxiesOnlyToThePortsDescriptors) {
  for (const char* from : {"127.0.0.1", "10.1.2.3"}) {
    ConnectionLimiter limiter{{}, {protocol::parse_ip_range("10.0.0.0/8").value()}};
    limiter.set_descriptors(800);
    const Admitted admitted = connect_until_closed(limiter, from);
    EXPECT_EQ(admitted.served, 700);
    EXPECT_EQ(admitted.held, 800);
    for (int turn = 0; turn < 2; ++turn) EXPECT_TRUE(limiter.spend(limited_ip(from), 1'000'000));
  }
}

TEST(ConnectionLimiter, GivesEachAddressItsOwnTurns) {
  ConnectionLimiter limiter{{}, {}};
  int turns = 0;
  while (turns < 100'000 && limiter.spend(limited_ip("192.0.2.1"), 1)) ++turns;
  EXPECT_EQ(turns, ConnectionLimiter::kTurns);
  EXPECT_TRUE(limiter.spend(limited_ip("192.0.2.2"), 1));
  limiter.refill();
  EXPECT_TRUE(limiter.spend(limited_ip("192.0.2.1"), 1));
}

config::Settings behind_a_proxy() {
  return {.server = {.trusted_proxies = {"127.0.0.1"}},
          .sessions = {.timeout_seconds = 600},
          .limits = {.http_seconds = 600, .connections_per_address = 2}};
}

constexpr const char* kForGreedy = "X-Forwarded-For: 192.0.2.1\r\n";

TEST(SharedPort, AProxysConnectionsCountAgainstItsClients) {
  const EchoSite site{behind_a_proxy()};
  std::list<TcpProbe> sockets;
  for (int count = 0; count < 2; ++count) {
    EXPECT_EQ(sockets.emplace_back(site.port()).upgrade("/", kForGreedy).status, 101);
  }
  const ProbeResponse third = TcpProbe{site.port()}.request("GET", "/", kForGreedy);
  EXPECT_EQ(third.status, 503);
  EXPECT_NE(third.body.find("limits.connections_per_address (2)"), std::string::npos);
  EXPECT_EQ(TcpProbe{site.port()}.upgrade("/", "X-Forwarded-For: 192.0.2.2\r\n").status, 101);

  sockets.clear();
  ASSERT_TRUE(eventually([&] { return site.seen().connections == 0; }));
  for (int idle = 0; idle < 5; ++idle) {
    EXPECT_EQ(sockets.emplace_back(site.port()).request("GET", "/", kForGreedy).status, 200);
  }
}

TEST(SharedPort, OneAddressGetsSoMuchInEachSweepAndLosesNothing) {
  const EchoSite site{behind_a_proxy()};
  TcpProbe probe{site.port()};
  const int before = site.seen().sweeps;
  // Each is 128 writes of 5 turns, so four need seven periods.
  for (int count = 0; count < 4; ++count) {
    EXPECT_EQ(probe.request("GET", "/large", kForGreedy).body.size(), 8 << 20);
  }
  EXPECT_GE(site.seen().sweeps - before, 6);
  EXPECT_TRUE(site.seen().refusals.empty());
}

/// What the kernel holds for sending, on the connections of a local port.
std::uint64_t bytes_queued_on(int port) {
  std::uint64_t total = 0;
  std::ifstream table{"/proc/net/tcp"};
  std::string line;
  for (std::getline(table, line); std::getline(table, line);) {
    std::string skipped;
    std::string local;
    std::string queues;
    std::istringstream{line} >> skipped >> local >> skipped >> skipped >> queues;
    if (std::stoi(local.substr(local.find(':') + 1), nullptr, 16) != port) continue;
    total += std::stoull(queues, nullptr, 16);
  }
  return total;
}

TEST(SharedPort, AClientThatDoesNotReadHoldsLittleOfTheKernelsMemory) {
  const EchoSite site{behind_a_proxy()};
  const TcpProbe never_reads{site.port()};
  never_reads.send("GET /large HTTP/1.1\r\nHost: a\r\n\r\n");
  ASSERT_TRUE(eventually([&] { return bytes_queued_on(site.port()) > 0; }));
  const int started = site.seen().sweeps;
  ASSERT_TRUE(eventually([&] { return site.seen().sweeps > started + 2; }));
  EXPECT_LT(bytes_queued_on(site.port()), 256 * 1024);
}

}  // namespace
}  // namespace sidestep::test
