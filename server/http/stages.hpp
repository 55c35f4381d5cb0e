#pragma once

// Before Asio, which uses std::exchange without including it.
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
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

// Each of these takes over a socket for one stage of its life, and counts it against an address.

/// Answers requests until either side has had enough, or refuses if the site is full.
void serve_http(std::shared_ptr<HttpSite> site, TcpSocket socket, const protocol::IpAddress& peer);

/// Answers the upgrade request that had this Sec-WebSocket-Key, and carries frames.
void serve_websocket(std::shared_ptr<HttpSite> site, TcpSocket socket,
                     const protocol::IpAddress& client, std::string_view key,
                     std::unique_ptr<WebSocketReceiver> receiver);

/// Stops sending, and discards input for a moment. Closing with input unread resets the
/// connection, which can lose our last words.
void linger_and_close(std::shared_ptr<HttpSite> site, TcpSocket socket,
                      const protocol::IpAddress& client);

}  // namespace sidestep::server
