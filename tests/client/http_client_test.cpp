#include "client/native/http_client.hpp"

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <optional>

#include "client/native/packet_socket.hpp"
#include "protocol/websocket/frames.hpp"

namespace sidestep::client {
namespace {

using testing::HasSubstr;
using namespace std::chrono_literals;

constexpr std::string_view kChunkedHead = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

/// One connection on loopback, whose server's side the test writes by hand.
class HandServed : public testing::Test {
 protected:
  HandServed() {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    EXPECT_EQ(bind(listener_, reinterpret_cast<sockaddr*>(&address), size), 0);
    listen(listener_, 1);
    getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size);
    url = {"http", {"127.0.0.1", ntohs(address.sin_port)}, "/x"};
  }

  ~HandServed() override {
    close(peer);
    close(listener_);
  }

  virtual void turn() = 0;

  void run_until(const std::function<bool()>& done) {
    const protocol::Time deadline = clock_now() + 60s;
    while (!done()) {
      ASSERT_LT(clock_now(), deadline);
      turn();
    }
  }

  /// All that the client has sent, once that holds `part`.
  std::string hear(std::string_view part) {
    run_until([&] {
      if (peer < 0) peer = accept4(listener_, nullptr, nullptr, SOCK_NONBLOCK);
      for (char byte = 0; recv(peer, &byte, 1, 0) == 1;) heard_ += byte;
      return heard_.find(part) != std::string::npos;
    });
    return heard_;
  }

  /// False if the client has hung up.
  bool say(std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t sent = send(peer, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EAGAIN) return false;
      sent < 0 ? turn() : bytes.remove_prefix(sent);
    }
    return true;
  }

  protocol::Url url;
  int peer = -1;

 private:
  int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  std::string heard_;
};

class Http : public HandServed {
 protected:
  void turn() override { http.run(clock_now() + 1ms); }

  std::string start(HttpRequest request) {
    request.url = url;
    http.start(std::move(request), [this](HttpResponse given) { response_ = std::move(given); });
    return hear("\r\n\r\n");
  }

  HttpResponse response() {
    run_until([&] { return response_.has_value(); });
    return response_.value();
  }

  HttpClient http;
  std::vector<std::string> lines;
  std::function<void(std::string_view)> keep = [this](auto line) { lines.emplace_back(line); };

 private:
  std::optional<HttpResponse> response_;
};

TEST_F(Http, UsesNoProxyAndFollowsNoRedirect) {
  // A request that is meant for a proxy has the whole URL as its target.
  setenv("http_proxy", url.origin().c_str(), 1);
  const std::string request = start({.method = "PUT", .json = "{}", .headers = {"X-A: b"}});
  unsetenv("http_proxy");
  EXPECT_THAT(request, testing::StartsWith("PUT /x HTTP/1.1\r\n"));
  EXPECT_THAT(hear("\r\n\r\n{}"), HasSubstr("\r\nX-A: b\r\n"));
  say("HTTP/1.1 302 Found\r\nLocation: /y\r\nContent-Length: 2\r\n\r\nhi");
  EXPECT_EQ(response().status, 302);
  EXPECT_EQ(response().location, "/y");
  EXPECT_EQ(response().body, "hi");
}

TEST_F(Http, SplitsLinesAfterUndoingChunks) {
  start({.on_line = keep});
  for (const char byte : std::string{kChunkedHead} + "2\r\non\r\n7\r\ne\ntwo\nt\r\n") {
    say({&byte, 1});
    turn();
  }
  shutdown(peer, SHUT_WR);
  EXPECT_FALSE(response().is_success());
  EXPECT_EQ(lines, (std::vector<std::string>{"one", "two"}));
}

TEST_F(Http, LimitsALineButNotTheStream) {
  start({.most_body_bytes = 5000, .on_line = keep});
  say(kChunkedHead);
  const std::string chunk = "1000\r\n" + std::string(4095, 'x');
  for (int sent = 0; sent < 1000; ++sent) ASSERT_TRUE(say(chunk + "\n\r\n"));
  say(chunk + "x\r\n" + chunk + "x\r\n");
  EXPECT_EQ(response().failure, "the response is too long");
  EXPECT_EQ(lines.size(), 1000U);
}

TEST_F(Http, GivesUpOnSilence) {
  http.start({.url = url, .timeout = 1ms, .on_line = keep},
             [&](const HttpResponse& given) { lines.push_back(given.failure); });
  run_until([&] { return !lines.empty(); });
  EXPECT_THAT(lines, testing::ElementsAre(HasSubstr("Timeout")));
}

class HandServedWebSocket : public HandServed, public PacketSocket::Listener {
 protected:
  ~HandServedWebSocket() override { client->drop(); }

  void turn() override { io.run_one(clock_now() + 1ms); }
  void received(std::span<const std::uint8_t> packet, Time) override {
    packets.emplace_back(packet.begin(), packet.end());
  }
  void flush(Time) override {}
  void ended(Ending given) override { ending_ = std::move(given); }

  std::string accepting_head() {
    const std::string request = hear("\r\n\r\n");
    return "HTTP/1.1 101 \r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: " +
           protocol::websocket_accept(request.substr(request.find("-Key: ") + 6, 24)) + "\r\n\r\n";
  }

  std::string ending() {
    run_until([&] { return ending_.has_value(); });
    return ending_.value().code + ": " + ending_.value().message;
  }

  Io io;
  std::shared_ptr<PacketSocket> client = open_websocket(io, url, *this);
  std::vector<std::string> packets;

 private:
  std::optional<Ending> ending_;
};

TEST_F(HandServedWebSocket, ReadsFramesThatCameWithTheHandshakeAndAnswersAPing) {
  say(accepting_head() + "\x82\3one\x82\3t");
  run_until([&] { return client->ready(); });
  say("wo\x89\1p");
  hear("\x8A\x81");
  EXPECT_EQ(packets, (std::vector<std::string>{"one", "two"}));
  shutdown(peer, SHUT_WR);
  EXPECT_THAT(ending(), HasSubstr("connection_lost"));
}

TEST_F(HandServedWebSocket, HearsTheReasonOfAServerThatHangsUpAtOnce) {
  say(accepting_head() + protocol::websocket_frame(protocol::WebSocketRole::kServer,
                                                   protocol::WebSocketOpcode::kClose,
                                                   protocol::close_payload(4000, "no room")));
  shutdown(peer, SHUT_WR);
  EXPECT_THAT(ending(), HasSubstr("no room"));
}

TEST_F(HandServedWebSocket, IsDeniedByAnyOtherStatus) {
  hear("\r\n\r\n");
  say("HTTP/1.1 403 No\r\nContent-Length: 4\r\n\r\nused");
  EXPECT_EQ(ending(), "denied: the server refused the WebSocket with HTTP 403: used");
}

TEST_F(HandServedWebSocket, ChecksTheAnswerToItsKey) {
  hear("\r\n\r\n");
  say("HTTP/1.1 101 \r\nSec-WebSocket-Accept: other\r\n\r\n");
  EXPECT_THAT(ending(), HasSubstr("unreachable"));
}

}  // namespace
}  // namespace sidestep::client
