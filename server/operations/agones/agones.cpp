#include "server/operations/agones/agones.hpp"

// Before Asio, which uses std::exchange without including it.
#include <utility>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <list>
#include <set>

#include "server/core/log.hpp"
#include "server/operations/agones/lifecycle.hpp"
#include "server/operations/agones/reply_reader.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::milliseconds kAgonesStepPeriod{100};
constexpr std::chrono::seconds kSidecarCallTime{3};

}  // namespace

/// One request on a connection of its own.
class SidecarExchange : public std::enable_shared_from_this<SidecarExchange> {
 public:
  /// `problem` is empty after a success.
  using Ended = std::function<void(const std::string& problem, const std::string& body)>;
  using Line = std::function<void(std::string_view)>;

  SidecarExchange(boost::asio::io_context& io, Line line, Ended ended)
      : socket_{io}, line_{std::move(line)}, ended_{std::move(ended)} {}

  void start(std::uint16_t port, const SidecarRequest& request) {
    request_ = fmt::format(
        "{} {} HTTP/1.1\r\nHost: localhost:{}\r\nConnection: close\r\n"
        "Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{}",
        request.method, request.path, port, request.body.size(), request.body);
    socket_.async_connect({boost::asio::ip::address_v4::loopback(), port},
                          [self = shared_from_this()](boost::system::error_code failure) {
                            failure ? self->end(failure.message()) : self->write();
                          });
  }

  /// A watch that has been answered may stay silent for ever.
  void enforce_deadline(AgonesTime now) {
    if (now >= deadline_ && !(line_ && reply_.is_success())) end("no answer in time");
  }

  /// No callback comes after this.
  void abandon() {
    ended_ = nullptr;
    boost::system::error_code ignored;
    socket_.close(ignored);
  }

  [[nodiscard]] bool is_over() const { return !ended_; }

 private:
  void write() {
    boost::asio::async_write(
        socket_, boost::asio::buffer(request_),
        [self = shared_from_this()](boost::system::error_code failure, size_t) {
          failure ? self->end(failure.message()) : self->read();
        });
  }

  void read() {
    socket_.async_read_some(
        boost::asio::buffer(inbox_),
        [self = shared_from_this()](boost::system::error_code failure, std::size_t bytes) {
          if (!self->is_over()) self->took(failure, bytes);
        });
  }

  void took(boost::system::error_code failure, std::size_t bytes) {
    if (failure && !reply_.feed_end()) return end(failure.message());
    if (!reply_.feed({inbox_.data(), bytes})) return end("its reply is malformed or too long");
    while (line_ && reply_.is_success() && !is_over()) {
      const std::optional<std::string> line = reply_.take_line();
      if (!line) break;
      line_(*line);
    }
    if (!reply_.done()) return read();
    end(reply_.is_success() ? "" : fmt::format("HTTP {}: {}", reply_.status(), reply_.body()));
  }

  void end(const std::string& problem) {
    const Ended ended = std::move(ended_);
    abandon();
    if (ended) ended(problem, reply_.body());
  }

  boost::asio::ip::tcp::socket socket_;
  Line line_;
  Ended ended_;
  AgonesTime deadline_ = AgonesTime::clock::now() + kSidecarCallTime;
  std::string request_;
  std::array<char, 4096> inbox_{};
  ReplyReader reply_;
};

class Agones::Driver final : public Sidecar, public std::enable_shared_from_this<Driver> {
 public:
  Driver(boost::asio::io_context& io, int port, AgonesHooks hooks)
      : io_{io},
        port_{static_cast<std::uint16_t>(port)},
        timer_{io},
        lifecycle_{*this, std::move(hooks)} {}

  AgonesLifecycle& lifecycle() { return lifecycle_; }

  void call(const SidecarRequest& request, Done done) override {
    exchange(request, nullptr, std::move(done));
  }

  void watch(std::function<void(std::string_view)> line, Done done) override {
    exchange({"GET", "/watch/gameserver"}, std::move(line), std::move(done));
  }

  void schedule_step() {
    timer_.expires_after(kAgonesStepPeriod);
    timer_.async_wait([weak = weak_from_this()](boost::system::error_code) {
      if (const std::shared_ptr<Driver> self = weak.lock()) self->step();
    });
  }

  void abandon_calls() {
    for (const auto& exchange : exchanges_) exchange->abandon();
  }

 private:
  void step() {
    const AgonesTime now = AgonesTime::clock::now();
    for (const auto& exchange : exchanges_) exchange->enforce_deadline(now);
    exchanges_.remove_if([](const auto& exchange) { return exchange->is_over(); });
    lifecycle_.step(now);
    schedule_step();
  }

  void exchange(const SidecarRequest& request, SidecarExchange::Line line, Done done) {
    auto ended = [this, name = request.method + ' ' + request.path, done = std::move(done)](
                     const std::string& problem, const std::string& body) {
      if (problem.empty()) {
        failing_.erase(name);
      } else if (failing_.insert(name).second) {
        log_warning("Agones: {} failed, and will be tried again: {}", name, problem);
      }
      done(problem.empty() ? std::optional{body} : std::nullopt);
    };
    exchanges_.push_back(std::make_shared<SidecarExchange>(io_, std::move(line), std::move(ended)));
    exchanges_.back()->start(port_, request);
  }

  boost::asio::io_context& io_;
  std::uint16_t port_;
  boost::asio::steady_timer timer_;
  AgonesLifecycle lifecycle_;
  std::list<std::shared_ptr<SidecarExchange>> exchanges_;
  std::set<std::string> failing_;  // Each is logged once, until it works again.
};

Agones::Agones(boost::asio::io_context& io, int port, AgonesHooks hooks)
    : driver_{std::make_shared<Driver>(io, port, std::move(hooks))} {
  driver_->schedule_step();
}

Agones::~Agones() { driver_->abandon_calls(); }

void Agones::drain_started() { driver_->lifecycle().drain_started(); }

void Agones::drain_finished() { driver_->lifecycle().drain_finished(); }

void Agones::terminating() { driver_->lifecycle().terminating(); }

}  // namespace sidestep::server
