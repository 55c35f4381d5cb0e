#include "tests/server/http/echo_site.hpp"

// Before Asio, which uses std::exchange without including it.
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <future>
#include <optional>
#include <stdexcept>
#include <thread>

#include "server/http/websocket_stream.hpp"

namespace sidestep::test {
namespace {

/// Has a thread of its own carry the messages, as a worker would.
class EchoReceiver final : public server::WebSocketReceiver {
 public:
  EchoReceiver(EchoSite::Seen& seen, boost::asio::io_context& io, std::string path)
      : seen_{seen}, io_{io}, path_{std::move(path)} {}

  void opened(std::shared_ptr<server::WebSocket> socket) override {
    seen_.socket = socket;
    if (path_ == "/fail") throw std::runtime_error{"asked to"};
    if (path_ == "/deaf") return;
    carrier_ = std::jthread{[socket, &io = io_](const std::stop_token& stop) {
      while (!stop.stop_requested() && echo(*socket)) {
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
      }
      if (!stop.stop_requested()) boost::asio::post(io, [socket] { socket->attend(); });
    }};
  }

  void closed(bool by_peer_normally) override { seen_.closes.push_back(by_peer_normally); }

 private:
  static bool echo(server::WebSocket& socket) {
    server::WebSocketBatch batch;
    socket.fetch(&batch);
    batch.flush();
    std::vector<std::string> messages;
    const bool is_open = socket.read([&](std::string_view message) {
      messages.emplace_back(message);
      return true;
    });
    for (const std::string& message : messages) socket.send(message, &batch);
    batch.flush();
    return is_open;
  }

  EchoSite::Seen& seen_;
  boost::asio::io_context& io_;
  std::string path_;
  std::jthread carrier_;
};

server::HttpAnswer echo_answer(const server::HttpRequest& request, EchoSite::Seen& seen,
                               boost::asio::io_context& io) {
  seen.request = request;
  if (request.path == "/throw") throw std::runtime_error{"a private detail"};
  if (request.path == "/large") {
    return server::HttpResponse{.shared_body = std::make_shared<std::string>(8 << 20, 'x')};
  }
  if (request.path == "/split") return server::HttpResponse{.headers = {{"A", "b\r\nEvil: 1"}}};
  if (request.wants_websocket) return std::make_unique<EchoReceiver>(seen, io, request.path);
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
                          [&seen, &io = running_->io](const auto& request) {
                            return echo_answer(request, seen, io);
                          },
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
