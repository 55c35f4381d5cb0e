#include "server/transport/udp/udp_transport.hpp"

#include <algorithm>
#include <mutex>

#include "protocol/base64.hpp"
#include "server/core/spin_lock.hpp"
#include "sim/core/prefetch.hpp"

namespace sidestep::server {
namespace {

std::chrono::seconds whole_seconds(double seconds) {
  return std::max(std::chrono::ceil<std::chrono::seconds>(from_seconds(seconds)),
                  std::chrono::seconds{1});
}

std::string_view ticket_in(const netcode::UserData& data) {
  return {reinterpret_cast<const char*>(data.data()), kSecretLength};
}

bool claims_to_disconnect(netcode::Bytes datagram) {
  const netcode::Opened peeked = netcode::peek_packet(datagram);
  const auto* header = std::get_if<netcode::Packet>(&peeked);
  return header != nullptr && header->type == netcode::PacketType::kDisconnect;
}

void count_received(netcode::Bytes datagram, Metrics& metrics) {
  metrics.packets_received[Transport::kUdp].add();
  metrics.bytes_received[Transport::kUdp].add(datagram.size());
}

}  // namespace

struct UdpTransport::Peer final : Connection {
  Peer(UdpTransport& server, const netcode::Address& from, netcode::Opener keys, Time now)
      : Connection{Transport::kUdp},
        owner{&server},
        address{from},
        opener{std::move(keys)},
        last_heard{now} {}

  void close(const std::optional<DisconnectNotice>& /*notice*/) override {
    const std::lock_guard writing{owner->peers_mutex_};
    owner->peers_.erase(address);
    --owner->peer_count_;
  }

  UdpTransport* owner;
  netcode::Address address;
  SpinLock lock;  ///< For the rest, and for forwarding.
  netcode::Opener opener;
  Time last_heard;
  bool confirmed = false;
};

UdpTransport::UdpTransport(const TransportContext& context, Time now)
    : context_{context},
      gate_{{.max_pending = static_cast<std::size_t>(context.settings.limits.pending_handshakes)},
            now,
            std::chrono::system_clock::now()} {}

netcode::TokenBytes UdpTransport::issue_token(const std::string& ticket,
                                              std::vector<netcode::Address> addresses,
                                              Time now) const {
  const auto& sessions = context_.settings.sessions;
  netcode::Invitation invitation{.addresses = std::move(addresses),
                                 .lifetime = whole_seconds(sessions.seat_seconds + 1),
                                 .timeout = whole_seconds(sessions.timeout_seconds)};
  std::ranges::copy(ticket, invitation.user_data.begin());
  return gate_.issue(invitation, now);
}

JoinFields UdpTransport::join_fields(const std::string& ticket, const Directions& directions,
                                     Time now) const {
  return {{"token", protocol::to_base64(issue_token(ticket, directions.addresses, now))},
          {"udp_host", directions.udp.host},
          {"udp_port", directions.udp.port}};
}

void UdpTransport::receive(const UdpPath& path, netcode::Bytes datagram, Time now,
                           DatagramSink& replies) {
  const auto known = peers_.find(path.peer);
  if (known == peers_.end()) return shake_hands(path, datagram, now, replies);
  if (open(*known->second, datagram, now, context_.metrics)) {
    context_.router.lost(known->second->id, true, now);
  }
}

void UdpTransport::deliver(std::span<const Datagram> datagrams, Metrics& metrics,
                           const std::function<void(const Datagram&)>& leave) {
  std::vector<const Datagram*> others;
  std::shared_lock lock{peers_mutex_};
  std::array<std::pair<Peer*, const Datagram*>, UdpSocket::kBatchSize> known;
  std::size_t count = 0;
  for (const Datagram& datagram : datagrams) {
    const auto found = peers_.find(datagram.path.peer);
    if (found == peers_.end() || claims_to_disconnect(datagram.bytes)) {
      others.push_back(&datagram);
    } else {
      sim::prefetch(found->second, sizeof(Peer));
      known.at(count++) = {found->second, &datagram};
    }
  }
  for (const auto& [peer, datagram] : std::span{known}.first(count)) {
    open(*peer, datagram->bytes, datagram->arrived, metrics);
  }
  lock.unlock();
  for (const Datagram* other : others) leave(*other);
}

bool UdpTransport::open(Peer& peer, netcode::Bytes datagram, Time arrived, Metrics& metrics) const {
  count_received(datagram, metrics);
  const std::lock_guard lock{peer.lock};
  netcode::PacketBuffer plain;
  const netcode::Opened opened = peer.opener.open(datagram, plain);
  if (const auto* drop = std::get_if<netcode::Drop>(&opened)) {
    metrics.datagrams_dropped[*drop].add();
    return false;
  }
  const auto& packet = std::get<netcode::Packet>(opened);
  if (packet.type == netcode::PacketType::kDisconnect) return true;
  peer.last_heard = std::max(peer.last_heard, arrived);
  const bool first = !std::exchange(peer.confirmed, true);
  if (packet.type == netcode::PacketType::kPayload) {
    context_.router.forward(
        peer, {reinterpret_cast<const char*>(packet.body.data()), packet.body.size()}, arrived);
  } else if (first) {
    // An empty packet tells the worker that the client is there.
    context_.router.forward(peer, {}, arrived);
  }
  return false;
}

void UdpTransport::shake_hands(const UdpPath& path, netcode::Bytes datagram, Time now,
                               DatagramSink& replies) {
  Metrics& metrics = context_.metrics;
  count_received(datagram, metrics);
  last_stranger_ = now;
  const Seat* seat = nullptr;
  netcode::Gate::Outcome outcome =
      gate_.receive(path.peer, datagram, now, [&](std::uint64_t, const netcode::UserData& data) {
        seat = context_.router.find_ticket(ticket_in(data), now);
        if (seat == nullptr) metrics.refusals[Cause::kUnknownTicket].add();
        return seat != nullptr;
      });
  if (const auto* drop = std::get_if<netcode::Drop>(&outcome)) {
    metrics.datagrams_dropped[*drop].add();
  } else if (const auto* reply = std::get_if<netcode::Reply>(&outcome)) {
    replies.send(path, reply->datagram);
    metrics.packets_sent[Transport::kUdp].add();
    metrics.bytes_sent[Transport::kUdp].add(reply->datagram.size());
  } else {
    auto& made = std::get<netcode::Connection>(outcome);
    auto peer = std::make_unique<Peer>(*this, path.peer, std::move(made.opener), now);
    Peer* const connected = peer.get();
    context_.router.connect(*seat, std::move(peer),
                            make_udp_link(path, std::move(made.sealer), context_.settings.limits));
    const std::lock_guard writing{peers_mutex_};
    peers_[path.peer] = connected;
    ++peer_count_;
  }
}

void UdpTransport::sweep(Time now) {
  gate_.expire(now);
  const Time heard_since = now - from_seconds(context_.settings.sessions.timeout_seconds);
  if (all_heard_since_ >= heard_since) return;
  all_heard_since_ = now;
  std::vector<ConnectionId> silent;
  for (const auto& [address, peer] : peers_) {
    const std::lock_guard lock{peer->lock};
    all_heard_since_ = std::min(all_heard_since_, peer->last_heard);
    if (peer->last_heard < heard_since) silent.push_back(peer->id);
  }
  for (const ConnectionId id : silent) context_.router.time_out(id, now);
}

}  // namespace sidestep::server
