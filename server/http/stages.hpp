#pragma once

// Before Asio, which uses std::exchange without including it.
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <cmath>
#include <memory>
#include <string_view>

#include "server/http/site.hpp"

namespace sidestep::server {

/// Naming the executor saves a type-erased call and copy in every operation.
using TcpSocket =
    boost::asio::basic_stream_socket<boost::asio::ip::tcp, boost::asio::io_context::executor_type>;

protocol::IpAddress plain_address(const boost::asio::ip::address& address);

/// Closes the socket, which ends its pending operations.
void close_quietly(TcpSocket& socket);

/// Time limits are counted in sweeps over all connections. That needs no timer for each frame, and
/// if the I/O thread stalls, no client is blamed for it.
inline constexpr std::chrono::milliseconds kSweepPeriod{100};

/// At least that long, wherever in a period it starts.
inline int sweeps_in(double seconds) {
  return static_cast<int>(std::ceil(std::chrono::duration<double>{seconds} / kSweepPeriod)) + 1;
}

/// What one stage of a connection's life hands to the next.
struct SiteSocket {
  std::shared_ptr<HttpSite> site;
  TcpSocket socket;
  protocol::IpAddress client;  ///< The address against whose limits it counts.
};

/// Answers requests until either side has had enough, or refuses if the site is full.
void serve_http(SiteSocket taken);

/// Answers the upgrade request that had this Sec-WebSocket-Key, and sees the WebSocket to its end.
void serve_websocket(SiteSocket taken, std::string_view key,
                     std::unique_ptr<WebSocketReceiver> receiver);

/// Stops sending, and discards input for a moment. Closing with input unread resets the
/// connection, which can lose our last words.
void linger_and_close(SiteSocket taken);

/// A socket in one of those stages. It or its pending operations own it, and the site lists it
/// until it leaves.
class SweptConnection {
 public:
  explicit SweptConnection(SiteSocket taken)
      : held_{std::move(taken)}, place_{site().connections.insert(site().connections.end(), this)} {
    site().limiter.add(client());
  }
  virtual ~SweptConnection() { leave(); }

  /// Must not make any connection leave before it returns.
  virtual void sweep() = 0;

  /// Closes the socket and leaves, telling nobody.
  virtual void drop() {
    close_quietly(socket());
    leave();
  }

 protected:
  [[nodiscard]] HttpSite& site() const { return *held_.site; }
  [[nodiscard]] TcpSocket& socket() { return held_.socket; }
  [[nodiscard]] const protocol::IpAddress& client() const { return held_.client; }
  [[nodiscard]] bool has_left() const { return place_ == site().connections.end(); }

  void count_against(const protocol::IpAddress& address) {
    site().limiter.remove(std::exchange(held_.client, address));
    site().limiter.add(address);
  }

  /// Leaves, and gives up the socket to the next stage.
  SiteSocket hand_over() {
    leave();
    return {held_.site, std::move(held_.socket), held_.client};
  }

 private:
  void leave() {
    if (has_left()) return;
    site().limiter.remove(client());
    site().connections.erase(std::exchange(place_, site().connections.end()));
  }

  SiteSocket held_;
  std::list<SweptConnection*>::iterator place_;
};

}  // namespace sidestep::server
