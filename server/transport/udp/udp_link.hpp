#pragma once

#include "config/settings/settings.hpp"
#include "protocol/netcode/sealing.hpp"
#include "protocol/reliable/channel.hpp"
#include "server/transport/udp/datagram_sink.hpp"

namespace sidestep::server {

/// Seals and sends everything that goes to one UDP client, so that no nonce is used twice.
class UdpLink final : public ClientLink {
 public:
  UdpLink(const UdpPath& path, netcode::Sealer sealer, const config::Limits& limits);

  /// The first time, it sends the keep-alive that completes the handshake.
  void attach(ConnectionId id, const LinkOutputs& outputs) override;
  [[nodiscard]] bool is_reliable() const override { return false; }
  std::optional<DisconnectNotice> receive(const ClientPacket& packet, Time arrived,
                                          std::vector<std::string>& messages) override;
  bool queue(std::string_view message) override;
  [[nodiscard]] std::size_t queued_bytes() const override { return channel_.queued_bytes(); }
  [[nodiscard]] std::uint64_t delivered_bytes() const override {
    return channel_.acknowledged_bytes();
  }
  std::size_t snapshot_budget(Time now) override;
  bool send(std::string_view snapshot, std::uint32_t tick, Time now) override;
  bool send_notice(const DisconnectNotice& notice) override;
  void disconnect() override;

 private:
  /// Fills the rest of a payload from the reliable channel, and sends it unless it is empty.
  void send_payload(std::string_view snapshot, Time now);
  void seal_and_send(std::string_view payload);
  void send_keep_alive();
  void transmit(netcode::Bytes datagram);

  UdpPath path_;
  netcode::Sealer sealer_;
  DatagramSink* sink_ = nullptr;
  Metrics* metrics_ = nullptr;
  int message_bytes_;
  bool confirmed_ = false;  ///< The client has shown that it knows it is connected.
  Time last_sent_;
  std::uint32_t timed_tick_ = 0;  ///< The snapshot whose round trip is being measured, or 0.
  Time timed_at_;
  protocol::reliable::Channel channel_;
};

}  // namespace sidestep::server
