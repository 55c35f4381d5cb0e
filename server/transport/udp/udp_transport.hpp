#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <shared_mutex>

#include "protocol/netcode/gate.hpp"
#include "server/transport/transport_server.hpp"
#include "server/transport/udp/udp_socket.hpp"

namespace sidestep::server {

/// Makes netcode's handshakes, and opens the datagrams of those who have finished one. It has no
/// clock or socket. It belongs to the I/O thread, but for `deliver` and `peer_count`.
class UdpTransport : public TransportServer {
 public:
  UdpTransport(const TransportContext& context, Time now);

  /// The connect token that takes the ticket's holder to one of these addresses.
  [[nodiscard]] netcode::TokenBytes issue_token(const std::string& ticket,
                                                std::vector<netcode::Address> addresses,
                                                Time now) const;
  void receive(const UdpPath& path, netcode::Bytes datagram, Time now, DatagramSink& replies);
  /// For any thread: passes on what connected clients have to say to their rooms. All else goes to
  /// `leave`, which is to have it received.
  void deliver(std::span<const Datagram> datagrams, Metrics& metrics,
               const std::function<void(const Datagram&)>& leave);
  [[nodiscard]] std::size_t peer_count() const { return peer_count_; }

  [[nodiscard]] JoinFields join_fields(const std::string& ticket, const Directions& directions,
                                       Time now) const override;
  /// Notices silent connections, and forgets lapsed handshakes.
  void sweep(Time now) override;

 protected:
  [[nodiscard]] Metrics& metrics() const { return context_.metrics; }
  /// When a datagram last came from an address that is not connected.
  [[nodiscard]] Time last_stranger() const { return last_stranger_; }

 private:
  struct Peer;

  /// True if the client has said goodbye.
  bool open(Peer& peer, netcode::Bytes datagram, Time arrived, Metrics& metrics) const;
  void shake_hands(const UdpPath& path, netcode::Bytes datagram, Time now, DatagramSink& replies);

  TransportContext context_;
  netcode::Gate gate_;
  boost::unordered_flat_map<netcode::Address, Peer*, netcode::AddressHash> peers_;
  /// Only the I/O thread changes the peers, so it reads them without this.
  std::shared_mutex peers_mutex_;
  std::atomic<std::size_t> peer_count_{0};
  Time last_stranger_;
  Time all_heard_since_ = Time::min();
};

std::unique_ptr<ClientLink> make_udp_link(const UdpPath& path, netcode::Sealer sealer,
                                          const config::Limits& limits);

/// A UdpTransport on a real socket, which shares the public port's number.
OpenTransport open_udp;

}  // namespace sidestep::server
