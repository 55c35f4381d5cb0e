#include <gtest/gtest.h>

#include "server/http/address_rate_limiter.hpp"
#include "server/http/site.hpp"

namespace sidestep::server {
namespace {

protocol::IpAddress ip(std::string_view text) { return protocol::parse_ip_address(text).value(); }

std::optional<HttpRequest> request_for(std::string_view target) {
  HttpRequest request;
  return request.set_target(target) ? std::optional{request} : std::nullopt;
}

TEST(RequestTarget, DecodesOrRefuses) {
  const HttpRequest target = request_for("http://a:1/x+y%2Fz?&k=a=b&bare&%6b=+").value();
  EXPECT_EQ(target.path, "/x+y/z");
  EXPECT_EQ(target.query, (NamedValues{{"k", "a=b"}, {"bare", ""}, {"k", " "}}));
  EXPECT_EQ(request_for("http://a?b").value().path, "/");
  for (const char* bad : {"", "*", "x", "/%", "/%4", "/%4g", "/%-1", "/%00", "/?a=%", "%2Fa"}) {
    EXPECT_FALSE(request_for(bad)) << bad;
  }
}

TEST(Forwarded, BelievesOnlyTrustedHops) {
  const std::vector trusted = {*protocol::parse_ip_range("127.0.0.1"),
                               *protocol::parse_ip_range("10.0.0.0/8")};
  const std::string xff = "x-forwarded-for";
  const struct {
    const char* peer;
    NamedValues headers;
    const char* client;
    bool from_loopback = false;
    bool secure = false;
  } cases[] = {
      {"127.0.0.1", {}, "127.0.0.1", true},
      {"192.0.2.1", {{xff, "127.0.0.1"}, {"x-forwarded-proto", "https"}}, "192.0.2.1"},
      {"::1", {{xff, "192.0.2.1"}}, "::1"},
      {"::1", {{"forwarded", "for=192.0.2.1"}}, "::1"},
      {"127.0.0.1", {{"x-forwarded-proto", "HTTPS, http"}}, "127.0.0.1", false, true},
      {"127.0.0.1", {{xff, "127.0.0.1, 192.0.2.1"}}, "192.0.2.1"},
      {"127.0.0.1", {{xff, "192.0.2.9, 192.0.2.1:443"}, {xff, "10.1.1.1"}}, "192.0.2.1"},
      {"127.0.0.1", {{xff, "[2001:db8::1]:443"}}, "2001:db8::1"},
      {"127.0.0.1", {{xff, "127.0.0.1, unknown"}}, "127.0.0.1"},
      {"127.0.0.1", {{xff, "127.0.0.1"}}, "127.0.0.1", true},
      {"10.0.0.1", {{xff, "127.0.0.1"}}, "127.0.0.1"},
  };
  for (const auto& row : cases) {
    SCOPED_TRACE(row.peer + testing::PrintToString(row.headers));
    HttpRequest request{.headers = row.headers};
    request.identify(ip(row.peer), trusted);
    EXPECT_EQ(to_string(request.client), row.client);
    EXPECT_EQ(request.from_loopback, row.from_loopback);
    EXPECT_EQ(request.secure, row.secure);
  }
}

TEST(AllowedOrigins, KnowsItsOwnBehindAProxy) {
  const auto allows = [](const config::ServerSettings& settings, const char* origin) {
    return HttpSite{{.server = settings}, {}}.allows_origin(
        {.headers = {{"origin", origin}}, .secure = true, .host = {"game.example"}});
  };
  EXPECT_TRUE(allows({}, "https://game.example"));
  EXPECT_FALSE(allows({}, "http://game.example"));
  EXPECT_TRUE(allows({.public_url = "https://cdn.example/play"}, "https://cdn.example"));
  EXPECT_TRUE(allows({.allowed_origins = {"*"}}, "null"));
}

TEST(Bearer, MatchesOnlyTheWholeSecret) {
  const auto matches = [](const char* header, const char* secret) {
    return has_bearer({.headers = {{"authorization", header}}}, secret);
  };
  EXPECT_TRUE(matches("Bearer s3cret", "s3cret"));
  EXPECT_TRUE(matches("bearer  s3cret", "s3cret"));
  for (const char* wrong : {"Bearer s3cre", "Bearer s3crets", "Bearer S3cret", "s3cret", ""}) {
    EXPECT_FALSE(matches(wrong, "s3cret")) << wrong;
  }
  EXPECT_FALSE(matches("Bearer ", ""));
  EXPECT_FALSE(has_bearer({}, "s3cret"));
}

TEST(ErrorResponse, IsJsonWhateverTheMessage) {
  EXPECT_EQ(error_response(404, "no_room", "\"\xFF\n").body,
            R"({"code":"no_room","message":"\"\ufffd\n"})");
}

TEST(AddressRateLimiter, AllowsABurstAndThenTheRate) {
  AddressRateLimiter limiter{4};
  const Time start;
  const auto allowed_of_ten = [&](const char* address, int milliseconds) {
    int allowed = 0;
    for (int tried = 0; tried < 10; ++tried) {
      allowed += limiter.allow(ip(address), start + std::chrono::milliseconds{milliseconds});
    }
    return allowed;
  };
  EXPECT_EQ(allowed_of_ten("192.0.2.1", 0), 4);
  EXPECT_EQ(allowed_of_ten("192.0.2.2", 0), 4);
  EXPECT_EQ(allowed_of_ten("192.0.2.1", 249), 0);
  EXPECT_EQ(allowed_of_ten("192.0.2.1", 500), 2);
  EXPECT_EQ(allowed_of_ten("192.0.2.1", 60000), 4);
  EXPECT_EQ(limiter.addresses(), 1);
  EXPECT_EQ(allowed_of_ten("2001:db8::1", 60000), 4);
  EXPECT_EQ(allowed_of_ten("2001:db8::ffff:2", 60000), 0);
  EXPECT_EQ(allowed_of_ten("2001:db8:0:1::1", 60000), 4);
}

TEST(AddressRateLimiter, StaysBoundedAndRemembersWhoKeepsTrying) {
  AddressRateLimiter limiter{1, 8};
  EXPECT_TRUE(limiter.allow(ip("192.0.2.1"), {}));
  for (int other = 0; other < 200; ++other) {
    EXPECT_TRUE(limiter.allow(ip("198.51.100." + std::to_string(other)), {}));
    EXPECT_FALSE(limiter.allow(ip("192.0.2.1"), {}));
  }
  EXPECT_EQ(limiter.addresses(), 8);
}

}  // namespace
}  // namespace sidestep::server
