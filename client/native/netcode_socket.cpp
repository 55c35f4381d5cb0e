#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <cerrno>
#include <cstring>
#include <optional>

#include "client/native/packet_socket.hpp"
#include "protocol/netcode/client.hpp"

namespace sidestep::client {
namespace {

namespace asio = boost::asio;
namespace netcode = protocol::netcode;
using asio::ip::udp;
using boost::system::error_code;

/// Anyone can forge the report that a port is closed, so it counts only after this much silence.
constexpr Duration kSilenceBeforeRefusalCounts = std::chrono::seconds{1};

Ending udp_ending(const netcode::Client& client) {
  if (client.state() == netcode::ClientState::kInvalidToken) {
    return {"bad_response", "the seat's connect token is not valid"};
  }
  const std::string server = to_string(client.server());
  switch (client.state()) {
    case netcode::ClientState::kDisconnected:
      return ending_for(v1::Disconnect::REASON_UNSPECIFIED, {});
    case netcode::ClientState::kDenied:
      return {"denied", "the server denied the connection; the seat may have lapsed"};
    case netcode::ClientState::kTimedOut:
      return {"timed_out", fmt::format("the server at {} fell silent", server)};
    default:
      return {"unreachable", fmt::format("no answer over UDP from {}; check the firewall, the port "
                                         "mapping and the server's advertised address",
                                         server)};
  }
}

std::vector<netcode::Address> addresses_by_name(Io& io, const Seat& seat) {
  if (seat.udp_host.empty()) return {};
  try {
    return io.resolve({seat.udp_host, seat.udp_port});
  } catch (const Error&) {
    return {};  // The token's addresses may still do.
  }
}

/// Space for one call of recvmmsg.
struct Inbox {
  static constexpr int kSize = 4;

  Inbox() {
    for (int at = 0; at < kSize; ++at) {
      parts[at] = {datagrams[at].data(), datagrams[at].size()};
      headers[at].msg_hdr = {.msg_iov = &parts[at], .msg_iovlen = 1};
    }
  }

  std::array<netcode::PacketBuffer, kSize> datagrams{};
  std::array<iovec, kSize> parts{};
  std::array<mmsghdr, kSize> headers{};
};

class NetcodeSocket final : public PacketSocket,
                            public std::enable_shared_from_this<NetcodeSocket> {
 public:
  NetcodeSocket(Io& io, const Seat& seat, Listener& to_tell)
      : PacketSocket{to_tell},
        socket_{io.context()},
        client_{seat.connect_token, clock_now(),
                [this](const netcode::Address& to, netcode::Bytes datagram) {
                  transmit(to, datagram);
                }} {
    client_.dial_first(addresses_by_name(io, seat));
  }

  [[nodiscard]] bool ready() const override {
    return !dropped() && client_.state() == netcode::ClientState::kConnected;
  }

  void send(netcode::Bytes packet, Time now) override { client_.send(packet, now); }

  void update(Time now) override {
    if (dropped()) return;
    if (refused_ && ready() && now - last_heard_ >= kSilenceBeforeRefusalCounts) {
      return end({"connection_lost", fmt::format("the server at {} has gone", to_string(*peer_))});
    }
    if (refused_) client_.skip_address(now);
    client_.update(now);
    if (client_.ended()) end(udp_ending(client_));
  }

  void collect(Time now) override {
    if (!ready()) return;
    if (socket_.is_open()) {
      socket_.release();
      ++sockets_closed_;
    }
    // Shared by the thread's sockets, so it stays in the cache.
    thread_local Inbox inbox;
    for (int count = Inbox::kSize; count == Inbox::kSize && !dropped();) {
      count = recvmmsg(descriptor_, inbox.headers.data(), Inbox::kSize, 0, nullptr);
      if (count > 0 || errno == ECONNREFUSED) refused_ = count < 0;
      for (int at = 0; at < count && !dropped(); ++at) {
        handle(netcode::Bytes{inbox.datagrams[at]}.first(inbox.headers[at].msg_len), now);
      }
    }
  }

  void leave() override {
    client_.disconnect();
    drop();
  }

  void drop() override {
    listener = nullptr;
    close_socket();
  }

 private:
  void transmit(const netcode::Address& to, netcode::Bytes datagram) {
    if (dropped()) return;
    if (peer_ != to) dial(to);
    // Any other failure is a lost datagram.
    if (::send(descriptor_, datagram.data(), datagram.size(), 0) < 0 && errno == ECONNREFUSED) {
      refused_ = true;
    }
  }

  /// A connected socket hears of a closed port, so a wrong address need not wait for a timeout.
  void dial(const netcode::Address& to) {
    close_socket();
    peer_ = to;
    sockaddr_storage address;
    udp::endpoint endpoint;
    std::memcpy(endpoint.data(), &address, to.to_sockaddr(address));
    try {
      socket_.open(endpoint.protocol());
      descriptor_ = socket_.native_handle();
      socket_.non_blocking(true);
      socket_.set_option(udp::socket::receive_buffer_size{kReceiveBufferBytes});
      socket_.connect(endpoint);
      refused_ = false;
      receive();
    } catch (const boost::system::system_error& error) {
      refused_ = true;
      if (error.code() == asio::error::no_descriptors) end({"unreachable", error.code().message()});
    }
  }

  void close_socket() {
    if (!socket_.is_open() && descriptor_ >= 0) ::close(descriptor_);
    descriptor_ = -1;
    error_code ignored;
    std::ignore = socket_.close(ignored);
    ++sockets_closed_;
  }

  void receive() {
    socket_.async_receive(
        asio::buffer(datagram_),
        [self = shared_from_this(), was = sockets_closed_](error_code error, std::size_t size) {
          if (was != self->sockets_closed_) return;
          self->refused_ = error == asio::error::connection_refused;
          if (!error) self->handle(netcode::Bytes{self->datagram_}.first(size), clock_now());
          if (was == self->sockets_closed_) self->receive();
        });
  }

  void handle(netcode::Bytes datagram, Time now) {
    last_heard_ = now;
    bytes_received += datagram.size();
    const bool was_ready = ready();
    netcode::PacketBuffer opened;
    const netcode::Bytes payload = client_.receive(*peer_, datagram, now, opened);
    if (!payload.empty()) return listener->received(payload, now);
    update(now);  // The handshake's next step need not wait.
    if (ready() && !was_ready) listener->flush(now);
  }

  asio::basic_datagram_socket<udp, asio::io_context::executor_type> socket_;
  int descriptor_ = -1;     ///< That of `socket_`, until `collect` takes it over.
  int sockets_closed_ = 0;  ///< Tells a receive that finished on an earlier socket.
  std::optional<netcode::Address> peer_;
  bool refused_ = false;
  Time last_heard_;
  netcode::Client client_;
  netcode::PacketBuffer datagram_{};
};

}  // namespace

std::shared_ptr<PacketSocket> open_netcode_socket(Io& io, const Seat& seat,
                                                  PacketSocket::Listener& listener) {
  return std::make_shared<NetcodeSocket>(io, seat, listener);
}

int granted_receive_buffer_bytes() {
  asio::io_context context;
  udp::socket socket{context, udp::v4()};
  udp::socket::receive_buffer_size size{kReceiveBufferBytes};
  socket.set_option(size);
  socket.get_option(size);
  return size.value();
}

}  // namespace sidestep::client
