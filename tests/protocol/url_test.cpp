#include "protocol/url.hpp"

#include <gtest/gtest.h>

#include "protocol/ip_address.hpp"

namespace sidestep::protocol {
namespace {

TEST(Urls, KeepTheirTargetAsWrittenAndGiveABrowsersOrigin) {
  const Url url = parse_url("HTTPS://Game.Example:443/a/../%2f|?b=[c]#d").value();
  EXPECT_EQ(url.target, "/a/../%2f|?b=[c]");
  EXPECT_EQ(url.origin(), "https://game.example");
  EXPECT_EQ(parse_url("capacitor://[::1]:80").value().origin(), "capacitor://[::1]:80");
  for (const char* bad : {"", "null", "a:80", "http:/a", "http:///a", "file:///a", "http://a b",
                          "http://a/\n", "http://a:/", "http://a:0", "http://u@a", "http://a'"}) {
    EXPECT_FALSE(parse_url(bad)) << bad;
  }
}

TEST(Addresses, ParsesHostsAndPorts) {
  const std::pair<const char*, const char*> cases[] = {{"Game.Example:80", "game.example:80"},
                                                       {"[2001:DB8::0:1]:7", "[2001:db8::1]:7"},
                                                       {"::1", "[::1]"},
                                                       {"192.0.2.1:0", "192.0.2.1"},
                                                       {"[::ffff:192.0.2.1]", "192.0.2.1"},
                                                       {"my_service", "my_service"}};
  for (const auto& [text, usual] : cases)
    EXPECT_EQ(to_string(parse_host_port(text).value()), usual);
  for (const char* bad :
       {"", ":1", "a:", "a:65536", "a:-1", "a b", "a/b", "u@a", "[::1", "[a]:1"}) {
    EXPECT_FALSE(parse_host_port(bad)) << bad;
  }
}

TEST(Addresses, MatchesRangesToTheBit) {
  const auto within = [](const char* range, const char* address) {
    return parse_ip_range(range).value().contains(parse_ip_address(address).value());
  };
  EXPECT_TRUE(within("172.16.0.0/12", "172.31.255.255"));
  EXPECT_FALSE(within("172.16.0.0/12", "172.32.0.0"));
  EXPECT_TRUE(within("0.0.0.0/0", "::ffff:192.0.2.1"));
  EXPECT_FALSE(within("0.0.0.0/0", "2001:db8::1"));
  EXPECT_TRUE(within("fc00::/7", "fdff::1"));
  EXPECT_FALSE(within("192.0.2.1", "192.0.2.0"));
}

}  // namespace
}  // namespace sidestep::protocol
