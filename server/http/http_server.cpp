#include "server/http/http_server.hpp"

#include <netinet/tcp.h>

#include <array>
#include <stdexcept>

#include "server/core/log.hpp"
#include "server/http/stages.hpp"

#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/steady_timer.hpp>

namespace sidestep::server {
namespace {

using boost::asio::ip::tcp;

/// Left to itself, the kernel would copy megabytes of a map for each client that does not read it.
/// Unlike a small send buffer, this does not slow a distant client that does.
void limit_unsent_bytes(TcpSocket& socket) {
  constexpr int kBytes = 64 * 1024;
  setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kBytes, sizeof kBytes);
}

class LingeringConnection final : public SweptConnection,
                                  public std::enable_shared_from_this<LingeringConnection> {
 public:
  using SweptConnection::SweptConnection;

  void discard() {
    socket().async_read_some(
        boost::asio::buffer(scrap_),
        [self = shared_from_this()](boost::system::error_code failure, std::size_t) {
          if (!failure && self->site().limiter.spend(self->client(), 1)) self->discard();
        });
  }

  void sweep() override {
    if (--sweeps_left_ == 0) close_quietly(socket());
  }

 private:
  std::array<char, 4096> scrap_{};
  int sweeps_left_ = sweeps_in(1);
};

tcp::endpoint listening_endpoint(boost::asio::io_context& io, const std::string& host, int port) {
  const auto found =
      tcp::resolver{io}.resolve(host, std::to_string(port), tcp::resolver::numeric_service);
  // For a name such as localhost, IPv4 reaches more clients.
  for (const auto& entry : found) {
    if (entry.endpoint().address().is_v4()) return entry.endpoint();
  }
  return found.begin()->endpoint();
}

}  // namespace

protocol::IpAddress plain_address(const boost::asio::ip::address& address) {
  if (address.is_v6()) return {address.to_v6().to_bytes()};
  return protocol::IpAddress::v4(address.to_v4().to_bytes());
}

void close_quietly(TcpSocket& socket) {
  boost::system::error_code ignored;
  socket.close(ignored);
}

void linger_and_close(SiteSocket taken) {
  boost::system::error_code failure;
  taken.socket.shutdown(tcp::socket::shutdown_send, failure);
  if (!failure) std::make_shared<LingeringConnection>(std::move(taken))->discard();
}

class HttpServer::Listener : public std::enable_shared_from_this<Listener> {
 public:
  Listener(boost::asio::io_context& io, std::shared_ptr<HttpSite> site)
      : site_{std::move(site)}, acceptor_{io}, timer_{io} {
    const tcp::endpoint wanted = listening_endpoint(io, site_->options.host, site_->options.port);
    acceptor_.open(wanted.protocol());
    acceptor_.set_option(tcp::acceptor::reuse_address{true});
    if (wanted.address().is_v6()) acceptor_.set_option(boost::asio::ip::v6_only{false});
    acceptor_.bind(wanted);
    acceptor_.listen();
    endpoint_ = acceptor_.local_endpoint();
  }

  [[nodiscard]] const tcp::endpoint& endpoint() const { return endpoint_; }

  /// Also starts accepting, at first and after a failure.
  void sweep() {
    if (!acceptor_.is_open()) return;
    site_->limiter.set_descriptors(site_->options.descriptors());
    site_->limiter.refill();
    for (SweptConnection* connection : site_->connections) connection->sweep();
    if (!std::exchange(accepting_, true)) accept();
    timer_.expires_after(kSweepPeriod);
    timer_.async_wait([self = shared_from_this()](boost::system::error_code) { self->sweep(); });
  }

  void stop() {
    boost::system::error_code ignored;
    acceptor_.close(ignored);
    timer_.cancel();
    while (!site_->connections.empty()) site_->connections.front()->drop();
  }

 private:
  void accept() {
    acceptor_.async_accept(
        peer_, [self = shared_from_this()](boost::system::error_code failure, TcpSocket socket) {
          if (self->acceptor_.is_open()) self->accepted(failure, std::move(socket));
        });
  }

  void accepted(boost::system::error_code failure, TcpSocket socket) {
    if (failure) {
      // Out of descriptors, say. Trying again at once would spin, so wait for the next sweep.
      accepting_ = false;
      site_->options.refused(HttpRefusal::kAcceptFailed);
      if (!std::exchange(failing_, true)) {
        log_warning("cannot accept connections on port {}: {}", endpoint_.port(),
                    failure.message());
      }
      return;
    }
    failing_ = false;
    const protocol::IpAddress peer = plain_address(peer_.address());
    if (site_->limiter.may_hold(peer)) {
      socket.set_option(tcp::no_delay{true}, failure);
      limit_unsent_bytes(socket);
      serve_http({site_, std::move(socket), peer});
    } else {
      close_quietly(socket);  // Now, since the next accept takes a descriptor too.
      site_->options.refused(HttpRefusal::kConnections);
    }
    accept();
  }

  std::shared_ptr<HttpSite> site_;
  boost::asio::basic_socket_acceptor<tcp, TcpSocket::executor_type> acceptor_;
  boost::asio::steady_timer timer_;
  tcp::endpoint endpoint_;
  tcp::endpoint peer_;  // Of the connection being accepted.
  bool accepting_ = false;
  bool failing_ = false;
};

HttpServer::HttpServer(boost::asio::io_context& io, const config::Settings& settings,
                       const HttpOptions& options)
    : site_{std::make_shared<HttpSite>(settings, options)} {
  try {
    listener_ = std::make_shared<Listener>(io, site_);
  } catch (const boost::system::system_error& error) {
    const bool in_use = error.code() == boost::asio::error::address_in_use;
    throw std::runtime_error{fmt::format(
        "cannot listen on {} (TCP): {}", to_string(protocol::HostPort{options.host, options.port}),
        in_use ? "the port is already in use" : error.code().message())};
  }
  address_ = {plain_address(listener_->endpoint().address()), listener_->endpoint().port()};
  listener_->sweep();
}

HttpServer::~HttpServer() { listener_->stop(); }

int HttpServer::connections() const { return static_cast<int>(site_->connections.size()); }

int HttpServer::websockets() const { return site_->websockets; }

}  // namespace sidestep::server
