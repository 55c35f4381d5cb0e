#pragma once

#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>

#include "server/transport/connection_router.hpp"
#include "server/transport/udp/udp_socket.hpp"

namespace sidestep::server {

/// Feeds the router what arrives on the UDP socket, on the I/O thread.
///
/// Waking for one datagram costs more than handling it. So while they come thick and fast the
/// listener stops watching the socket, and collects them every 3 ms instead.
class UdpListener {
 public:
  /// `replies` is the sink that the router sends through.
  UdpListener(boost::asio::io_context& io, const UdpSocket& socket, ConnectionRouter& router,
              DatagramSink& replies);
  ~UdpListener();

 private:
  void watch();
  void nap(Duration length);
  void collect();

  const UdpSocket* socket_;
  ConnectionRouter* router_;
  DatagramSink* replies_;
  ReceiveBatch batch_;
  boost::asio::posix::stream_descriptor watched_;
  boost::asio::steady_timer timer_;
  Time last_collected_;
};

}  // namespace sidestep::server
