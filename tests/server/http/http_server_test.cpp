#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <boost/system/error_code.hpp>

#include "server/core/log.hpp"
#include "tests/server/http/echo_site.hpp"
#include "tests/support/process.hpp"
#include "tests/support/tcp_probe.hpp"

namespace sidestep::test {
namespace {

using server::HttpRefusal;

TEST(HttpServer, HandsOverADecodedRequest) {
  const EchoSite site;
  const ProbeResponse response =
      TcpProbe{site.port()}.request("POST", "/a%20b?x=1+2&y=%C3%A9", "X-Thing: Yes\r\n", "hi");
  EXPECT_EQ(response.status, 200);
  EXPECT_EQ(response.body, "echo:hi");

  const server::HttpRequest request = site.seen().request;
  EXPECT_EQ(request.method, "POST");
  EXPECT_EQ(request.path, "/a b");
  EXPECT_EQ(request.parameter("x"), "1 2");
  EXPECT_EQ(request.parameter("y"), "é");
  EXPECT_EQ(request.header("x-thing"), "Yes");
  EXPECT_EQ(request.host, (protocol::HostPort{"127.0.0.1", site.port()}));
  EXPECT_EQ(to_string(request.client), "127.0.0.1");
  EXPECT_TRUE(request.from_loopback);
}

TEST(HttpServer, KeepsAliveThroughHeadPipeliningAndChunks) {
  const EchoSite site;
  TcpProbe probe{site.port()};
  EXPECT_EQ(probe.request("HEAD", "/").headers["content-length"], "5");
  probe.send(
      "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 3\r\n\r\none"
      "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
      "1\r\nt\r\n2\r\nwo\r\n0\r\nX-Forwarded-For: 192.0.2.1\r\n\r\n");
  EXPECT_EQ(probe.read_response().body, "echo:one");
  EXPECT_EQ(probe.read_response().body, "echo:two");
  EXPECT_TRUE(probe.reads_end());
  EXPECT_FALSE(site.seen().request.header("x-forwarded-for")) << "a trailer is not a header";
}

TEST(HttpServer, AnswersExpectContinueAndHttp10) {
  const EchoSite site;
  TcpProbe probe{site.port()};
  probe.send("POST / HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
  EXPECT_EQ(probe.read_response().status, 100);
  probe.send("ok");
  EXPECT_EQ(probe.read_response().body, "echo:ok");
  probe.send("GET / HTTP/1.0\r\n\r\n");
  EXPECT_EQ(probe.read_response().status, 200);
  EXPECT_TRUE(probe.reads_end());
  EXPECT_EQ(site.seen().request.host.port, site.port());
}

TEST(HttpServer, SendsLargeBodiesAndCleanHeaders) {
  const EchoSite site;
  TcpProbe probe{site.port()};
  EXPECT_TRUE(probe.request("GET", "/large").body == std::string(8 << 20, 'x'));
  EXPECT_FALSE(probe.request("GET", "/split").headers.contains("evil"));
}

TEST(HttpServer, RefusesBadRequestsAndServesTheNext) {
  const std::string get = "GET / HTTP/1.1\r\nHost: a\r\n";
  const std::string chunked = "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n";
  const std::string half(5000, 'a');
  const struct {
    std::string bytes;
    int status;
    HttpRefusal cause;
    const char* words;
  } cases[] = {
      {get + "X: " + half + half, 431, HttpRefusal::kHeaderBytes, "limits.http_header_bytes"},
      {"GET /" + half + half, 431, HttpRefusal::kHeaderBytes, "limits.http_header_bytes"},
      {"GET /" + half + " HTTP/1.1\r\nX: " + half + "\r\n\r\n", 431, HttpRefusal::kHeaderBytes, ""},
      {chunked + "1;" + half + half, 431, HttpRefusal::kHeaderBytes, ""},
      {get + "Content-Length: 16385\r\n\r\n", 413, HttpRefusal::kBodyBytes,
       "limits.http_body_bytes"},
      {chunked + "4001\r\n", 413, HttpRefusal::kBodyBytes, "limits.http_body_bytes"},
      {"\x16\x03\x01 not HTTP\r\n\r\n", 400, HttpRefusal::kMalformedRequest, "malformed_request"},
      {"GET /%zz HTTP/1.1\r\nHost: a\r\n\r\n", 400, HttpRefusal::kMalformedRequest, "path"},
      {"GET / HTTP/1.1\r\n\r\n", 400, HttpRefusal::kMalformedRequest, "Host"},
      {"GET / HTTP/1.1\r\nHost: a/\"><b\r\n\r\n", 400, HttpRefusal::kMalformedRequest, "Host"},
      {get + "Host: b\r\n\r\n", 400, HttpRefusal::kMalformedRequest, "Host"},
      {get + "Connection: upgrade\r\nUpgrade: websocket\r\n\r\n", 400,
       HttpRefusal::kMalformedRequest, "version 13"},
      {get + "Origin: https://b\r\n\r\n", 403, HttpRefusal::kOrigin, "server.allowed_origins"},
      {"GET /throw HTTP/1.1\r\nHost: a\r\n\r\n", 500, HttpRefusal::kHandlerFailed,
       "internal_error"},
  };
  for (const auto& row : cases) {
    SCOPED_TRACE(row.bytes.substr(0, 70));
    const EchoSite site;
    TcpProbe probe{site.port()};
    probe.send(row.bytes);
    const ProbeResponse response = probe.read_response();
    EXPECT_EQ(response.status, row.status);
    EXPECT_NE(response.body.find(row.words), std::string::npos) << response.body;
    EXPECT_EQ(response.body.find("private"), std::string::npos);
    EXPECT_EQ(site.seen().refusals, std::vector{row.cause});
    EXPECT_EQ(TcpProbe{site.port()}.request("POST", "/", "", std::string(16384, 'b')).status, 200);
  }
}

TEST(HttpServer, TimesOutHalfOpenRequests) {
  const EchoSite site{{.limits = {.http_seconds = 0.5}}};
  TcpProbe silent{site.port()};
  TcpProbe in_header{site.port()};
  TcpProbe in_body{site.port()};
  in_header.send("GET / HT");
  in_body.send("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nab");
  for (TcpProbe* probe : {&silent, &in_header, &in_body}) {
    EXPECT_NE(probe->read_response().body.find("limits.http_seconds"), std::string::npos);
  }
  EXPECT_EQ(site.seen().refusals, std::vector(3, HttpRefusal::kRequestSeconds));
  EXPECT_TRUE(eventually([&] { return site.seen().connections == 0; }));
}

TEST(HttpServer, DropsIdleAndStalledConnections) {
  const EchoSite site{{.limits = {.http_seconds = 1}}};
  TcpProbe idle{site.port()};
  EXPECT_EQ(idle.request("GET", "/").status, 200);
  const TcpProbe never_reads{site.port()};
  never_reads.send("GET /large HTTP/1.1\r\nHost: a\r\n\r\n");
  EXPECT_TRUE(idle.reads_end());
  EXPECT_TRUE(eventually([&] { return site.seen().connections == 0; }));
  EXPECT_EQ(site.seen().refusals, std::vector{HttpRefusal::kRequestSeconds});
}

TEST(HttpServer, RefusesConnectionsPastTheLimit) {
  const EchoSite site{{.limits = {.connections = 2}}};
  TcpProbe first{site.port()};
  {
    TcpProbe second{site.port()};
    EXPECT_EQ(second.upgrade("/").status, 101);
    const ProbeResponse third = TcpProbe{site.port()}.request("GET", "/");
    EXPECT_EQ(third.status, 503);
    EXPECT_NE(third.body.find("limits.connections"), std::string::npos);
    EXPECT_EQ(first.request("GET", "/").status, 200);
  }
  ASSERT_TRUE(eventually([&] { return site.seen().connections == 1; }));
  EXPECT_EQ(TcpProbe{site.port()}.request("GET", "/").status, 200);
}

TEST(HttpServer, AcceptsAgainAfterRunningOutOfDescriptors) {
  const EchoSite site;
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  // UBSan opens a pipe the first time that it meets each type, so let it meet them first.
  TcpProbe kept{site.port()};
  EXPECT_EQ(kept.request("GET", "/").status, 200);
  EXPECT_TRUE(site.seen().refusals.empty());
  const boost::system::error_code exhausted{EMFILE, boost::system::system_category()};
  server::log_warning("about to provoke: {}", exhausted.message());

  std::unique_ptr<TcpProbe> waiting;
  site.on_io_thread([&](EchoSite::Seen&) {
    waiting = std::make_unique<TcpProbe>(site.port());
    const int lowest_free = open("/dev/null", O_RDONLY);
    close(lowest_free);
    const rlimit none_left{static_cast<rlim_t>(lowest_free), usual.rlim_max};
    setrlimit(RLIMIT_NOFILE, &none_left);
  });
  EXPECT_TRUE(eventually([&] { return !site.seen().refusals.empty(); }));
  setrlimit(RLIMIT_NOFILE, &usual);
  EXPECT_EQ(waiting->request("GET", "/").status, 200);
  EXPECT_EQ(site.seen().refusals.at(0), HttpRefusal::kAcceptFailed);
}

TEST(HttpServer, SharesWithAllowedOrigins) {
  const EchoSite site{{.server = {.allowed_origins = {"https://Game.example:443/"}}}};
  TcpProbe probe{site.port()};
  const std::string origin = "Origin: https://game.example\r\n";
  ProbeResponse preflight =
      probe.request("OPTIONS", "/v1/join", origin + "Access-Control-Request-Method: POST\r\n");
  EXPECT_EQ(preflight.status, 204);
  EXPECT_EQ(preflight.headers["access-control-allow-origin"], "https://game.example");
  EXPECT_EQ(preflight.headers["access-control-allow-headers"],
            "Authorization, Content-Type, If-Match, If-None-Match");
  EXPECT_EQ(probe.request("POST", "/", origin).headers["access-control-allow-origin"],
            "https://game.example");
  EXPECT_EQ(probe.upgrade("/", "Origin: https://game.example.evil\r\n").status, 403);
  EXPECT_EQ(probe.upgrade("/", "Origin: http://127.0.0.1:1\r\n").status, 403);
  EXPECT_EQ(probe.upgrade("/", "Origin: null\r\n").status, 403);
  const std::string own = "Origin: http://127.0.0.1:" + std::to_string(site.port()) + "\r\n";
  EXPECT_EQ(probe.upgrade("/", own).status, 101);
}

TEST(HttpServer, SaysWhenThePortIsInUse) {
  const EchoSite first;
  try {
    const EchoSite second{{}, "127.0.0.1", first.port()};
    FAIL() << "two servers share a port";
  } catch (const std::runtime_error& error) {
    EXPECT_EQ(error.what(), "cannot listen on 127.0.0.1:" + std::to_string(first.port()) +
                                " (TCP): the port is already in use");
  }
}

TEST(HttpServer, TakesBothFamiliesOnTheIpv6Wildcard) {
  if (!has_ipv6_loopback()) GTEST_SKIP() << "this machine has no IPv6";
  const EchoSite site{{}, "::"};
  for (const bool over_ipv6 : {false, true}) {
    EXPECT_EQ(TcpProbe(site.port(), over_ipv6).request("GET", "/").status, 200);
    EXPECT_EQ(to_string(site.seen().request.client), over_ipv6 ? "::1" : "127.0.0.1");
    EXPECT_TRUE(site.seen().request.from_loopback);
  }
}

}  // namespace
}  // namespace sidestep::test
