#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "protocol/netcode/gate.hpp"
#include "server/transport/transport_server.hpp"
#include "server/transport/udp/udp_socket.hpp"

namespace sidestep::server {

/// Makes netcode's handshakes, and opens the datagrams of those who have finished one. It has no
/// clock or socket.
class UdpTransport : public TransportServer {
 public:
  UdpTransport(const TransportContext& context, Time now);

  /// The connect token that takes the ticket's holder to one of these addresses.
  [[nodiscard]] netcode::TokenBytes issue_token(const std::string& ticket,
                                                std::vector<netcode::Address> addresses,
                                                Time now) const;
  void receive(const UdpPath& path, netcode::Bytes datagram, Time now, DatagramSink& replies);

  [[nodiscard]] JoinFields join_fields(const std::string& ticket, const Directions& directions,
                                       Time now) const override;
  /// Notices silent connections, and forgets lapsed handshakes.
  void sweep(Time now) override;

 private:
  struct Peer;

  void shake_hands(const UdpPath& path, netcode::Bytes datagram, Time now, DatagramSink& replies);

  TransportContext context_;
  netcode::Gate gate_;
  boost::unordered_flat_map<netcode::Address, Peer*, netcode::AddressHash> peers_;
};

std::unique_ptr<ClientLink> make_udp_link(const UdpPath& path, netcode::Sealer sealer,
                                          const config::Limits& limits);

/// A UdpTransport on a real socket, which shares the public port's number.
OpenTransport open_udp;

}  // namespace sidestep::server
