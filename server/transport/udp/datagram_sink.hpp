#pragma once

#include "protocol/netcode/address.hpp"
#include "protocol/netcode/packet.hpp"
#include "server/sessions/client_link.hpp"

namespace sidestep::server {

namespace netcode = protocol::netcode;

/// Both ends of a datagram's way. A machine with several addresses must answer from the one that
/// was dialled, or the client will not know the answer.
struct UdpPath {
  netcode::Address peer;
  netcode::Address local;  ///< The default value leaves it to the system.
};

/// Where one thread's datagrams go. It never waits.
class DatagramSink : public PacketSink {
 public:
  virtual void send(const UdpPath& path, netcode::Bytes datagram) = 0;
};

}  // namespace sidestep::server
