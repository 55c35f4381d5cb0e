#include "tests/server/http/echo_site.hpp"

// Before Asio, which uses std::exchange without including it.
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <future>
#include <optional>
#include <stdexcept>
#include <thread>

namespace sidestep::test {
namespace {

class EchoReceiver final : public server::WebSocketReceiver {
 public:
  explicit EchoReceiver(EchoSite::Seen& seen) : seen_{seen} {}

  void opened(std::shared_ptr<server::WebSocket> socket) override {
    seen_.socket = socket_ = std::move(socket);
  }

  void received(std::string_view frame) override {
    if (frame == "throw") throw std::runtime_error{"asked to"};
    socket_->send(frame);
  }

  void closed(bool by_peer_normally) override { seen_.closes.push_back(by_peer_normally); }

 private:
  EchoSite::Seen& seen_;
  std::shared_ptr<server::WebSocket> socket_;
};

server::HttpAnswer echo_answer(const server::HttpRequest& request, EchoSite::Seen& seen) {
  seen.request = request;
  if (request.path == "/throw") throw std::runtime_error{"a private detail"};
  if (request.path == "/large") {
    return server::HttpResponse{.shared_body = std::make_shared<std::string>(8 << 20, 'x')};
  }
  if (request.path == "/split") return server::HttpResponse{.headers = {{"A", "b\r\nEvil: 1"}}};
  if (request.wants_websocket) return std::make_unique<EchoReceiver>(seen);
  return server::HttpResponse{.body = "echo:" + request.body};
}

}  // namespace

struct EchoSite::Running {
  boost::asio::io_context io;
  Seen seen;
  std::optional<server::HttpServer> http;
  std::thread thread;
};

EchoSite::EchoSite(const config::Settings& settings, const std::string& host, int port)
    : running_{std::make_unique<Running>()} {
  Seen& seen = running_->seen;
  running_->http.emplace(
      running_->io, settings,
      server::HttpOptions{host, port,
                          [&seen](const auto& request) { return echo_answer(request, seen); },
                          [&seen](server::HttpRefusal cause) { seen.refusals.push_back(cause); },
                          [&seen] {
                            ++seen.sweeps;
                            return std::numeric_limits<int>::max();
                          }});
  running_->thread = std::thread{[this] { running_->io.run(); }};
}

EchoSite::~EchoSite() {
  // With no stop(): a server that leaves work behind hangs here.
  on_io_thread([this](Seen&) { running_->http.reset(); });
  running_->thread.join();
}

int EchoSite::port() const { return running_->http->address().port(); }

EchoSite::Seen EchoSite::seen() const {
  Seen copy;
  on_io_thread([&](const Seen& seen) {
    copy = seen;
    copy.connections = running_->http->connections();
    copy.websockets = running_->http->websockets();
  });
  return copy;
}

void EchoSite::on_io_thread(const std::function<void(Seen&)>& work) const {
  const auto done = std::make_shared<std::promise<void>>();
  std::future<void> finished = done->get_future();
  boost::asio::post(running_->io, [&, done] {
    work(running_->seen);
    done->set_value();
  });
  finished.wait();
}

}  // namespace sidestep::test
