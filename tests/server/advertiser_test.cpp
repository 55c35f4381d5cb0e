#include "server/transport/advertiser.hpp"

#include <gtest/gtest.h>

namespace sidestep::server {
namespace {

struct WayCase {
  const char* name;
  config::ServerSettings settings;
  const char* host;
  const char* arrived_at;
  bool through_tls_proxy;
  const char* udp;
  const char* websocket;
};

const WayCase kWayCases[] = {
    {"Loopback", {}, "localhost:7777", "127.0.0.1", false, "127.0.0.1:7777", "ws://localhost:7777"},
    {"Lan", {}, "192.0.2.5:7777", "192.0.2.5", false, "192.0.2.5:7777", "ws://192.0.2.5:7777"},
    {"Ipv6",
     {},
     "[2001:db8::5]:7777",
     "2001:db8::5",
     false,
     "[2001:db8::5]:7777",
     "ws://[2001:db8::5]:7777"},
    {"MappedPort",
     {},
     "192.0.2.5:9000",
     "172.17.0.2",
     false,
     "192.0.2.5:9000",
     "ws://192.0.2.5:9000"},
    {"MappedLocalhost",
     {},
     "localhost:9000",
     "172.17.0.2",
     false,
     "127.0.0.1:9000",
     "ws://localhost:9000"},
    {"ServiceName", {}, "server:7777", "172.17.0.2", false, "172.17.0.2:7777", "ws://server:7777"},
    {"Advertised",
     {.advertise = "192.0.2.9:7001"},
     "server:7777",
     "172.17.0.2",
     false,
     "192.0.2.9:7001",
     "ws://192.0.2.9:7001"},
    {"Proxy", {}, "192.0.2.5:8443", "127.0.0.1", true, "192.0.2.5:7777", "wss://192.0.2.5:8443"},
    {"AdvertisedBehindProxy",
     {.advertise = "192.0.2.9"},
     "game.example",
     "127.0.0.1",
     true,
     "192.0.2.9:7777",
     "wss://game.example"},
    {"PublicUrl",
     {.advertise = "192.0.2.9", .public_url = "https://game.example/eu/"},
     "server:7777",
     "127.0.0.1",
     false,
     "192.0.2.9:7777",
     "wss://game.example/eu"},
};

class TheWayIn : public testing::TestWithParam<WayCase> {};

TEST_P(TheWayIn, IsOneThatTheClientCanTake) {
  const WayCase& row = GetParam();
  const Directions way = Advertiser{row.settings, 7777}.directions_for(
      {.secure = row.through_tls_proxy,
       .host = *protocol::parse_host_port(row.host),
       .local = *protocol::parse_ip_address(row.arrived_at)});
  ASSERT_EQ(way.addresses.size(), 1);
  EXPECT_EQ(to_string(way.addresses[0]), row.udp);
  EXPECT_EQ(way.websocket_base, row.websocket);
}

INSTANTIATE_TEST_SUITE_P(Networks, TheWayIn, testing::ValuesIn(kWayCases),
                         [](auto& row) { return row.param.name; });

}  // namespace
}  // namespace sidestep::server
