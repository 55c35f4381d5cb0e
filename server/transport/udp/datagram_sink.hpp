#pragma once

#include "protocol/netcode/address.hpp"
#include "protocol/netcode/packet.hpp"

namespace sidestep::server {

namespace netcode = protocol::netcode;

/// Both ends of a datagram's way. A machine with several addresses must answer from the one that
/// was dialled, or the client will not know the answer.
struct UdpPath {
  netcode::Address peer;
  netcode::Address local;  ///< The default value leaves it to the system.
};

/// Where one thread's datagrams go. It never waits.
class DatagramSink {
 public:
  virtual ~DatagramSink() = default;

  /// May hold the datagram back until `flush`, to send several at once.
  virtual void send(const UdpPath& path, netcode::Bytes datagram) = 0;
  virtual void flush() = 0;
};

}  // namespace sidestep::server
